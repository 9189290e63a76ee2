#pragma once

#include <cukiln/buffer.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/tune_pointers.hpp"

namespace cukiln::detail {

/// The application's allocations that a search's launches reach: what they held, and what the
/// default configuration left in them. Copies follow the work on the stream.
class TunedMemory {
 public:
  TunedMemory(Stream stream, std::vector<std::string> may_differ)
      : stream_(stream), may_differ_(std::move(may_differ)) {}

  /// Saves those that are new. Throws `ArgumentError` for memory that can't be saved.
  void save_reached_by(const Launch& launch);
  /// Throws `ArgumentError` unless each name in `may_differ` is that of a pointer.
  void check_exemptions() const;

  /// After the default has run. False if it changed none of the outputs that are compared.
  bool keep_as_expected();
  /// After another configuration has run: how its outputs differ, if they do.
  std::optional<std::string> find_difference();

  /// Queues copies that undo what the last run changed, as the two calls above saw it.
  void queue_restore();
  /// Gives every allocation its saved contents, whatever ran, and waits.
  void put_back();

 private:
  struct Saved {
    std::string initial;
    /// Empty if it is `initial`.
    std::string expected{};
    /// By offset. The data of each reaches to the next.
    std::multimap<std::size_t, GivenPointer> pointers{};
    bool is_changed = false;
    /// Of `initial`, once that has to be restored.
    Buffer<char> device_copy{};
  };

  /// What one or several pointers with the same address point at.
  struct Region {
    const GivenPointer* pointer;
    std::size_t offset;
    std::size_t size;
    bool is_exempt;
    bool is_const;
  };

  void save(const GivenPointer& pointer, std::vector<GivenPointer>& to_follow);
  std::vector<Region> regions_of(const Saved& saved) const;
  /// Valid until the next call.
  std::string_view contents_now(std::uint64_t start, Saved& saved);

  Stream stream_;
  std::vector<std::string> may_differ_;
  /// By the address where each starts.
  std::map<std::uint64_t, Saved> allocations_;
  std::vector<std::string> names_;
  std::string downloaded_;
};

}  // namespace cukiln::detail
