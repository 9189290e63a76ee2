#include "runtime/capture/reading.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <utility>

#include "driver/memory.hpp"
#include "runtime/capture/regions.hpp"
#include "runtime/module_state.hpp"
#include "runtime/reach/pointer_search.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using compile::Param;
using detail::KernelState;

// Each takes a line of the job, which may have 16 MiB.
constexpr std::size_t kMaxPointers = 100000;

std::vector<Value> read_variables(KernelState& kernel, CUstream stream, Notes& notes) {
  const compile::Artifact& artifact = kernel.module().artifact();
  std::vector<Value> values;
  for (const auto& use : reach::variables_of(kernel)) {
    const compile::Variable& variable = *use.first;
    if (contains(variable.type, "(*") ||
        std::ranges::count(artifact.variables, variable.name, &compile::Variable::name) > 1) {
      notes.insert(formatted("the variable '{}' keeps the value from its source", variable.name));
    } else if (auto value = reach::variable_value(kernel, variable, stream)) {
      values.push_back(std::move(*value));
    }
  }
  return values;
}

void add_lengths(const compile::Type& type, std::string_view bytes,
                 std::vector<std::uint64_t>& lengths) {
  if (type.size > bytes.size()) return;
  if (type.kind == compile::Type::Kind::number && !is_floating(type.scalar)) {
    std::memcpy(&lengths.emplace_back(), bytes.data(), type.size);
  } else if (type.has_members()) {
    for (const auto& part : type.parts) add_lengths(part, bytes.substr(part.offset), lengths);
  }
}

// The number of threads, and each integer among the arguments.
std::vector<std::uint64_t> likely_lengths(const Contents& contents) {
  const auto blocks = static_cast<std::uint64_t>(detail::volume(contents.config.grid));
  std::vector lengths{blocks * static_cast<std::uint64_t>(detail::volume(contents.config.block))};
  for (const Value& it : contents.arguments) add_lengths(it.type, it.bytes.before, lengths);
  return lengths;
}

void note_handles(KernelState& kernel, Notes& notes) {
  const std::string ptx = kernel.module().ptx();
  const auto uses = [&](const char* instruction) { return contains(ptx, instruction); };
  if (uses("\ttex.") || uses("\ttld4.") || uses("\tsuld.") || uses("\tsust.")) {
    notes.insert("texture and surface objects were not followed; describe any in the job");
  }
  if (uses(".bulk.tensor.")) {
    notes.insert("tensor maps were copied as bytes; describe any in the job");
  }
}

reach::FoundPointers pointers_of(KernelState& kernel, Contents& contents, std::uint64_t max_bytes) {
  std::vector<Value*> values;
  values.reserve(contents.arguments.size() + contents.variables.size());
  for (std::size_t at = 0; at < contents.arguments.size(); ++at) {
    const Param& param = kernel.params()[at];
    Value& value = contents.arguments[at];
    if (param.kind != Param::Kind::number && param.kind != Param::Kind::integer) {
      values.push_back(&value);
    } else if (param.scalar == Scalar::uint64 || param.scalar == Scalar::int64) {
      std::uint64_t number = 0;
      std::memcpy(&number, value.bytes.before.data(), sizeof number);
      if (number >> 32 == 0 || !driver::allocation_at(number)) continue;
      contents.notes.insert(formatted(
          "the integer '{}' holds an address, and was not followed; declare it as a pointer",
          value.name));
    }
  }
  for (Value& variable : contents.variables) values.push_back(&variable);
  auto found = reach::find_pointers(values, *contents.arrays, {max_bytes, kMaxPointers},
                                    contents.config.stream);
  for (const reach::StrayPointer& stray : found.strays) {
    contents.notes.insert(
        formatted("'{}' {} no allocation that the driver knows, and was not followed", stray.label,
                  stray.is_indirect ? "leads to a pointer into" : "points into"));
  }
  return found;
}

// What comes before a known array is not the launch's, and reads as zeros.
std::string bytes_now(const Region& region, CUstream stream) {
  const std::uint64_t start = std::max(region.range.start, region.bounds.start);
  std::string bytes(region.range.size(), '\0');
  driver::copy(bytes.data() + (start - region.range.start), reinterpret_cast<void*>(start),
               region.range.end - start, stream);
  return bytes;
}

