// One variable of a program, in one context. Every module has a copy of it, and the rules here move
// values between the copies, or refuse what would give a stale one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/image.hpp"

namespace cukiln::detail {

/// What a module does with a variable. Two modules that both store, or both update, never see each
/// other's values, so that each specialization can have a counter or a scratch array of its own.
enum class VariableRole : std::uint8_t { reads, stores, updates, unknown };

/// Whether a module in one role gets the values that another module writes in the other.
constexpr bool sees_writes(VariableRole role, VariableRole other) {
  return other != VariableRole::reads && (role != other || role == VariableRole::unknown);
}

/// How a copy is about to be used.
struct VariableAccess {
  enum class Time : std::uint8_t {
    once,      ///< By work that is queued on `stream` next.
    captured,  ///< Whenever the graph runs that `stream` is capturing.
    any,       ///< Whenever the host likes, through an address or a `CUfunction`.
  };

  VariableRole role = VariableRole::reads;
  Time time = Time::once;
  CUstream stream = nullptr;
};

struct VariableCopy {
  std::shared_ptr<Image> image;
  void* address = nullptr;
  /// Its module, for messages.
  std::string label;
  bool is_of_specialization = false;
  /// Its module was compiled for a kernel with constants for arguments.
  bool is_of_variant = false;

  /// The host wrote it, or took its address, through a specialization's module. It takes no other
  /// copy's value, and only specializations that just read the variable take its.
  bool is_separate = false;

  /// The role of the last write on the device, unless the host has written the variable since.
  std::optional<VariableRole> written_as{};
  std::uint64_t written_at = 0;
  std::optional<CUstream> written_on{};
  /// Another copy has taken its value, and was then written.
  bool is_superseded = false;
  /// A graph or the host may write it at any time.
  bool changes_unseen = false;

  /// The `written_at` of the value that it took last, and the only stream where that is sure to
  /// have arrived. With no stream, it has arrived.
  std::uint64_t taken_at = 0;
  std::optional<CUstream> taken_on{};
  std::uint64_t loaded_at = 0;

  /// A graph or the host may use it at any time in this role, with no chance to bring it up to
  /// date.
  std::optional<VariableRole> used_unseen_as{};
  /// The copy that a captured graph brings it up to date from.
  const VariableCopy* replays_take_from = nullptr;
};

/// Not thread-safe. Its context must be current in each call.
class SharedVariable {
 public:
  SharedVariable(std::string name, std::size_t size) : name_(std::move(name)), size_(size) {}

  /// Null if the image has none yet.
  VariableCopy* find(const Image& image);
  /// The new copy gets the host's last write through the program's module.
  VariableCopy& add(VariableCopy copy);

  /// To every copy that is not separate. Both return when they are done.
  void write_all(std::span<const std::byte> bytes, CUstream stream);
  void write_one(VariableCopy& copy, std::span<const std::byte> bytes, CUstream stream) const;
  /// Gives the copy its current value for the last time.
  void separate(VariableCopy& copy, VariableRole role);
  bool is_written_beside(const VariableCopy& copy) const {
    return written_.size() > (copy.written_as ? 1U : 0U);
  }
  bool is_written_only_by_variants() const;
  /// The copy that holds what a module with this role would see. Throws `ArgumentError`.
  const VariableCopy& current_for(const VariableCopy& copy, VariableRole role);

  /// Throws `ArgumentError` if the access, or another copy after it, could have a stale value.
  void check(const VariableCopy& copy, const VariableAccess& access);
  /// After `check`: brings the copy up to date, and notes the access.
  void prepare(VariableCopy& copy, const VariableAccess& access);

 private:
  /// The other copies with writes that this role would see, and that no later write includes.
  std::vector<VariableCopy*> rivals_of(const VariableCopy& copy, VariableRole role);
  /// Null if the copy has nothing to take. Throws `ArgumentError` if there are two to take from.
  VariableCopy* source_for(const VariableCopy& copy, VariableRole role);
  void take_to_read(VariableCopy& copy, VariableCopy& source, const VariableAccess& access) const;
  [[noreturn]] void refuse(const VariableCopy& copy, const std::string& why) const;

  std::string name_;
  std::size_t size_;
  std::list<VariableCopy> copies_;
  /// Those that have `written_as`, and those that have `used_unseen_as`.
  std::vector<VariableCopy*> written_;
  std::vector<const VariableCopy*> used_unseen_;
  std::vector<std::byte> host_value_;
  /// Counts the writes on the device.
  std::uint64_t clock_ = 0;
};

}  // namespace cukiln::detail
