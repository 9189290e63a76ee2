#pragma once

#include <string>
#include <string_view>

#include "worker/translate/source_reader.hpp"

namespace cukiln::compile {

/// Adds the include folders, and what is read before the source, in this order: what nvcc includes
/// by itself, the macros of the options, the headers for what the source lacks, and `-include`.
void add_preamble(NvrtcInput& input, const CompileOptions& options, const Variation& variation,
                  const source::SourceFiles& files);

/// A note for a log that is about Tile kernels, and else nothing.
std::string tile_hint(std::string_view log);

}  // namespace cukiln::compile
