#pragma once

#include <cukiln/launch.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "request/type.hpp"
#include "runtime/tune_saved.hpp"

namespace cukiln::detail {

/// The application's memory that a search's launches reach: the arrays that they name, and the
/// whole allocations of their other pointers. Copies follow the work on the stream.
class TunedMemory {
 public:
  TunedMemory(Stream stream, std::vector<std::string> may_differ)
      : stream_(stream), may_differ_(std::move(may_differ)), saved_(stream) {}

  /// Saves what is new. Throws `ArgumentError` for memory that can't be saved, and if the kernel
  /// may write a variable, since the modules' copies of that can't be put back.
  void save_reached_by(const Launch& launch);
  /// Throws `ArgumentError` unless each name in `may_differ` is that of a pointer.
  void check_exemptions() const;

  /// After the default has run. False if it changed none of the outputs that are compared.
  bool keep_as_expected();
  /// After another configuration has run: how its outputs differ, if they do.
  std::optional<std::string> find_difference();

  /// Queues copies that undo what the last run changed, as the two calls above saw it.
  void queue_restore() { saved_.queue_restore(); }
  /// Gives all of it its saved contents, whatever ran, and waits.
  void put_back() { saved_.put_back(); }

 private:
  /// What one or several pointers with the same address point at.
  struct Target {
    std::string name;
    compile::Type element{};
    bool is_exempt = false;
    bool is_const = true;
  };

  /// A target's data reaches to the next target in its array or allocation.
  struct Region {
    const Target* target;
    std::uint64_t pointer;
    driver::AddressRange range;
  };

  /// Where regions overlap, that of a known array comes before that of its allocation.
  std::vector<Region> regions_in(const driver::AddressRange& range) const;

  Stream stream_;
  std::vector<std::string> may_differ_;
  SavedRanges saved_;
  /// By the start and the end of an array or an allocation, and then by address.
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::map<std::uint64_t, Target>> targets_;
  std::set<std::string> names_;
};

}  // namespace cukiln::detail
