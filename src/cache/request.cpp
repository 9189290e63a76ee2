#include "cache/request.hpp"

#include <map>
#include <utility>

#include "cache/portable_key.hpp"
#include "request/arch_flags.hpp"
#include "support/build_id.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

Recipe fitted_to_gpu(Recipe recipe) {
  if (!recipe.named_archs.empty()) {
    recipe.arch = arch_for_gpu(Arch::parse(recipe.arch), recipe.named_archs).name();
  }
  return recipe;
}

// An artifact names the files under `roots` by relative paths, and all others by absolute ones.
// Whether the recipe follows the GPU is left out, since that changes only what would be an error.
Digest cache_key(const Recipe& recipe, const Roots& roots, const Toolchain& toolchain) {
  return digest_of(encode(build_id(), toolchain.nvrtc_build, toolchain.nvjitlink_build, recipe.arch,
                          portable_key(recipe, {}), roots.nesting(), pre_include_dirs(recipe)));
}

}  // namespace

Unit::Unit(Recipe as_given, Recipe its_recipe, const Toolchain& toolchain,
           std::shared_ptr<Snapshot> its_snapshot)
    : given(std::move(as_given)),
      recipe(fitted_to_gpu(std::move(its_recipe))),
      roots(recipe, toolchain),
      key(cache_key(recipe, roots, toolchain)),
      snapshot(std::move(its_snapshot)) {}

Request::Request(std::shared_ptr<const Unit> its_unit, std::vector<std::string> its_names)
    : unit(std::move(its_unit)),
      names(std::move(its_names)),
      key(digest_of(encode(unit->key, names))) {}

std::string Request::label() const {
  if (names.empty()) return std::string(short_name(unit->recipe));
  return formatted("{} of {}", joined(names), short_name(unit->recipe));
}

std::vector<InputFile> inputs_of(const Unit& unit) {
  std::map<std::string, std::string> digests;
  for (const auto& [path, digest] : unit.snapshot->digests()) {
    digests[path] = digest ? digest->hex() : "";
  }
  if (unit.given.is_file) digests[unit.given.name] = digest_of(unit.given.code).hex();
  for (const Linked& linked : unit.given.links) {
    if (linked.is_file) digests[linked.name] = digest_of(linked.bytes).hex();
    for (const InputFile& member : linked.members) digests[member.path] = member.digest;
  }
  std::vector<InputFile> inputs;
  inputs.reserve(digests.size());
  for (auto& [path, digest] : digests) inputs.push_back({path, std::move(digest)});
  return inputs;
}

std::string log_of(const Artifact& artifact, const Unit& unit) {
  std::string log;
  for (const auto line : split(artifact.log, '\n')) {
    std::string moved(line);
    for (std::size_t root = 0; root < artifact.anchors.size(); ++root) {
      const std::string& was = artifact.anchors[root].folder;
      if (!line.starts_with(was)) continue;
      moved.replace(0, was.size(), unit.roots.folders().at(root));
      break;
    }
    log.append(log.empty() ? "" : "\n").append(moved);
  }
  return log;
}

}  // namespace cukiln::compile