void read_region(Region& region, const reach::FoundPointers& found, Contents& contents) {
  const AddressRange& range = region.range;
  const CUstream stream = contents.config.stream;
  region.bytes.before = bytes_now(region, stream);
  for (auto it = found.in_memory.lower_bound(std::max(range.start, region.bounds.start));
       it != found.in_memory.end() && it->first + sizeof(void*) <= range.end; ++it) {
    region.bytes.pointers.emplace(it->first - range.start, it->second);
  }
  if (range.size() >= region.bounds.size()) return;
  AddressRange gap{range.end, std::min(region.bounds.end, range.end + range.size() / 4)};
  for (const Region& other : contents.regions) {
    if (other.range.start >= range.end) gap.end = std::min(gap.end, other.range.start);
  }
  region.following = reach::read_memory(gap, stream);
  contents.notes.insert(formatted(
      "only {} around '{}' were copied of an allocation of {}; if the kernel reads more, raise "
      "CUKILN_CAPTURE_SIZE",
      readable_size(range.size()), region.entries.front().label,
      readable_size(region.bounds.size())));
}

// A known array is a buffer of its own, so in a replay the copy of it in its allocation's buffer
// does not change. `before` and `after` are bytes of that allocation from `start` on.
void undo_known_arrays(const Region& allocation, std::uint64_t start, std::string_view before,
                       std::string& after, Contents& contents) {
  for (const Region& known : contents.regions) {
    const AddressRange both{std::max(start, known.bounds.start),
                            std::min(start + before.size(), known.bounds.end)};
    if (known.array == nullptr || both.start >= both.end) continue;
    const std::string_view old = before.substr(both.start - start, both.size());
    if (after.compare(both.start - start, both.size(), old) == 0) continue;
    after.replace(both.start - start, both.size(), old);
    contents.notes.insert(formatted(
        "the array '{}' lies in the allocation of '{}', but is a buffer of its own; if the kernel "
        "reaches it through both, name an array that holds both",
        known.entries.front().label, allocation.entries.front().label));
  }
}

void keep_if_changed(Bytes& bytes, std::string after) {
  if (after != bytes.before) bytes.after = std::move(after);
}

}  // namespace

Contents read_inputs(KernelState& kernel, const LaunchConfig& config, void** params,
                     std::uint64_t max_bytes) {
  Contents contents;
  contents.config = config;
  contents.arrays = std::make_unique<reach::KnownArrays>(config.arrays);
  driver::wait_for(config.stream);
  contents.arguments = reach::argument_values(kernel, params);
  contents.variables = read_variables(kernel, config.stream, contents.notes);
  note_handles(kernel, contents.notes);

  const reach::FoundPointers found = pointers_of(kernel, contents, max_bytes);
  contents.regions = choose_regions(found.all, likely_lengths(contents), max_bytes);
  for (Region& region : contents.regions) read_region(region, found, contents);
  return contents;
}

void read_results(KernelState& kernel, Contents& contents) {
  const CUstream stream = contents.config.stream;
  try {
    driver::wait_for(stream);
  } catch (const DriverError& error) {
    contents.notes.insert(formatted("nothing is expected, as the kernel failed: {}", error.what()));
    return;
  }
  for (Region& region : contents.regions) {
    const AddressRange& range = region.range;
    std::string after = bytes_now(region, stream);
    auto following = reach::read_memory({range.end, range.end + region.following.size()}, stream);
    if (region.array == nullptr) {
      undo_known_arrays(region, range.start, region.bytes.before, after, contents);
      undo_known_arrays(region, range.end, region.following, following, contents);
    }
    if (following != region.following) {
      throw ArgumentError(formatted(
          "it writes past the {} that fit of the {} around '{}'; raise CUKILN_CAPTURE_SIZE",
          readable_size(range.size()), readable_size(region.bounds.size()),
          region.entries.front().label));
    }
    keep_if_changed(region.bytes, std::move(after));
  }
  for (Value& variable : contents.variables) {
    keep_if_changed(variable.bytes, reach::read_variable(kernel, variable.name, stream));
  }
  contents.has_results = true;
}

}  // namespace cukiln::capturing
