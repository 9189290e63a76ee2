#include "runner/run/binding.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/run/views.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::runner {
namespace {

static_assert(sizeof(CUtensorMap) == kTensorMapBytes);

void* address_of(const BufferArgument& pointer, const Placement& placement) {
  return static_cast<char*>(placement.addresses[pointer.array]) +
         pointer.offset * scalar_size(placement.arrays[pointer.array].dtype);
}

CUtensorMap encoded(const TensorMapArgument& map, const Placement& placement) {
  if (placement.images == nullptr) return {};
  return encode_tensor_map(map, placement.arrays[map.array], placement.addresses[map.array]);
}

// `256.0` suits an integer parameter, and `1e10` a float that would not hold the integer exactly.
// An untyped PTX parameter, as `.b32`, could mean either, so there the spelling stands.
void set_number(Launch& launch, std::size_t position, const ParamInfo& param,
                const Number& number) {
  const auto set = [&](auto value) { launch.set_param(position, value); };
  try {
    std::visit(set, number);
  } catch (const ArgumentError&) {
    const auto whole = as_whole(number);
    if (!whole || param.type.starts_with(".b")) throw;
    std::visit(set, *whole);
  }
}

// The library sees only the address of an array of pointers, so what is in it is checked here.
void check_pointer_array(const ArraySpec& table, const ParamInfo& param,
                         const std::vector<ArraySpec>& arrays) {
  const std::string type = replaced(replaced(param.type, "const", ""), "__restrict__", "");
  const auto stars = std::count(type.begin(), type.end(), '*');
  const Scalar wanted = scalar_of_type(trimmed(replaced(type, "*", "")));
  if (wanted == Scalar::other) return;
  if (stars == 1 && wanted != Scalar::uint64) {
    throw ArgumentError(formatted("the parameter is '{}', but {} is an array of pointers",
                                  param.type, in_quotes(table.name)));
  }
  if (stars != 2) return;
  for (const auto& relocation : table.relocations) {
    const Scalar got = pointee_of(std::get<BufferArgument>(relocation.target), arrays);
    if (got == wanted || got == Scalar::other) continue;
    throw ArgumentError(formatted("the parameter is '{}', but {}[{}] points at the {} of buffer {}",
                                  param.type, table.name, relocation.at / sizeof(void*),
                                  scalar_name(got), in_quotes(arrays[relocation.array()].name)));
  }
}

void set_pointer(Launch& launch, std::size_t position, const ParamInfo& param,
                 const BufferArgument& pointer, const Placement& placement) {
  const ArraySpec& array = placement.arrays[pointer.array];
  if (array.holds_pointers && !pointer.as) check_pointer_array(array, param, placement.arrays);
  try {
    launch.set_param(position, Argument::pointer(address_of(pointer, placement),
                                                 pointee_of(pointer, placement.arrays)));
  } catch (const ArgumentError& error) {
    throw ArgumentError(formatted("{} (buffer {} holds {})", error.what(), in_quotes(array.name),
                                  scalar_name(array.dtype)));
  }
}

void set_struct(Launch& launch, std::size_t position, const StructArgument& record,
                const Placement& placement) {
  std::string bytes = record.bytes;
  for (const auto& relocation : record.relocations) {
    const std::string part = bytes_of(relocation, placement);
    bytes.replace(relocation.at, part.size(), part);
  }
  if (record.members) {
    launch.set_param(position, Argument::record(bytes.data(), {bytes.size(), *record.members}));
  } else {
    launch.set_param(position, Argument::bytes(bytes.data(), bytes.size()));
  }
}

}  // namespace

std::string bytes_of(const Relocation& relocation, const Placement& placement) {
  const auto as_bytes = [](const auto& value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  if (const auto* pointer = std::get_if<BufferArgument>(&relocation.target))
    return as_bytes(reinterpret_cast<std::uintptr_t>(address_of(*pointer, placement)));
  return as_bytes(encoded(std::get<TensorMapArgument>(relocation.target), placement));
}

void set_argument(Launch& launch, std::size_t position, const ParamInfo& param,
                  const ArgumentSpec& argument, const Placement& placement) {
  if (const auto* number = std::get_if<Number>(&argument)) {
    set_number(launch, position, param, *number);
  } else if (const auto* pointer = std::get_if<BufferArgument>(&argument)) {
    set_pointer(launch, position, param, *pointer, placement);
  } else if (const auto* record = std::get_if<StructArgument>(&argument)) {
    set_struct(launch, position, *record, placement);
  } else if (const auto* image = std::get_if<ImageArgument>(&argument)) {
    if (param.size != sizeof(CUtexObject) || param.type.ends_with('*') || param.type == "double") {
      throw ArgumentError(formatted("the parameter is '{}', but got a {} object", param.type,
                                    image->is_surface ? "surface" : "texture"));
    }
    launch.set_param(position, placement.images != nullptr ? placement.images->handle(*image) : 0);
  } else if (const auto* map = std::get_if<TensorMapArgument>(&argument)) {
    // As bytes, since a kernel may declare its own type for the 128 of them.
    const CUtensorMap bytes = encoded(*map, placement);
    launch.set_param(position, Argument::bytes(&bytes, sizeof bytes));
  } else {
    launch.set_param(position, nullptr);
  }
}

}  // namespace cukiln::runner
