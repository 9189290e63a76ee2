// The disk and the remote store hold two kinds of payload.
//
//   under an artifact's id    the encoded `Artifact`, once, however many requests it serves
//   under a request's key     the ids of its latest artifacts, which differ in their headers
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "cache/counters.hpp"
#include "cache/packed.hpp"
#include "cache/request.hpp"
#include "config/settings.hpp"
#include "store/disk_store.hpp"
#include "store/remote_store.hpp"
#include "support/logger.hpp"
#include "support/lru_map.hpp"

namespace cukiln::compile {

/// Artifacts in a pack, in memory and on disk. Thread-safe, and no call waits for a compile.
class ArtifactCache {
 public:
  ArtifactCache(const Settings& settings, const Logger& log, Counters& counters);

  /// A look-up is repeated just before compiling, but a miss is counted and explained only once.
  enum class Attempt { first, again };

  /// Only an artifact that agrees with the request's snapshot.
  std::optional<Served> find(const Request& request, Attempt attempt);

  /// Like `find`, in a store that is too slow for a caller's thread. A hit is kept here too.
  std::optional<Served> fetch(const Request& request, store::RemoteStore& remote);
  /// For a request that can't be compiled: the pack's code for an older GPU, or why there is none.
  std::optional<Served> find_runnable(const Request& request, std::string& why_not);

  /// `bytes` is the artifact's encoding. `remote` may be null.
  void publish(std::span<const Request> requests, const std::shared_ptr<const Artifact>& artifact,
               std::string_view bytes, store::RemoteStore* remote);

  /// Null if the disk cache is off.
  const store::DiskStore* disk() const { return disk_ ? &*disk_ : nullptr; }

 private:
  struct Miss;

  std::shared_ptr<const Artifact> in_memory(const Digest& key);
  void remember(const Digest& key, const std::shared_ptr<const Artifact>& artifact);
  std::optional<Served> from_pack(const Request& request, PackedArtifacts::Match match,
                                  std::string& why_not);

  template <class Store>
  std::shared_ptr<const Artifact> from_store(Store& store, const Request& request, Miss& miss);
  template <class Store>
  static void add_to_index(Store& store, const Request& request, const Digest& id);
  template <class T, class Store>
  static std::optional<T> read_entry(Store& store, const Digest& key, Miss& miss);

  const Logger& log_;
  Counters& counters_;
  std::optional<PackedArtifacts> pack_;
  std::optional<store::DiskStore> disk_;
  ForkSafeMutex mutex_;
  LruMap<Digest, std::shared_ptr<const Artifact>> memory_;  // by request's key, and by id
};

}  // namespace cukiln::compile
