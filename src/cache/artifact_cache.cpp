#include "cache/artifact_cache.hpp"

#include <utility>

#include "support/encoding.hpp"
#include "support/trace.hpp"

namespace cukiln::compile {
namespace {

// So that two checkouts, or two branches, of one source do not push each other out.
constexpr std::size_t kMaxVariants = 8;

}  // namespace

struct ArtifactCache::Miss {
  std::string reason = "it was never compiled with this source, options and NVRTC, or was evicted";
  bool is_stale = false;
  bool is_damaged = false;
};

ArtifactCache::ArtifactCache(const Settings& settings, const Logger& log, Counters& counters)
    : log_(log), counters_(counters), memory_(2 * std::max<std::size_t>(settings.max_modules, 1)) {
  if (settings.pack) pack_.emplace(*settings.pack, log);
  if (settings.disk) disk_.emplace(*settings.disk, log);
}

std::optional<Served> ArtifactCache::find(const Request& request, Attempt attempt) {
  const TraceRange range("cache look-up");
  const Unit& unit = *request.unit;
  if (std::string why_not; pack_ && attempt == Attempt::first) {
    if (auto served = from_pack(request, PackedArtifacts::Match::exact, why_not)) return served;
    log_.debug("{} is not served from the pack: {}", request.label(), why_not);
  }
  Miss miss;
  if (auto artifact = in_memory(request.key)) {
    const auto reason = unit.snapshot->why_stale(*artifact, unit.roots);
    if (!reason) {
      ++counters_.memory_hits;
      return Served{std::move(artifact), Origin::memory};
    }
    miss.reason = *reason;
  }
  if (auto artifact = disk_ ? from_store(*disk_, request, miss) : nullptr) {
    ++counters_.disk_hits;
    log_.debug("{} is a hit on disk", request.label());
    remember(request.key, artifact);
    return Served{std::move(artifact), Origin::disk};
  }
  if (attempt == Attempt::first) {
    if (miss.is_stale) ++counters_.stale_entries;
    if (miss.is_damaged) ++counters_.damaged_entries;
    log_.debug("{} is a miss: {}", request.label(), miss.reason);
  }
  return std::nullopt;
}

std::optional<Served> ArtifactCache::fetch(const Request& request, store::RemoteStore& remote) {
  const TraceRange range("remote look-up");
  Miss miss;
  auto artifact = from_store(remote, request, miss);
  if (miss.is_damaged) ++counters_.damaged_entries;
  if (!artifact) return std::nullopt;
  ++counters_.remote_hits;
  log_.debug("{} is a hit in the remote cache", request.label());
  const bool is_new = in_memory(artifact->id) == nullptr;  // a batch is stored once
  remember(request.key, artifact);
  if (disk_ && is_new) disk_->put(artifact->id, encode(*artifact));
  if (disk_) add_to_index(*disk_, request, artifact->id);
  return Served{std::move(artifact), Origin::remote};
}

std::optional<Served> ArtifactCache::find_runnable(const Request& request, std::string& why_not) {
  return pack_ ? from_pack(request, PackedArtifacts::Match::runnable, why_not) : std::nullopt;
}

std::optional<Served> ArtifactCache::from_pack(const Request& request, PackedArtifacts::Match match,
                                               std::string& why_not) {
  auto served = pack_->find(request, match, why_not);
  if (served) ++counters_.pack_hits;
  return served;
}

void ArtifactCache::publish(std::span<const Request> requests,
                            const std::shared_ptr<const Artifact>& artifact, std::string_view bytes,
                            store::RemoteStore* remote) {
  const TraceRange range("cache store");
  for (const Request& request : requests) remember(request.key, artifact);
  if (!artifact->is_reproducible) return;
  const auto write_to = [&](auto& store) {
    store.put(artifact->id, bytes);
    for (const Request& request : requests) add_to_index(store, request, artifact->id);
  };
  if (disk_) write_to(*disk_);
  if (remote != nullptr) write_to(*remote);
}

template <class Store>
void ArtifactCache::add_to_index(Store& store, const Request& request, const Digest& id) {
  Miss ignored;
  auto ids =
      read_entry<std::vector<Digest>>(store, request.key, ignored).value_or(std::vector<Digest>{});
  std::erase(ids, id);
  ids.insert(ids.begin(), id);
  ids.resize(std::min(ids.size(), kMaxVariants));
  store.put(request.key, encode(ids));
}

std::shared_ptr<const Artifact> ArtifactCache::in_memory(const Digest& key) {
  const std::lock_guard lock(mutex_);
  const auto* found = memory_.find(key);
  return found != nullptr ? *found : nullptr;
}

void ArtifactCache::remember(const Digest& key, const std::shared_ptr<const Artifact>& artifact) {
  const std::lock_guard lock(mutex_);
  memory_.put(artifact->id, artifact);
  memory_.put(key, artifact);
}

template <class Store>
std::shared_ptr<const Artifact> ArtifactCache::from_store(Store& store, const Request& request,
                                                          Miss& miss) {
  const Unit& unit = *request.unit;
  const auto ids = read_entry<std::vector<Digest>>(store, request.key, miss);
  for (const Digest& id : ids.value_or(std::vector<Digest>{})) {
    auto artifact = in_memory(id);
    if (!artifact) {
      auto stored = read_entry<Artifact>(store, id, miss);
      if (!stored) continue;
      stored->id = id;
      artifact = std::make_shared<const Artifact>(std::move(*stored));
    }
    const auto reason = unit.snapshot->why_stale(*artifact, unit.roots);
    if (!reason) return artifact;
    if (!std::exchange(miss.is_stale, true)) miss.reason = *reason;
  }
  return nullptr;
}

template <class T, class Store>
std::optional<T> ArtifactCache::read_entry(Store& store, const Digest& key, Miss& miss) {
  const store::Lookup lookup = store.get(key);
  if (lookup.status == store::Status::absent) return std::nullopt;
  if (lookup.status == store::Status::other_version) {
    miss.reason = "its entry is from another version of cukiln";
    return std::nullopt;
  }
  auto value = lookup.status == store::Status::found ? decode<T>(lookup.payload) : std::nullopt;
  if (!value) {
    miss.reason = formatted("the entry {} is damaged", key.hex());
    miss.is_damaged = true;
  }
  return value;
}

}  // namespace cukiln::compile
