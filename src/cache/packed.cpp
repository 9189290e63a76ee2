#include "cache/packed.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "cache/portable_key.hpp"
#include "cache/tags.hpp"
#include "cache/version1/formats.hpp"
#include "cache/version1/mistakes.hpp"
#include "request/arch.hpp"
#include "request/loadable.hpp"

namespace cukiln::compile {
namespace {

struct PackedBuilds {
  std::vector<PackedBuild> all;
};

// A `Dependency` that can be checked on a machine with no toolkit, and in any folder.
struct PackedInput {
  // Among `portable_roots`. Nothing for an absolute path.
  std::optional<std::uint32_t> root;
  std::string path;
  std::optional<Digest> content;
  std::uint32_t file_number = 0;
};

struct PackedArtifact {
  Artifact artifact;
  std::vector<PackedInput> inputs;
};

}  // namespace
}  // namespace cukiln::compile

template <>
struct cukiln::Tags<cukiln::compile::PackedBuild> {
  static void list(auto field, auto& it) {
    field(1, it.arch);
    field(2, it.id);
  }
};

template <>
struct cukiln::Tags<cukiln::compile::PackedBuilds> {
  static void list(auto field, auto& it) { field(1, it.all); }
};

template <>
struct cukiln::Tags<cukiln::compile::PackedInput> {
  static void list(auto field, auto& it) {
    field(1, it.root);
    field(2, it.path);
    field(3, it.content);
    field(4, it.file_number);
  }
};

template <>
struct cukiln::Tags<cukiln::compile::PackedArtifact> {
  static void list(auto field, auto& it) {
    field(1, it.artifact);
    field(2, it.inputs);
  }
};

namespace cukiln::compile {
namespace {

std::string artifact_bytes(const Artifact& artifact, const Unit& unit) {
  PackedArtifact packed{artifact, {}};
  const Roots roots = portable_roots(unit.given);
  for (const Dependency& input : artifact.inputs) {
    if (unit.roots.is_toolkit(input.root)) continue;
    PackedInput& it =
        packed.inputs.emplace_back(PackedInput{{}, input.path, input.content, input.file_number});
    if (input.root != Roots::kNone) {
      it.root = input.root - unit.roots.toolkit_count();
    } else if (const auto root = roots.root_of(input.path); root != Roots::kNone) {
      it.root = root;
      it.path.erase(0, roots.folders()[root].size());
    }
  }
  return to_tagged(packed);
}

std::optional<Artifact> artifact_from(std::string_view bytes) {
  auto packed = from_tagged<PackedArtifact>(bytes);
  if (!packed) return std::nullopt;
  packed->artifact.is_reproducible = true;
  for (PackedInput& it : packed->inputs) {
    Dependency& input = packed->artifact.inputs.emplace_back();
    input.root = it.root.value_or(Roots::kNone);
    input.path = std::move(it.path);
    input.content = it.content;
    input.file_number = it.file_number;
  }
  return std::move(packed->artifact);
}

std::optional<std::vector<PackedBuild>> builds_from(std::string_view bytes) {
  auto builds = from_tagged<PackedBuilds>(bytes);
  return builds ? std::optional(std::move(builds->all)) : std::nullopt;
}

// The checksum of the whole pack held, so this is no accident.
[[noreturn]] void refuse_entry(const Digest& key) {
  throw ArgumentError(
      formatted("the pack's entry {} can't be read; a later cukiln may have made it", key.hex()));
}

}  // namespace

std::optional<Served> PackedArtifacts::find(const Request& request, Match match,
                                            std::string& why_not) {
  const Unit& unit = *request.unit;
  const bool is_version1 = pack_.version == 1;
  const auto searches = is_version1
                            ? version1::searches_for(unit.given, request.names)
                            : std::vector{PackSearch{portable_key(unit.given, request.names),
                                                     portable_roots(unit.given)}};
  const int capability = Arch::parse(unit.recipe.arch).capability;
  const bool takes_older = match == Match::runnable && unit.recipe.arch_follows_gpu;

  why_not = "the pack does not hold it with this source and these options";
  for (const PackSearch& search : searches) {
    const auto builds = builds_under(search.key);
    if (!builds.empty()) why_not = formatted("the pack does not hold it for {}", unit.recipe.arch);
    for (const PackedBuild& build : builds) {
      const bool runs = takes_older && Arch::parse(build.arch).ptx_runs_on(capability);
      if (build.arch != unit.recipe.arch && !runs) continue;
      auto found = artifact(build.id);
      if (build.arch != unit.recipe.arch && loadable_code(*found, capability) == nullptr) {
        why_not = formatted("the pack holds it linked for {}, which does not run on {}", build.arch,
                            unit.recipe.arch);
      } else if (const auto mistake = is_version1
                                          ? version1::mistake_in(*found, unit.given, search.roots)
                                          : std::nullopt) {
        why_not = formatted("the pack must be made again, since cukiln 0.1.0 {}", *mistake);
      } else if (const auto reason = unit.snapshot->why_stale(*found, search.roots)) {
        why_not = formatted("since it was packed, {}", *reason);
      } else {
        log_.debug("{} is in the pack, for {}", request.label(), build.arch);
        return Served{std::move(found), Origin::pack};
      }
    }
  }
  return std::nullopt;
}

// The newest architecture comes first.
std::vector<PackedBuild> PackedArtifacts::builds_under(const Digest& key) const {
  const auto entry = pack_.entries.find(key);
  if (entry == pack_.entries.end()) return {};
  auto builds =
      pack_.version == 1 ? version1::read_builds(entry->second) : builds_from(entry->second);
  if (!builds) refuse_entry(key);
  std::ranges::stable_sort(*builds, std::greater(),
                           [](const PackedBuild& it) { return Arch::parse(it.arch).capability; });
  return std::move(*builds);
}

std::shared_ptr<const Artifact> PackedArtifacts::artifact(const Digest& id) {
  const std::lock_guard lock(mutex_);
  if (auto known = decoded_[id].lock()) return known;
  const auto entry = pack_.entries.find(id);
  if (entry == pack_.entries.end()) refuse_entry(id);
  auto read =
      pack_.version == 1 ? version1::read_artifact(entry->second) : artifact_from(entry->second);
  if (!read) refuse_entry(id);
  read->id = id;
  auto made = std::make_shared<const Artifact>(std::move(*read));
  decoded_[id] = made;
  return made;
}

void add_to_pack(store::Pack& pack, const Request& request, const Artifact& artifact) {
  if (!artifact.is_reproducible) {
    throw CompileError(
        formatted("cannot pack {}: it depends on the time, or its headers could not be tracked",
                  request.label()));
  }
  std::string bytes = artifact_bytes(artifact, *request.unit);
  const PackedBuild build{request.unit->recipe.arch, digest_of(bytes)};
  pack.entries.try_emplace(build.id, std::move(bytes));

  std::string& index = pack.entries[portable_key(request.unit->given, request.names)];
  PackedBuilds builds = from_tagged<PackedBuilds>(index).value();
  std::erase_if(builds.all,
                [&](const PackedBuild& it) { return it.arch == build.arch && it.id == build.id; });
  builds.all.push_back(build);
  index = to_tagged(builds);
}

}  // namespace cukiln::compile
