#pragma once

#include <filesystem>

#include "request/recipe.hpp"

namespace cukiln::compile {

/// Reads a file to link, whose extension tells its format. Throws `ArgumentError`.
Linked read_link_input(const std::filesystem::path& path);
std::string read_link_bytes(const std::string& path, Linked::Format format);

}  // namespace cukiln::compile
