#include "runtime/capture/regions.hpp"

#include <algorithm>
#include <bit>
#include <cukiln/error.hpp>
#include <map>
#include <string_view>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using compile::Type;

constexpr std::size_t kMaxBuffers = 4000;
constexpr std::uint64_t kLeastMargin = 4096;
// A part starts at a multiple of this, so that its pointers are as aligned as they were.
constexpr std::uint64_t kPartAlignment = 256;
// That of the widest load.
constexpr std::uint64_t kMostAlignment = 32;

/// Or a known array.
struct Allocation {
  AddressRange range;
  const reach::KnownArray* array = nullptr;
  std::vector<const Pointer*> pointers;
};

AddressRange part_around(const Pointer& pointer, const std::vector<std::uint64_t>& lengths,
                         std::uint64_t margin) {
  const AddressRange& all = pointer.bounds;
  const std::uint64_t element = std::max<std::uint64_t>(pointer.target->size, 1);
  std::uint64_t length = 0;
  for (const std::uint64_t candidate : lengths) {
    const bool fits = candidate <= (all.end - pointer.address) / element;
    if (fits && !pointer.is_indirect) length = std::max(length, candidate);
  }
  // A stencil reads a little before its pointer.
  const std::uint64_t start = pointer.address - std::min(pointer.address, margin / 16);
  const std::uint64_t end = pointer.address + length * element + margin + kPartAlignment - 1;
  return {std::max(all.start, start - start % kPartAlignment),
          std::min(all.end, end - end % kPartAlignment)};
}

std::vector<AddressRange> parts_of(const Allocation& allocation,
                                   const std::vector<std::uint64_t>& lengths,
                                   std::uint64_t margin) {
  std::vector<AddressRange> wanted;
  wanted.reserve(allocation.pointers.size());
  for (const Pointer* it : allocation.pointers) wanted.push_back(part_around(*it, lengths, margin));
  std::ranges::sort(wanted, {}, &AddressRange::start);
  std::vector<AddressRange> parts;
  for (const AddressRange& part : wanted) {
    if (parts.empty() || part.start > parts.back().end) parts.push_back(part);
    parts.back().end = std::max(parts.back().end, part.end);
  }
  return parts;
}

// A job's buffer starts aligned. Where a view starts less aligned than another that overlaps it,
// the second would be misaligned in a replay, unless the buffer starts earlier.
AddressRange keeping_alignment(const Allocation& allocation) {
  const AddressRange& range = allocation.range;
  for (const Pointer* pointer : allocation.pointers) {
    const int zeros = std::countr_zero(pointer->address | kMostAlignment);
    if (std::countr_zero(range.start) < zeros)
      return {range.start - range.start % kMostAlignment, range.end};
  }
  return range;
}

// The largest comes first.
std::vector<Allocation> allocations_of(const std::vector<Pointer>& pointers) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, Allocation> by_range;
  for (const Pointer& pointer : pointers) {
    Allocation& allocation = by_range[{pointer.bounds.start, pointer.bounds.end}];
    allocation.range = pointer.bounds;
    allocation.array = pointer.array;
    allocation.pointers.push_back(&pointer);
  }
  std::vector<Allocation> allocations;
  allocations.reserve(by_range.size());
  for (auto& entry : by_range) allocations.push_back(std::move(entry.second));
  std::ranges::sort(allocations, std::greater(),
                    [](const Allocation& it) { return it.range.size(); });
  return allocations;
}

// Cuts allocations down until `total`, which starts as their whole size, is within the limit.
std::vector<Region> cut_to_fit(const std::vector<Allocation>& allocations,
                               const std::vector<std::uint64_t>& lengths, std::uint64_t margin,
                               std::uint64_t max_bytes, std::uint64_t& total) {
  std::vector<Region> regions;
  for (const Allocation& allocation : allocations) {
    if (allocation.array != nullptr) {
      regions.push_back({keeping_alignment(allocation), allocation.range, allocation.array});
      continue;
    }
    const auto parts =
        total > max_bytes ? parts_of(allocation, lengths, margin) : std::vector{allocation.range};
    total -= allocation.range.size();
    for (const AddressRange& part : parts) {
      regions.push_back({part, allocation.range});
      total += part.size();
    }
  }
  return regions;
}

std::pair<std::uint64_t, std::uint64_t> order_of(const Region& region) {
  return {region.bounds.start, region.range.start};
}

Scalar only_scalar_in(const Type& type) {
  if (!type.has_members()) return type.kind == Type::Kind::number ? type.scalar : Scalar::other;
  Scalar scalar = type.parts.empty() ? Scalar::other : only_scalar_in(type.parts.front());
  std::uint64_t explained = 0;
  for (const Type& part : type.parts) {
    if (only_scalar_in(part) != scalar) scalar = Scalar::other;
    explained += part.size * part.count;
  }
  return explained == type.size ? scalar : Scalar::other;
}

