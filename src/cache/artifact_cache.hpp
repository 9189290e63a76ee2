// A store holds two kinds of payload.
//
//   under an artifact's id    the encoded `Artifact`, once, however many requests it serves
//   under a request's key     the ids of its latest artifacts, which differ in their headers
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "cache/counters.hpp"
#include "cache/memory_cache.hpp"
#include "cache/packed.hpp"
#include "cache/request.hpp"
#include "config/settings.hpp"
#include "store/disk_store.hpp"
#include "store/store.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// Artifacts in a pack, in memory and in stores. It gives only those that agree with the request's
/// snapshot. Thread-safe, and no call waits for a compile. `remote` is null where there is none.
class ArtifactCache {
 public:
  ArtifactCache(const Settings& settings, const Logger& log, Counters& counters);

  /// The first look-up, on the caller's thread: the pack, memory and the disk. It counts a miss,
  /// and logs its reason.
  std::optional<Served> find(const Request& request);
  /// The look-up just before compiling: memory, the disk, and the store that is too slow for a
  /// caller's thread.
  std::optional<Served> find_again(const Request& request, const store::Store* remote);
  /// For a request that can't be compiled: the pack's code for an older GPU. Otherwise `why_not`
  /// is set to the reason, if there is a pack or a stale entry.
  std::optional<Served> find_runnable(const Request& request, std::string& why_not);

  /// `bytes` is the artifact's encoding.
  void publish(std::span<const Request> requests, const std::shared_ptr<const Artifact>& artifact,
               std::string_view bytes, const store::Store* remote);

  /// Null if the disk cache is off.
  const store::DiskStore* disk() const { return disk_ ? &*disk_ : nullptr; }

 private:
  struct Miss;

  std::optional<Served> from_pack(const Request& request, PackedArtifacts::Match match,
                                  std::string& why_not);
  std::optional<Served> from_this_machine(const Request& request, Miss& miss);
  std::optional<Served> from_remote(const Request& request, const store::Store& remote);
  std::shared_ptr<const Artifact> from_store(const store::Store& store, const Request& request,
                                             Miss& miss);

  static std::shared_ptr<const Artifact> read_artifact(const store::Store& store, const Digest& id,
                                                       Miss& miss);
  static std::vector<Digest> read_index(const store::Store& store, const Digest& key, Miss& miss);
  static void add_to_index(const store::Store& store, const Digest& key, const Digest& id);

  const Logger& log_;
  Counters& counters_;
  std::optional<PackedArtifacts> pack_;
  std::optional<store::DiskStore> disk_;
  MemoryCache memory_;
};

}  // namespace cukiln::compile
