// Reading the header of NumPy's .npy format, versions 1 to 3:
//
//   "\x93NUMPY"  major  minor  length  dictionary
//
// The length is little-endian, of 2 bytes in version 1 and 4 in the others. The dictionary is a
// Python literal with the keys `descr`, `fortran_order` and `shape`. The elements follow it.
#pragma once

#include <cstdint>
#include <cukiln/argument.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "support/npy_header.hpp"

namespace cukiln::runner {

using Shape = std::vector<std::int64_t>;

/// Throws `ArgumentError` for more than 64 sides, or more than 2^56 elements.
std::int64_t element_count(const Shape& shape);
/// As in `[8, 12]`.
std::string spelled_shape(const Shape& shape);

/// A header that is longer describes no array of numbers.
constexpr std::size_t kMaxNpyHeader = 65536;

struct NpyHeader {
  /// NumPy has no bfloat16 and no fp8, and saves those of its extensions as plain bytes: `V2` and
  /// `V1`. The second reads as `float8_e4m3fn`, though it does not say which fp8 it holds.
  Scalar dtype = Scalar::other;
  Shape shape{};
  bool fortran_order = false;
  bool big_endian = false;
  /// Where the elements start.
  std::size_t size = 0;
};

/// `start` is the start of a file. Throws `ArgumentError`.
NpyHeader parse_npy_header(std::string_view start);

}  // namespace cukiln::runner
