// How several processes share a search through one folder. It holds:
//
//   ID.I-of-N.unfinished   a shard's results so far, as T4. ID tells searches apart.
//   ID.I-of-N.json         the same file, once it is handed in
//   merge.lock             held while handing in and merging, so that exactly one shard is the last
//   UUID.lock              held while using that GPU
//
// No shard waits for another to finish, so they may run at any time and in any order.
#pragma once

#include <filesystem>
#include <vector>

#include "runner/tune/t4.hpp"
#include "support/files.hpp"

namespace cukiln::runner {

/// `space`, with only the configurations that are dealt to `shard`.
Space part_of(const Space& space, Shard shard);

/// Its functions throw `std::system_error`.
class ShardFolder {
 public:
  /// `search` gives the device, the identity and the folder of the sources.
  ShardFolder(std::filesystem::path path, Shard shard, Results search);

  /// Where this shard keeps its results. If it handed in some earlier, they are moved back there.
  std::filesystem::path reopen() const;
  /// Until the result is destroyed, no other shard uses this GPU.
  FileDescriptor wait_for_gpu();

  struct Gathered {
    /// The shards that have yet to hand in their share of the budget.
    std::vector<std::size_t> missing;
    std::vector<Results> parts;
  };

  /// Hands in this shard's results, and reads everyone's. If none is missing, the caller merges.
  Gathered hand_in(const Space& space, std::size_t budget);
  /// After the merge. It leaves the files of other searches.
  void clean_up();

 private:
  std::filesystem::path file_of(std::size_t number, std::string_view ending) const;
  FileDescriptor wait_for_lock(const std::string& name, bool& had_to_wait);
  void warn_of_other_gpus(const std::vector<std::size_t>& missing) const;

  std::filesystem::path path_;
  Shard shard_;
  Results search_;
  FileDescriptor merging_;
  bool shares_gpu_ = false;
  bool has_locks_ = true;
};

}  // namespace cukiln::runner
