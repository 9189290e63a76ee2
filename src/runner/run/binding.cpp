#include "runner/run/binding.hpp"

#include <cukiln/error.hpp>

#include "runner/job/words.hpp"
#include "runner/run/views.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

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

void set_pointer(Launch& launch, std::size_t position, const BufferArgument& pointer,
                 const Placement& placement) {
  const ArraySpec& array = placement.arrays[pointer.array];
  void* address = address_of(pointer, placement);
  try {
    if (array.holds_pointers && !pointer.as && pointer.offset < array.count) {
      const auto members = members_of(array, pointer.offset, placement.arrays);
      const Layout layout{members.size() * sizeof(void*), members};
      launch.set_param(position, Argument::pointer(address, layout));
    } else {
      launch.set_param(position, Argument::pointer(address, pointee_of(pointer, placement.arrays)));
    }
  } catch (const ArgumentError& error) {
    throw ArgumentError(formatted(
        "{} (buffer {} holds {})", with_remedy(error.what(), R"("as": "void")"),
        in_quotes(array.name), array.holds_pointers ? "pointers" : scalar_name(array.dtype)));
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
    try {
      launch.set_param(position, Argument::record(bytes.data(), {bytes.size(), *record.members}));
    } catch (const ArgumentError& error) {
      throw ArgumentError(with_remedy(error.what(), R"({"bytes": ...})"));
    }
  } else {
    launch.set_param(position, Argument::bytes(bytes.data(), bytes.size()));
  }
}

}  // namespace

std::vector<Member> members_of(const ArraySpec& table, std::size_t first,
                               const std::vector<ArraySpec>& arrays) {
  std::vector<Member> members;
  members.reserve(table.count - first);
  for (std::size_t n = 0; n < table.count - first; ++n) {
    members.push_back({n * sizeof(void*), Member::Kind::pointer});
  }
  for (const auto& relocation : table.relocations) {
    const std::size_t n = relocation.at / sizeof(void*);
    if (n < first) continue;
    members[n - first].scalar = pointee_of(std::get<BufferArgument>(relocation.target), arrays);
  }
  return members;
}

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
    set_pointer(launch, position, *pointer, placement);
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
