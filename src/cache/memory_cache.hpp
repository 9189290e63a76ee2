#pragma once

#include <cstdint>
#include <memory>

#include "request/artifact.hpp"
#include "support/lru_map.hpp"
#include "support/threads.hpp"

namespace cukiln::compile {

/// About how much memory the artifact takes.
std::uint64_t bytes_held(const Artifact& artifact);

/// The most recently used artifacts, bounded in number and in bytes. Thread-safe.
class MemoryCache {
 public:
  MemoryCache(std::size_t capacity, std::uint64_t max_bytes)
      : ids_(capacity), artifacts_(capacity, max_bytes) {}

  /// Each is null if there is none.
  std::shared_ptr<const Artifact> latest_for(const Digest& request_key);
  std::shared_ptr<const Artifact> with_id(const Digest& id);

  void put(const Digest& request_key, const std::shared_ptr<const Artifact>& artifact);

 private:
  ForkSafeMutex mutex_;
  LruMap<Digest, Digest> ids_;
  LruMap<Digest, std::shared_ptr<const Artifact>> artifacts_;
};

}  // namespace cukiln::compile
