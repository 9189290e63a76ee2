// A recipe's options, as NVRTC and nvJitLink spell them. The caller adds the architecture.
#pragma once

#include <string>
#include <vector>

#include "request/recipe.hpp"

namespace cukiln::compile {

/// All but the macros, the pre-includes and the folders: what preprocessed code still needs.
std::vector<std::string> nvrtc_code_flags(const Recipe& recipe);
std::vector<std::string> nvrtc_macro_flags(const CompileOptions& options);

/// For nvJitLink, which assembles any PTX among its inputs.
std::vector<std::string> assembler_flags(const CompileOptions& options);
/// What nvJitLink needs besides, to generate code from LTO-IR. The IR does not carry these
/// settings.
std::vector<std::string> lto_flags(const CompileOptions& options);

}  // namespace cukiln::compile
