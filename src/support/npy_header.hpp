// Writing the header of NumPy's .npy format.
#pragma once

#include <cstdint>
#include <cukiln/layout.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// As in `f4`. NumPy has no bfloat16 and no fp8, so they are plain bytes: `V2` and `V1`.
std::string npy_type_code(Scalar dtype);

/// Version 1, little-endian, in C's order.
std::string npy_header(Scalar dtype, const std::vector<std::int64_t>& shape);

}  // namespace cukiln
