#include "runtime/tune_memory.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/addresses.hpp"
#include "driver/device.hpp"
#include "runtime/access.hpp"
#include "runtime/reach/pointer_search.hpp"
#include "runtime/tune_compare.hpp"
#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::detail {
namespace {

std::vector<reach::Value> values_given_to(const Launch& launch) {
  const KernelState& kernel = Access::state(launch);
  std::vector<void*> params(kernel.params().size());
  Access::locate_values(launch, params.data());
  std::vector<reach::Value> values = reach::argument_values(kernel, params.data());
  for (const auto& [variable, role] : reach::variables_of(kernel)) {
    if (role != VariableRole::reads) {
      throw ArgumentError(formatted(
          "{} may write the variable '{}', which tuning in place can't restore; pass it a buffer "
          "instead, or tune it as a job",
          kernel.name(), variable->name));
    }
    if (auto value = reach::variable_value(kernel, *variable, Access::config(launch).stream))
      values.push_back(std::move(*value));
  }
  return values;
}

// Whether a member points at `const` is not known, so only one that the GPU can't follow is safe.
void refuse_host_memory(const std::vector<reach::StrayPointer>& strays) {
  for (const reach::StrayPointer& stray : strays) {
    if (stray.is_const || !driver::is_pageable_host_memory(stray.address)) continue;
    const bool is_member = stray.is_indirect || contains(stray.label, ".");
    if (is_member && !driver::describe(driver::current_device()).reads_pageable_memory) continue;
    throw ArgumentError(
        formatted("'{}' points at host memory, which tuning in place can't restore", stray.label));
  }
}

// The array's dtype stands in where the parameter does not say what numbers it points at.
compile::Type compared_type_of(const reach::Pointer& pointer) {
  using compile::Type;
  const Type& target = *pointer.target;
  const bool is_silent = target.kind == Type::Kind::unchecked ||
                         target.kind == Type::Kind::opaque ||
                         (target.has_members() && target.parts.size() == 1 &&
                          target.parts[0].leeway == Type::Leeway::storage);
  const bool has_dtype = pointer.array != nullptr && pointer.array->dtype != Scalar::other;
  return is_silent && has_dtype ? compile::number_type(pointer.array->dtype) : target;
}

}  // namespace

void TunedMemory::save_reached_by(const Launch& launch) {
  const reach::KnownArrays arrays(Access::config(launch).arrays);
  std::vector<reach::Value> values = values_given_to(launch);
  std::vector<reach::Value*> searched;
  searched.reserve(values.size());
  for (reach::Value& value : values) searched.push_back(&value);
  auto found = reach::find_pointers(searched, arrays, {.takes_every_address = true}, stream_);
  refuse_host_memory(found.strays);
  names_.merge(found.labels);

  for (const reach::Pointer& pointer : found.all) {
    saved_.add(pointer.bounds);
    Target& target = targets_[{pointer.bounds.start, pointer.bounds.end}][pointer.address];
    if (target.element.size == 0) {
      target.name = pointer.label;
      target.element = compared_type_of(pointer);
    }
    if (std::ranges::count(may_differ_, pointer.label) > 0) target.is_exempt = true;
    if (!pointer.is_const) target.is_const = false;
  }
}

void TunedMemory::check_exemptions() const {
  for (const std::string& name : may_differ_) {
    if (names_.contains(name)) continue;
    const std::vector<std::string> known(names_.begin(), names_.end());
    throw ArgumentError(formatted("may_differ: the launch has no pointer '{}'{}", name,
                                  tuning::suggestion(name, known)));
  }
}

std::vector<TunedMemory::Region> TunedMemory::regions_in(const driver::AddressRange& range) const {
  std::vector<decltype(targets_)::const_iterator> groups;
  for (auto it = targets_.lower_bound({range.start, 0});
       it != targets_.end() && it->first.first < range.end; ++it) {
    groups.push_back(it);
  }
  std::ranges::stable_sort(groups, {}, [](auto it) { return it->first.second - it->first.first; });
  std::vector<Region> regions;
  for (const auto group : groups) {
    const auto [start, end] = group->first;
    for (const auto& [address, target] : group->second) {
      if (address == group->second.begin()->first) {
        // A kernel may index backwards from its pointer, as into a halo.
        const auto phase = (address - start) % std::max<std::uint64_t>(target.element.size, 1);
        regions.push_back({&target, address, {start + phase, end}});
      } else {
        regions.back().range.end = address;
        regions.push_back({&target, address, {address, end}});
      }
    }
  }
  return regions;
}

// Here and below, a region that has been judged is given the bytes that it was compared with, so
// that a larger one around it does not judge them again.
bool TunedMemory::keep_as_expected() {
  bool has_output = false;
  bool has_changed_output = false;
  saved_.inspect([&](SavedRanges::Saved& saved, std::span<char> now) {
    if (saved.is_changed) saved.expected.assign(now.data(), now.size());
    for (const Region& region : regions_in(saved.range)) {
      const std::size_t offset = region.range.start - saved.range.start;
      const auto initial = std::string_view(saved.initial).substr(offset, region.range.size());
      if (!region.target->is_exempt) {
        if (!region.target->is_const) has_output = true;
        if (initial != std::string_view(now.data() + offset, initial.size()))
          has_changed_output = true;
      }
      initial.copy(now.data() + offset, initial.size());
    }
  });
  // Whoever exempts every output has chosen to verify nothing.
  return has_changed_output || (!has_output && !may_differ_.empty());
}

std::optional<std::string> TunedMemory::find_difference() {
  std::optional<std::string> difference;
  saved_.inspect([&](const SavedRanges::Saved& saved, std::span<char> now) {
    const std::string_view all = saved.expected.empty() ? saved.initial : saved.expected;
    if (difference || all == std::string_view(now.data(), now.size())) return;
    for (const Region& region : regions_in(saved.range)) {
      const Target& target = *region.target;
      const std::size_t offset = region.range.start - saved.range.start;
      const std::string_view expected = all.substr(offset, region.range.size());
      const std::string_view got(now.data() + offset, expected.size());
      if (const auto at =
              target.is_exempt ? std::nullopt : find_mismatch(got, expected, target.element)) {
        const auto distance = static_cast<std::int64_t>(region.range.start + *at - region.pointer);
        difference = formatted(
            "{0}[{1}] is not as the default configuration leaves it. If that is right, name '{0}' "
            "in may_differ",
            target.name,
            distance / std::max<std::int64_t>(static_cast<std::int64_t>(target.element.size), 1));
        return;
      }
      expected.copy(now.data() + offset, expected.size());
    }
  });
  return difference;
}

}  // namespace cukiln::detail
