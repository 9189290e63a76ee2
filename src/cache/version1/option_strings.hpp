// Version 1 of packs and records holds a program's options as a list of NVRTC's strings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "request/flag_rules.hpp"
#include "request/options.hpp"

namespace cukiln::compile::version1 {

std::vector<std::string> option_strings(const std::vector<Flag>& flags);
std::vector<std::string> folders_as_written(const std::vector<Flag>& flags);

/// What the strings mean. Nothing if one is not valid.
std::optional<CompileOptions> options_from(const std::vector<std::string>& strings);

}  // namespace cukiln::compile::version1
