#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/settings.hpp"

namespace cukiln::compile {

/// The places where `cukiln-worker` may be, best first.
std::vector<std::filesystem::path> worker_paths(const Settings& settings);

/// What to tell someone who has it in none of them.
std::string missing_worker_advice(const std::vector<std::filesystem::path>& paths);

}  // namespace cukiln::compile
