// A driver runs no code from a later major version of CUDA than its own, and its error for such
// code does not say why.
#pragma once

#include <string_view>

#include "cache/request.hpp"

namespace cukiln::detail {

/// The major version of the CUDA that made the code, as in 13. 0 if that is not known.
int cuda_major_of(const compile::Served& served, const compile::Recipe& recipe,
                  const compile::Toolchain& toolchain);

/// Throws `UnavailableError` if the driver is too old for code from that version.
void check_driver_runs(int cuda_major, std::string_view subject);

}  // namespace cukiln::detail
