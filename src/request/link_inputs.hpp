#pragma once

#include <filesystem>

#include "request/recipe.hpp"

namespace cukiln::compile {

/// Reads a file to link, whose extension tells its format. Any other ELF file, such as an
/// executable, is an object. Throws `ArgumentError`.
Linked read_link_input(const std::filesystem::path& path);
/// Reads the file that `input` names, as it is now. Throws `ArgumentError`.
void read_link_bytes(Linked& input);

}  // namespace cukiln::compile
