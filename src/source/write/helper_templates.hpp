// The templates that the edits of the kept code refer to.
#pragma once

#include <string>
#include <string_view>

namespace cukiln::source {

/// Declares the few that most sources need.
std::string placeholder_declarations();

/// Defines those of the others that `text` names. Each costs NVRTC some time.
std::string helper_templates_for(std::string_view text);

}  // namespace cukiln::source
