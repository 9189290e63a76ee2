// Reads the payloads of version 1 of packs and records. Each gives nothing for other bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cache/pack_search.hpp"
#include "request/artifact.hpp"
#include "request/recipe.hpp"

namespace cukiln::compile::version1 {

std::optional<Recipe> read_recipe(std::string_view bytes);
std::optional<std::vector<std::string>> read_names(std::string_view bytes);
std::optional<std::vector<PackedBuild>> read_builds(std::string_view bytes);
std::optional<Artifact> read_artifact(std::string_view bytes);

/// Version 1 has include folders in the order in which they were written, but a job's `-I` first.
/// So where that is not the order of search, there are two places to look.
std::vector<PackSearch> searches_for(const Recipe& recipe, const std::vector<std::string>& names);

}  // namespace cukiln::compile::version1
