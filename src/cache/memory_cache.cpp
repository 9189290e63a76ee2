#include "cache/memory_cache.hpp"

namespace cukiln::compile {

std::uint64_t bytes_held(const Artifact& artifact) {
  std::uint64_t bytes = artifact.ptx.size() + artifact.cubin.size() + artifact.log.size();
  for (const Dependency& input : artifact.inputs) bytes += sizeof input + input.path.size();
  for (const auto& kernel : artifact.entries) bytes += sizeof kernel + 2 * kernel.symbol.size();
  return bytes;
}

std::shared_ptr<const Artifact> MemoryCache::latest_for(const Digest& request_key) {
  const std::lock_guard lock(mutex_);
  const Digest* id = ids_.find(request_key);
  const auto* found = id != nullptr ? artifacts_.find(*id) : nullptr;
  return found != nullptr ? *found : nullptr;
}

std::shared_ptr<const Artifact> MemoryCache::with_id(const Digest& id) {
  const std::lock_guard lock(mutex_);
  const auto* found = artifacts_.find(id);
  return found != nullptr ? *found : nullptr;
}

void MemoryCache::put(const Digest& request_key, const std::shared_ptr<const Artifact>& artifact) {
  const std::uint64_t bytes = bytes_held(*artifact);
  const std::lock_guard lock(mutex_);
  ids_.put(request_key, artifact->id);
  artifacts_.put(artifact->id, artifact, bytes);
}

}  // namespace cukiln::compile
