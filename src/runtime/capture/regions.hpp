// Which memory a capture copies. The driver knows the bounds of an allocation, but not those of the
// arrays that a caching allocator has put in it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/capture/contents.hpp"

namespace cukiln::capturing {

/// Whole known arrays. Whole allocations if they fit in `max_bytes`, and otherwise parts of the
/// largest ones, around their pointers. `lengths` are numbers of elements that an argument's array
/// may well have. The regions have no bytes yet. Throws `ArgumentError` if even the parts do not
/// fit.
std::vector<Region> choose_regions(const std::vector<Pointer>& pointers,
                                   const std::vector<std::uint64_t>& lengths,
                                   std::uint64_t max_bytes);

/// The position of the region that a pointer given to `choose_regions` points into.
std::size_t region_of(const std::vector<Region>& regions, const Pointer& pointer);

/// The one type of number that a type consists of, or `uint8`.
Scalar dtype_of(const compile::Type& type);
/// That of its known array. Or else that of the pointers through which it was written, if they
/// agree, or `uint8`.
Scalar dtype_of(const Region& region);
/// In elements of that dtype.
std::optional<std::vector<std::int64_t>> known_shape_of(const Region& region);

}  // namespace cukiln::capturing
