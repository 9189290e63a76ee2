#include "runtime/capture/reading.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <span>
#include <utility>

#include "driver/memory.hpp"
#include "runtime/capture/pointer_search.hpp"
#include "runtime/capture/regions.hpp"
#include "runtime/module_state.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using compile::Param;
using detail::KernelState;

std::string read_memory(std::uint64_t start, std::uint64_t size, CUstream stream) {
  std::string bytes(size, '\0');
  driver::copy(bytes.data(), reinterpret_cast<void*>(start), size, stream);
  return bytes;
}

std::string read_variable(KernelState& kernel, const std::string& name, CUstream stream) {
  std::string bytes(kernel.module().variable(name).size, '\0');
  kernel.module().read(name, std::as_writable_bytes(std::span(bytes)), stream);
  return bytes;
}

std::vector<Value> read_variables(KernelState& kernel, CUstream stream, Notes& notes) {
  const compile::Artifact& artifact = kernel.module().artifact();
  std::vector<Value> values;
  if (!artifact.has_state) return values;
  for (const auto& use : detail::VariableRoles(artifact, {}).of_kernel(kernel.entry())) {
    const compile::Variable& variable = *use.first;
    if (contains(variable.type, "(*") ||
        std::ranges::count(artifact.variables, variable.name, &compile::Variable::name) > 1) {
      notes.insert(formatted("the variable '{}' keeps the value from its source", variable.name));
      continue;
    }
    try {
      Value value{variable.name, variable.layout.value_or(compile::type_named(variable.type))};
      value.bytes.before = read_variable(kernel, variable.name, stream);
      values.push_back(std::move(value));
    } catch (const DriverError& error) {
      if (error.code() != CUDA_ERROR_NOT_FOUND) throw;  // else the assembler found it unused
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

void search_arguments(KernelState& kernel, PointerSearch& search, Contents& contents) {
  for (std::size_t at = 0; at < contents.arguments.size(); ++at) {
    const Param& param = kernel.params()[at];
    Value& value = contents.arguments[at];
    if (param.kind != Param::Kind::number && param.kind != Param::Kind::integer) {
      const bool is_const =
          param.type.starts_with("const ") && std::ranges::count(param.type, '*') == 1;
      search.search_value(value, is_const);
    } else if (param.scalar == Scalar::uint64) {
      std::uint64_t number = 0;
      std::memcpy(&number, value.bytes.before.data(), sizeof number);
      if (number >> 32 == 0 || !driver::allocation_at(number)) continue;
      contents.notes.insert(formatted(
          "the integer '{}' holds an address, and was not followed; declare it as a pointer",
          value.name));
    }
  }
}

void read_region(Region& region, const PointerSearch& search, std::uint64_t following_bytes,
                 Contents& contents) {
  const AddressRange& range = region.range;
  const CUstream stream = contents.config.stream;
  region.bytes.before = read_memory(range.start, range.size(), stream);
  for (auto it = search.in_memory().lower_bound(range.start);
       it != search.in_memory().end() && it->first + sizeof(void*) <= range.end; ++it) {
    region.bytes.pointers.emplace(it->first - range.start, it->second);
  }
  if (range.size() == region.allocation.size()) return;
  region.following = read_memory(range.end, following_bytes, stream);
  contents.notes.insert(formatted(
      "only {} around '{}' were copied of an allocation of {}; if the kernel reads more, raise "
      "CUKILN_CAPTURE_SIZE",
      readable_size(range.size()), region.entries.front().label,
      readable_size(region.allocation.size())));
}

void keep_if_changed(Bytes& bytes, std::string after) {
  if (after != bytes.before) bytes.after = std::move(after);
}

}  // namespace

Contents read_inputs(KernelState& kernel, const LaunchConfig& config, void** params,
                     const std::vector<AddressRange>& arrays, std::uint64_t max_bytes) {
  Contents contents;
  contents.config = config;
  driver::wait_for(config.stream);
  contents.arguments.reserve(kernel.params().size());
  for (const Param& param : kernel.params()) {
    const std::size_t at = contents.arguments.size();
    Value value{param.name.empty() ? formatted("arg{}", at) : param.name,
                compile::declared_type_of(param)};
    value.bytes.before.assign(static_cast<const char*>(params[at]), param.size);
    contents.arguments.push_back(std::move(value));
  }
  contents.variables = read_variables(kernel, config.stream, contents.notes);
  note_handles(kernel, contents.notes);

  PointerSearch search(arrays, max_bytes, config.stream, contents.notes);
  search_arguments(kernel, search, contents);
  for (Value& variable : contents.variables) search.search_value(variable, false);
  search.search_memory();

  auto& regions = contents.regions;
  regions = choose_regions(search.all(), likely_lengths(contents), max_bytes);
  for (Region& region : regions) {
    std::uint64_t gap_end =
        std::min(region.allocation.end, region.range.end + region.range.size() / 4);
    for (const Region& other : regions) {
      if (other.range.start >= region.range.end) gap_end = std::min(gap_end, other.range.start);
    }
    read_region(region, search, gap_end - region.range.end, contents);
  }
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
    if (read_memory(region.range.end, region.following.size(), stream) != region.following) {
      throw ArgumentError(formatted(
          "it writes past the {} that fit of the {} around '{}'; raise CUKILN_CAPTURE_SIZE",
          readable_size(region.range.size()), readable_size(region.allocation.size()),
          region.entries.front().label));
    }
    keep_if_changed(region.bytes, read_memory(region.range.start, region.range.size(), stream));
  }
  for (Value& variable : contents.variables) {
    keep_if_changed(variable.bytes, read_variable(kernel, variable.name, stream));
  }
  contents.has_results = true;
}

}  // namespace cukiln::capturing
