#pragma once

#include <string_view>
#include <vector>

namespace cukiln::compile {

/// Whether the kernels of `ptx`, made from `sources`, may be other than if each were compiled
/// alone. It errs towards yes, which costs only time.
bool kernels_may_interfere(std::string_view ptx, const std::vector<std::string_view>& sources);

}  // namespace cukiln::compile
