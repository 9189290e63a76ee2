#include "cache/packed.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "request/arch.hpp"
#include "support/encoding.hpp"

namespace cukiln::compile {
namespace {

struct PackedBuild {
  std::string arch;
  Digest id;

  static auto fields(auto& self) { return std::tie(self.arch, self.id); }
};

Digest packed_key(const Request& request) {
  return digest_of(encode(portable_key(request.unit->given), request.names));
}

std::vector<PackedBuild> builds_in(const store::Pack& pack, const Digest& key) {
  const auto found = pack.find(key);
  if (found == pack.end()) return {};
  return decode<std::vector<PackedBuild>>(found->second).value();
}

// What is left can be checked on a machine with no toolkit, and in any folder.
Artifact portable(Artifact artifact, const Roots& roots) {
  artifact.anchors.clear();
  std::erase_if(artifact.inputs,
                [&](const Dependency& input) { return roots.is_toolkit(input.root); });
  for (Dependency& input : artifact.inputs) {
    if (input.root != Roots::kNone) input.root -= roots.toolkit_count();
  }
  return artifact;
}

}  // namespace

std::optional<Served> PackedArtifacts::find(const Request& request, Match match,
                                            std::string& why_not) {
  const Unit& unit = *request.unit;
  auto builds = builds_in(pack_, packed_key(request));
  why_not = builds.empty() ? "the pack does not hold it with this source and these options"
                           : formatted("the pack does not hold it for {}", unit.recipe.arch);
  const int capability = Arch::parse(unit.recipe.arch).capability;
  const bool takes_older = match == Match::runnable && unit.recipe.arch_follows_gpu;
  std::ranges::stable_sort(builds, std::greater(),
                           [](const PackedBuild& it) { return Arch::parse(it.arch).capability; });
  for (const PackedBuild& build : builds) {
    const Arch arch = Arch::parse(build.arch);
    if (build.arch != unit.recipe.arch && !(takes_older && arch.ptx_runs_on(capability))) continue;
    auto found = artifact(build.id);
    const auto reason = unit.snapshot->why_stale(*found, Roots(unit.recipe, {}));
    if (!reason) {
      log_.debug("{} is in the pack, for {}", request.label(), build.arch);
      return Served{std::move(found), Origin::pack};
    }
    why_not = formatted("since it was packed, {}", *reason);
  }
  return std::nullopt;
}

std::shared_ptr<const Artifact> PackedArtifacts::artifact(const Digest& id) {
  const std::lock_guard lock(mutex_);
  if (auto known = decoded_[id].lock()) return known;
  auto made = std::make_shared<Artifact>(decode<Artifact>(pack_.at(id)).value());
  made->id = id;
  decoded_[id] = made;
  return made;
}

void add_to_pack(store::Pack& pack, const Request& request, const Artifact& artifact) {
  if (!artifact.is_reproducible) {
    throw CompileError(
        formatted("cannot pack {}: it depends on the time, or its headers could not be tracked",
                  request.label()));
  }
  std::string bytes = encode(portable(artifact, request.unit->roots));
  const PackedBuild build{request.unit->recipe.arch, digest_of(bytes)};
  pack.try_emplace(build.id, std::move(bytes));

  const Digest key = packed_key(request);
  auto builds = builds_in(pack, key);
  std::erase_if(builds,
                [&](const PackedBuild& it) { return it.arch == build.arch && it.id == build.id; });
  builds.push_back(build);
  pack[key] = encode(builds);
}

}  // namespace cukiln::compile
