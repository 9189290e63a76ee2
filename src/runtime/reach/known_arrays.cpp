#include "runtime/reach/known_arrays.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <list>
#include <utility>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::reach {
namespace {

// As in NumPy, and in a job.
constexpr std::size_t kMaxSides = 64;

bool takes_bytes(std::span<const std::int64_t> shape, Scalar dtype, std::uint64_t bytes) {
  std::uint64_t product = scalar_size(dtype);
  for (const std::int64_t side : shape) {
    if (side < 0 || __builtin_mul_overflow(product, side, &product)) return false;
  }
  return product == bytes;
}

KnownArray checked_array(const DeviceArray& given, std::size_t position) {
  const auto refusal = [&](const std::string& why) {
    return ArgumentError(formatted("LaunchConfig::arrays[{}] {}", position, why));
  };
  const auto start = reinterpret_cast<std::uintptr_t>(given.start);
  KnownArray array{{start, start + given.bytes}, given.dtype, {}, {given.argument}};
  if (array.range.end < start) throw refusal(formatted("can't have {} bytes", given.bytes));
  if (given.dtype > kLastScalar) throw refusal("has a dtype that is no Scalar");
  if (given.dtype == Scalar::other) return array;
  if (given.shape.size() > kMaxSides) throw refusal(formatted("has over {} sides", kMaxSides));
  if (takes_bytes(given.shape, given.dtype, given.bytes)) {
    array.shape.emplace(given.shape.begin(), given.shape.end());
  } else if (!given.shape.empty()) {
    throw refusal(formatted("has {} bytes, which is not the size of its shape in {}", given.bytes,
                            scalar_name(given.dtype)));
  } else if (given.bytes % scalar_size(given.dtype) != 0) {
    array.dtype = Scalar::other;  // its strides are no whole elements
  }
  return array;
}

// `later` starts within `array`, and is no longer than it if they start together.
void absorb(KnownArray& array, const KnownArray& later) {
  array.arguments.push_back(later.arguments.front());
  if (later.range.size() == 0) return;
  const std::uint64_t offset = later.range.start - array.range.start;
  if (later.dtype != array.dtype || array.dtype == Scalar::other ||
      offset % scalar_size(array.dtype) != 0) {
    array.dtype = Scalar::other;
  }
  if (!array.shape && later.range.size() == array.range.size()) array.shape = later.shape;
  if (array.dtype == Scalar::other || later.range.end > array.range.end) array.shape.reset();
  array.range.end = std::max(array.range.end, later.range.end);
}

}  // namespace

bool KnownArray::bounds(std::optional<std::size_t> argument) const {
  return std::ranges::any_of(arguments, [&](const auto& it) { return !it || it == argument; });
}

KnownArrays::KnownArrays(std::span<const DeviceArray> given) {
  std::list<KnownArray> sorted;
  for (const DeviceArray& array : given) sorted.push_back(checked_array(array, sorted.size()));
  sorted.sort([](const KnownArray& one, const KnownArray& other) {
    return std::pair(one.range.start, other.range.end) <
           std::pair(other.range.start, one.range.end);
  });
  for (KnownArray& array : sorted) {
    if (!arrays_.empty() && arrays_.back().range.contains(array.range.start)) {
      absorb(arrays_.back(), array);
    } else {
      arrays_.push_back(std::move(array));
    }
  }
}

const KnownArray* KnownArrays::at(std::uint64_t address) const {
  const auto next = std::ranges::upper_bound(arrays_, address, {},
                                             [](const KnownArray& it) { return it.range.start; });
  if (next == arrays_.begin()) return nullptr;
  const KnownArray& array = next[-1];
  return array.range.contains(address) || array.range.start == address ? &array : nullptr;
}

}  // namespace cukiln::reach
