#include "runtime/capture/pointer_search.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <utility>

#include "driver/memory.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using compile::Type;

constexpr std::uint64_t kWordBytes = sizeof(std::uint64_t);
constexpr int kTerabyteBits = 40;
// Each takes a line of the job, which may have 16 MiB.
constexpr std::size_t kMaxPointers = 100000;
constexpr std::size_t kMaxLabelLength = 48;

/// A place in an element that may hold a pointer.
struct Slot {
  std::uint64_t offset = 0;
  /// Null unless the type declares a pointer there.
  const Type* target = nullptr;
  std::string member;
};

const Type& unknown_type() {
  static const Type type;
  return type;
}

void add_words(std::uint64_t start, std::uint64_t end, const std::string& member,
               std::vector<Slot>& slots) {
  for (auto at = (start + kWordBytes - 1) / kWordBytes * kWordBytes; at + kWordBytes <= end;
       at += kWordBytes) {
    slots.push_back({at, nullptr, member});
  }
}

void add_slots(const Type& type, std::uint64_t offset, const std::string& member,
               std::vector<Slot>& slots) {
  if (type.kind == Type::Kind::vector) return;
  if (type.kind == Type::Kind::pointer) {
    slots.push_back({offset, type.parts.empty() ? &unknown_type() : &type.parts.front(), member});
    return;
  }
  if (type.kind == Type::Kind::number && type.scalar != Scalar::uint64) return;
  // A number may be a `CUdeviceptr`, and a gap among the members may be a private one.
  std::uint64_t explained = 0;
  for (const Type& part : type.parts) {
    add_words(offset + explained, offset + part.offset, member, slots);
    const std::string name = part.member.empty() ? member : member + "." + part.member;
    for (std::uint64_t at = 0; at < part.count; ++at) {
      add_slots(part, offset + part.offset + at * part.size, name, slots);
    }
    explained = std::max(explained, part.end());
  }
  add_words(offset + explained, offset + type.size, member, slots);
}

std::uint64_t stride_of(const Type& type) { return type.size != 0 ? type.size : kWordBytes; }

std::vector<Slot> slots_of(const Type& type) {
  if (type.size == 0) return {Slot{}};
  std::vector<Slot> slots;
  add_slots(type, 0, "", slots);
  return slots;
}

// Numbers, and what an argument calls `void`, are bulk data. A pointer in memory whose target is
// unknown is usually the link of a list or a tree.
bool may_lead_to_pointers(const Pointer& pointer) {
  const Type& target = *pointer.target;
  if (target.kind == Type::Kind::unchecked) return pointer.is_indirect;
  return target.kind != Type::Kind::number && !slots_of(target).empty();
}

}  // namespace

bool declares_pointers(const Type& type) {
  return type.kind == Type::Kind::pointer || std::ranges::any_of(type.parts, declares_pointers);
}

void PointerSearch::search_value(Value& value, bool is_const) {
  value.bytes.pointers = pointers_in(value.bytes.before, value.type, value.name, false);
  for (auto& entry : value.bytes.pointers) {
    entry.second.is_const = is_const;
    all_.push_back(entry.second);
  }
}

void PointerSearch::search_memory() {
  // The list grows meanwhile, so each pointer is copied out of it.
  for (std::size_t next = 0; next < all_.size();) {
    const Pointer pointer = all_[next++];
    if (may_lead_to_pointers(pointer)) search_target(pointer);
  }
}

void PointerSearch::search_target(const Pointer& pointer) {
  const std::uint64_t stride = stride_of(*pointer.target);
  const std::uint64_t reach =
      pointer.allocation.size() <= max_bytes_ ? max_bytes_ : max_bytes_ / 32;
  const std::uint64_t most = std::max(reach / stride, std::uint64_t{1}) * stride;
  AddressRange range{pointer.address, std::min(pointer.allocation.end, pointer.address + most)};
  auto& searched = searched_[{pointer.target, pointer.address % stride}];
  if (const auto next = searched.upper_bound(range.start); next != searched.end()) {
    if (next->second.contains(range.start)) return;
    range.end = std::min(range.end, next->second.start);
  }
  if (range.size() == 0) return;
  searched.emplace(range.end, range);

  std::string bytes(range.size(), '\0');
  driver::copy(bytes.data(), reinterpret_cast<void*>(range.start), bytes.size(), stream_);
  for (auto& [offset, found] : pointers_in(bytes, *pointer.target, pointer.label, true)) {
    if (in_memory_.emplace(range.start + offset, found).second) all_.push_back(std::move(found));
  }
}

std::map<std::uint64_t, Pointer> PointerSearch::pointers_in(std::string_view bytes,
                                                            const Type& type,
                                                            const std::string& label,
                                                            bool is_indirect) {
  std::map<std::uint64_t, Pointer> found;
  const std::vector<Slot> slots = slots_of(type);
  for (std::uint64_t element = 0; element < bytes.size() && !slots.empty();
       element += stride_of(type)) {
    for (const Slot& slot : slots) {
      const std::uint64_t offset = element + slot.offset;
      if (offset + kWordBytes > bytes.size()) break;
      std::uint64_t address = 0;
      std::memcpy(&address, &bytes[offset], kWordBytes);
      // The driver takes a microsecond to refuse an address, so unlikely words are not asked about.
      const bool is_likely =
          address >> 32 != 0 && (!is_indirect || terabytes_.contains(address >> kTerabyteBits));
      if (slot.target != nullptr ? address == 0 : !is_likely) continue;

      const std::string name = label.size() < kMaxLabelLength ? label + slot.member : label;
      if (const auto allocation = allocation_for(address, name)) {
        const Type* target = slot.target != nullptr ? slot.target : &unknown_type();
        found[offset] = {address, *allocation, target, name, false, is_indirect};
      } else if (slot.target != nullptr) {
        notes_.insert(formatted("'{}' {} no allocation that the driver knows, and was not followed",
                                name, is_indirect ? "leads to a pointer into" : "points into"));
      }
      if (all_.size() + found.size() > kMaxPointers) {
        throw ArgumentError(formatted("'{}' leads to more than {} pointers", name, kMaxPointers));
      }
    }
  }
  return found;
}

std::optional<AddressRange> PointerSearch::range_at(std::uint64_t address) {
  for (const AddressRange& array : arrays_) {
    if (array.contains(address)) return array;
  }
  const auto known = allocations_.upper_bound(address);
  if (known != allocations_.end() && known->second.contains(address)) return known->second;
  const auto allocation = driver::allocation_at(address);
  if (allocation) allocations_.emplace(allocation->end, *allocation);
  return allocation;
}

std::optional<AddressRange> PointerSearch::allocation_for(std::uint64_t address,
                                                          std::string_view label) {
  auto range = range_at(address);
  // The end of one array may be the start of the next, and then only its name tells.
  if (!range || label.ends_with("end") || label.ends_with("last")) {
    const auto ended = range_at(address - 1);
    const auto is_in_it = [&](const Pointer& it) { return ended && ended->contains(it.address); };
    if (!range || (ended && ended->end == address && std::ranges::any_of(all_, is_in_it))) {
      range = ended;
    }
  }
  if (range) terabytes_.insert(address >> kTerabyteBits);
  return range;
}

}  // namespace cukiln::capturing
