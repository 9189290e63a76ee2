#include "cache/request.hpp"

#include <map>
#include <utility>

#include "support/build_id.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::string_view short_name(const auto& source) {
  return std::string_view(source.name).substr(source.is_file ? source.name.rfind('/') + 1 : 0);
}

// `nesting` stands in for the folders. Following the GPU changes only what would be an error.
std::string without_place(Recipe recipe, const Roots& roots) {
  recipe.name = std::string(short_name(recipe));
  for (Linked& linked : recipe.links) linked.name = std::string(short_name(linked));
  recipe.include_dirs.clear();
  recipe.arch_follows_gpu = false;
  return encode(roots.nesting(), recipe);
}

}  // namespace

Unit::Unit(Recipe as_given, Recipe its_recipe, const Toolchain& toolchain,
           std::shared_ptr<Snapshot> its_snapshot)
    : given(std::move(as_given)),
      recipe(std::move(its_recipe)),
      roots(recipe, toolchain),
      key(digest_of(
          encode(kArtifactVersion, build_id(), toolchain.nvrtc_build, toolchain.nvjitlink_build) +
          without_place(recipe, roots))),
      snapshot(std::move(its_snapshot)) {}

Digest portable_key(Recipe recipe) {
  const Roots roots(recipe, {});
  recipe.arch.clear();
  return digest_of(without_place(std::move(recipe), roots));
}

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
  for (const auto& file : unit.snapshot->files()) {
    digests[file.path] = file.bytes ? digest_of(*file.bytes).hex() : "";
  }
  if (unit.given.is_file) digests[unit.given.name] = digest_of(unit.given.code).hex();
  for (const Linked& linked : unit.given.links) {
    if (linked.is_file) digests[linked.name] = digest_of(linked.bytes).hex();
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
