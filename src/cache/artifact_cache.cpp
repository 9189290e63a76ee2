#include "cache/artifact_cache.hpp"

#include <algorithm>
#include <utility>

#include "support/encoding.hpp"
#include "support/trace.hpp"

namespace cukiln::compile {
namespace {

// So that two checkouts, or two branches, of one source do not push each other out.
constexpr std::size_t kMaxVariants = 8;

}  // namespace

struct ArtifactCache::Miss {
  void note_unusable(const Digest& key, store::Status status) {
    if (status == store::Status::absent) return;
    if (status == store::Status::other_version) {
      reason = "its entry is from another version of cukiln";
    } else {
      reason = formatted("the entry {} is damaged", key.hex());
      is_damaged = true;
    }
  }

  void note_stale(std::string why) {
    if (!std::exchange(is_stale, true)) reason = std::move(why);
  }

  std::string reason = "it was never compiled with this source, options and NVRTC, or was evicted";
  bool is_stale = false;
  bool is_damaged = false;
};

// The other half of the memory is the module cache's.
ArtifactCache::ArtifactCache(const Settings& settings, const Logger& log, Counters& counters)
    : log_(log),
      counters_(counters),
      memory_(std::max<std::size_t>(settings.max_modules, 1), settings.memory_cache_bytes / 2) {
  if (settings.pack) pack_.emplace(*settings.pack, log);
  if (settings.disk) disk_.emplace(*settings.disk, log);
}

std::optional<Served> ArtifactCache::find(const Request& request) {
  const TraceRange range("cache look-up");
  if (std::string why_not; pack_) {
    if (auto served = from_pack(request, PackedArtifacts::Match::exact, why_not)) return served;
    log_.debug("{} is not served from the pack: {}", request.label(), why_not);
  }
  Miss miss;
  if (auto served = from_this_machine(request, miss)) return served;
  if (miss.is_stale) ++counters_.stale_entries;
  if (miss.is_damaged) ++counters_.damaged_entries;
  log_.debug("{} is a miss: {}", request.label(), miss.reason);
  return std::nullopt;
}

std::optional<Served> ArtifactCache::find_again(const Request& request,
                                                const store::Store* remote) {
  const TraceRange range("cache look-up");
  Miss counted_already;
  if (auto served = from_this_machine(request, counted_already)) return served;
  return remote != nullptr ? from_remote(request, *remote) : std::nullopt;
}

std::optional<Served> ArtifactCache::find_runnable(const Request& request, std::string& why_not) {
  if (pack_) return from_pack(request, PackedArtifacts::Match::runnable, why_not);
  Miss miss;
  auto served = from_this_machine(request, miss);
  if (miss.is_stale) why_not = formatted("since it was cached, {}", miss.reason);
  return served;
}

void ArtifactCache::publish(std::span<const Request> requests,
                            const std::shared_ptr<const Artifact>& artifact, std::string_view bytes,
                            const store::Store* remote) {
  const TraceRange range("cache store");
  for (const Request& request : requests) memory_.put(request.key, artifact);
  if (!artifact->is_reproducible) {
    return log_.debug(
        "{} is not stored: it depends on the time, or its headers could not be tracked",
        requests.front().label());
  }
  for (const store::Store* store : std::initializer_list<const store::Store*>{disk(), remote}) {
    if (store == nullptr) continue;
    store->put(artifact->id, bytes);
    for (const Request& request : requests) add_to_index(*store, request.key, artifact->id);
  }
}

std::optional<Served> ArtifactCache::from_pack(const Request& request, PackedArtifacts::Match match,
                                               std::string& why_not) {
  auto served = pack_->find(request, match, why_not);
  if (served) ++counters_.pack_hits;
  return served;
}

std::optional<Served> ArtifactCache::from_this_machine(const Request& request, Miss& miss) {
  const Unit& unit = *request.unit;
  if (auto artifact = memory_.latest_for(request.key)) {
    auto reason = unit.snapshot->why_stale(*artifact, unit.roots);
    if (!reason) {
      ++counters_.memory_hits;
      return Served{std::move(artifact), Origin::memory};
    }
    miss.reason = std::move(*reason);
  }
  auto artifact = disk_ ? from_store(*disk_, request, miss) : nullptr;
  if (!artifact) return std::nullopt;
  ++counters_.disk_hits;
  log_.debug("{} is a hit on disk", request.label());
  memory_.put(request.key, artifact);
  return Served{std::move(artifact), Origin::disk};
}

std::optional<Served> ArtifactCache::from_remote(const Request& request,
                                                 const store::Store& remote) {
  const TraceRange range("remote look-up");
  Miss miss;
  auto artifact = from_store(remote, request, miss);
  if (miss.is_damaged) ++counters_.damaged_entries;
  if (!artifact) return std::nullopt;
  ++counters_.remote_hits;
  log_.debug("{} is a hit in the remote cache", request.label());
  const bool is_new = memory_.with_id(artifact->id) == nullptr;  // a batch is stored once
  memory_.put(request.key, artifact);
  if (disk_ && is_new) disk_->put(artifact->id, encode(*artifact));
  if (disk_) add_to_index(*disk_, request.key, artifact->id);
  return Served{std::move(artifact), Origin::remote};
}

std::shared_ptr<const Artifact> ArtifactCache::from_store(const store::Store& store,
                                                          const Request& request, Miss& miss) {
  const Unit& unit = *request.unit;
  for (const Digest& id : read_index(store, request.key, miss)) {
    auto artifact = memory_.with_id(id);
    if (!artifact) artifact = read_artifact(store, id, miss);
    if (!artifact) continue;
    auto reason = unit.snapshot->why_stale(*artifact, unit.roots);
    if (!reason) return artifact;
    miss.note_stale(std::move(*reason));
  }
  return nullptr;
}

// An id is the digest of the payload, so a whole envelope with another payload is damaged too.
std::shared_ptr<const Artifact> ArtifactCache::read_artifact(const store::Store& store,
                                                             const Digest& id, Miss& miss) {
  const store::Lookup lookup = store.get(id);
  const bool is_it = lookup.status == store::Status::found && lookup.checksum == id;
  auto artifact = is_it ? decode<Artifact>(lookup.payload) : std::nullopt;
  if (!artifact) {
    miss.note_unusable(id, lookup.status);
    return nullptr;
  }
  artifact->id = id;
  return std::make_shared<const Artifact>(std::move(*artifact));
}

std::vector<Digest> ArtifactCache::read_index(const store::Store& store, const Digest& key,
                                              Miss& miss) {
  const store::Lookup lookup = store.get(key);
  if (lookup.status == store::Status::found) {
    if (auto ids = decode<std::vector<Digest>>(lookup.payload)) return std::move(*ids);
  }
  miss.note_unusable(key, lookup.status);
  return {};
}

void ArtifactCache::add_to_index(const store::Store& store, const Digest& key, const Digest& id) {
  Miss ignored;
  auto ids = read_index(store, key, ignored);
  std::erase(ids, id);
  ids.insert(ids.begin(), id);
  ids.resize(std::min(ids.size(), kMaxVariants));
  store.put(key, encode(ids));
}

}  // namespace cukiln::compile
