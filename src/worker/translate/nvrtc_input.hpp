// Between reached code and NVRTC, in both directions.
#pragma once

#include "worker/translate/translator.hpp"

namespace cukiln::compile {

NvrtcInput nvrtc_input(const Recipe& recipe, const Reached& reached,
                       const std::vector<std::string>& expressions);

/// Puts the user's lines and paths back, and adds notes to an error. Code that calls a function of
/// the host's becomes an error here, if no assembler has seen it.
void explain(NvrtcOutput& output, const ReadContext& context, const Reached& reached);

}  // namespace cukiln::compile
