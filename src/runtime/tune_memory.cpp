#include "runtime/tune_memory.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/addresses.hpp"
#include "driver/allocation.hpp"
#include "driver/memory.hpp"
#include "runtime/tune_compare.hpp"
#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::detail {

void TunedMemory::save_reached_by(const Launch& launch) {
  std::vector<GivenPointer> pointers = pointers_given_to(launch);
  for (const GivenPointer& pointer : pointers) {
    if (pointer.is_declared && !pointer.is_const && pointer.name.find('.') == std::string::npos &&
        driver::is_pageable_host_memory(pointer.address)) {
      throw ArgumentError(formatted(
          "'{}' points at host memory, which tuning in place can't restore", pointer.name));
    }
  }
  while (!pointers.empty()) {
    const GivenPointer pointer = std::move(pointers.back());
    pointers.pop_back();
    save(pointer, pointers);
  }
}

void TunedMemory::save(const GivenPointer& pointer, std::vector<GivenPointer>& to_follow) {
  const auto allocation = driver::allocation_at(pointer.address);
  if ((allocation || pointer.is_declared) && std::ranges::count(names_, pointer.name) == 0)
    names_.push_back(pointer.name);
  if (!allocation) return;
  if (!allocations_.contains(allocation->start)) {
    std::string bytes(allocation->size(), '\0');
    driver::copy(bytes.data(), reinterpret_cast<void*>(allocation->start), bytes.size(), stream_);
    allocations_.emplace(allocation->start, Saved{std::move(bytes)});
  }
  Saved& saved = allocations_.at(allocation->start);
  const std::size_t offset = pointer.address - allocation->start;
  const auto [first, last] = saved.pointers.equal_range(offset);
  if (std::any_of(first, last, [&](const auto& one) { return one.second.name == pointer.name; }))
    return;
  const bool was_followed =
      std::any_of(first, last, [](const auto& one) { return one.second.element.size > 0; });
  const std::size_t end = last == saved.pointers.end() ? saved.initial.size() : last->first;
  saved.pointers.emplace(offset, pointer);
  if (was_followed) return;
  const std::string_view data = std::string_view(saved.initial).substr(offset, end - offset);
  for (GivenPointer& inside : pointers_inside(pointer, data)) {
    // Along a linked list, the names would grow without end.
    if (std::ranges::count(pointer.name, '.') >= 3) inside.name = pointer.name;
    to_follow.push_back(std::move(inside));
  }
}

void TunedMemory::check_exemptions() const {
  for (const std::string& name : may_differ_) {
    if (std::ranges::count(names_, name) > 0) continue;
    throw ArgumentError(formatted("may_differ: the launch has no pointer '{}'{}", name,
                                  tuning::suggestion(name, names_)));
  }
}

std::vector<TunedMemory::Region> TunedMemory::regions_of(const Saved& saved) const {
  std::vector<Region> regions;
  for (const auto& [offset, pointer] : saved.pointers) {
    if (regions.empty()) {
      // A kernel may index backwards from its pointer, as into a halo.
      const std::size_t start = offset % std::max<std::size_t>(pointer.element.size, 1);
      regions.push_back({&pointer, start, 0, false, true});
    } else if (regions.back().pointer->address != pointer.address) {
      regions.back().size = offset - regions.back().offset;
      regions.push_back({&pointer, offset, 0, false, true});
    }
    Region& region = regions.back();
    region.size = saved.initial.size() - region.offset;
    if (region.pointer->element.size == 0) region.pointer = &pointer;
    if (std::ranges::count(may_differ_, pointer.name) > 0) region.is_exempt = true;
    if (!pointer.is_const) region.is_const = false;
  }
  return regions;
}

std::string_view TunedMemory::contents_now(std::uint64_t start, Saved& saved) {
  if (downloaded_.size() < saved.initial.size()) downloaded_.resize(saved.initial.size());
  driver::copy(downloaded_.data(), reinterpret_cast<void*>(start), saved.initial.size(), stream_);
  const std::string_view now(downloaded_.data(), saved.initial.size());
  saved.is_changed = now != saved.initial;
  return now;
}

bool TunedMemory::keep_as_expected() {
  bool has_output = false;
  bool has_changed_output = false;
  for (auto& [start, saved] : allocations_) {
    const std::string_view now = contents_now(start, saved);
    if (saved.is_changed) saved.expected = now;
    for (const Region& region : regions_of(saved)) {
      if (region.is_exempt) continue;
      if (!region.is_const) has_output = true;
      if (saved.initial.compare(region.offset, region.size, now, region.offset, region.size) != 0)
        has_changed_output = true;
    }
  }
  // Whoever exempts every output has chosen to verify nothing.
  return has_changed_output || (!has_output && !may_differ_.empty());
}

std::optional<std::string> TunedMemory::find_difference() {
  std::optional<std::string> difference;
  for (auto& [start, saved] : allocations_) {
    const std::string_view now = contents_now(start, saved);
    const std::string_view expected = saved.expected.empty() ? saved.initial : saved.expected;
    for (const Region& region : regions_of(saved)) {
      if (difference || region.is_exempt) continue;
      const GivenPointer& pointer = *region.pointer;
      const auto at = find_mismatch(now.substr(region.offset, region.size),
                                    expected.substr(region.offset, region.size), pointer.element);
      if (!at) continue;
      const auto distance =
          static_cast<std::int64_t>(start + region.offset + *at - pointer.address);
      difference = formatted(
          "{}[{}] is not as the default configuration leaves it. If that is right, name '{}' in "
          "may_differ",
          pointer.name,
          distance / std::max<std::int64_t>(static_cast<std::int64_t>(pointer.element.size), 1),
          pointer.name);
    }
  }
  return difference;
}

void TunedMemory::queue_restore() {
  for (auto& [start, saved] : allocations_) {
    if (!saved.is_changed) continue;
    if (saved.device_copy.size() == 0) {
      Buffer<char> copy(saved.initial.size());
      copy.upload(saved.initial, stream_);
      saved.device_copy = std::move(copy);
    }
    driver::queue_copy(reinterpret_cast<void*>(start), saved.device_copy.data(),
                       saved.initial.size(), stream_);
  }
}

void TunedMemory::put_back() {
  for (auto& [start, saved] : allocations_) {
    contents_now(start, saved);
    if (!std::exchange(saved.is_changed, false)) continue;
    driver::copy(reinterpret_cast<void*>(start), saved.initial.data(), saved.initial.size(),
                 stream_);
  }
}

}  // namespace cukiln::detail