// By offset, the dtypes of the pointers that the kernel may have written through.
std::map<std::uint64_t, Scalar> dtypes_by_offset(const Region& region) {
  const bool is_input = std::ranges::all_of(region.entries, &Pointer::is_const);
  std::map<std::uint64_t, Scalar> dtypes;
  for (const Pointer& pointer : region.entries) {
    if (pointer.is_const && !is_input) continue;
    const Scalar dtype = dtype_of(*pointer.target);
    Scalar& known = dtypes.try_emplace(pointer.address - region.range.start, dtype).first->second;
    if (known != dtype) known = Scalar::uint8;
  }
  return dtypes;
}

// A job counts offsets in elements.
bool has_whole_offsets(const Region& region, Scalar dtype) {
  return std::ranges::all_of(region.entries, [&](const Pointer& it) {
    return (it.address - region.range.start) % scalar_size(dtype) == 0;
  });
}

}  // namespace

std::vector<Region> choose_regions(const std::vector<Pointer>& pointers,
                                   const std::vector<std::uint64_t>& lengths,
                                   std::uint64_t max_bytes) {
  const std::vector<Allocation> allocations = allocations_of(pointers);
  std::uint64_t whole = 0;
  std::uint64_t known = 0;
  for (const Allocation& allocation : allocations) {
    whole += allocation.range.size();
    if (allocation.array != nullptr) known += allocation.range.size();
  }
  if (known > max_bytes) {
    throw ArgumentError(
        formatted("its arrays take {}, and the limit is {}; raise CUKILN_CAPTURE_SIZE",
                  readable_size(known), readable_size(max_bytes)));
  }

  std::vector<Region> regions;
  for (std::uint64_t margin = std::max(max_bytes / 32, kLeastMargin);; margin /= 4) {
    std::uint64_t total = whole;
    regions = cut_to_fit(allocations, lengths, margin, max_bytes, total);
    if (total <= max_bytes) break;
    if (margin / 4 >= kLeastMargin) continue;
    throw ArgumentError(
        formatted("it reaches allocations of {}, and the limit is {}; raise CUKILN_CAPTURE_SIZE",
                  readable_size(whole), readable_size(max_bytes)));
  }
  if (regions.size() > kMaxBuffers) {
    throw ArgumentError(formatted("it reaches more than {} allocations", kMaxBuffers));
  }
  std::ranges::sort(regions, {}, order_of);
  for (const Pointer& it : pointers) regions[region_of(regions, it)].entries.push_back(it);
  return regions;
}

std::size_t region_of(const std::vector<Region>& regions, const Pointer& pointer) {
  const auto next = std::ranges::upper_bound(
      regions, std::pair(pointer.bounds.start, pointer.address), {}, order_of);
  auto position = static_cast<std::size_t>(next - regions.begin()) - 1;
  // A known array may start where its allocation does.
  while (regions.at(position).bounds.end != pointer.bounds.end) --position;
  return position;
}

Scalar dtype_of(const Type& type) {
  // Memory that was never written holds bytes that are no `bool`.
  const Scalar scalar = only_scalar_in(type);
  return scalar == Scalar::other || scalar == Scalar::boolean ? Scalar::uint8 : scalar;
}

Scalar dtype_of(const Region& region) {
  const Scalar known = region.array != nullptr ? region.array->dtype : Scalar::other;
  if (known != Scalar::other && region.range.size() % scalar_size(known) == 0 &&
      has_whole_offsets(region, known)) {
    return known;
  }
  const std::string_view before = region.bytes.before;
  const std::string_view after = region.bytes.after ? *region.bytes.after : before;
  const auto dtypes = dtypes_by_offset(region);
  std::set<Scalar> written;
  for (auto it = dtypes.begin(); it != dtypes.end(); ++it) {
    const std::uint64_t start = it == dtypes.begin() ? 0 : it->first;
    const std::uint64_t end = std::next(it) == dtypes.end() ? before.size() : std::next(it)->first;
    if (!region.bytes.after ||
        before.substr(start, end - start) != after.substr(start, end - start))
      written.insert(it->second);
  }
  if (written.size() != 1 || !region.bytes.pointers.empty()) return Scalar::uint8;
  return has_whole_offsets(region, *written.begin()) ? *written.begin() : Scalar::uint8;
}

std::optional<std::vector<std::int64_t>> known_shape_of(const Region& region) {
  if (region.array == nullptr || region.range.start != region.bounds.start ||
      region.array->dtype != dtype_of(region)) {
    return std::nullopt;
  }
  return region.array->shape;
}

}  // namespace cukiln::capturing
