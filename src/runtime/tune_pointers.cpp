#include "runtime/tune_pointers.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>

#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

using compile::Type;

std::uint64_t address_at(std::string_view bytes, std::size_t offset) {
  std::uint64_t address = 0;
  std::memcpy(&address, bytes.data() + offset, sizeof address);
  return address;
}

bool declares_pointer(const Type& type) {
  return type.kind == Type::Kind::pointer || std::ranges::any_of(type.parts, declares_pointer);
}

void add_declared_pointers(const std::string& name, const Type& type, std::string_view bytes,
                           std::vector<GivenPointer>& found) {
  if (type.kind == Type::Kind::pointer) {
    if (bytes.size() < sizeof(std::uint64_t)) return;
    found.push_back({name, address_at(bytes, 0), type.parts.empty() ? Type() : type.parts[0]});
    return;
  }
  for (const Type& part : type.parts) {
    if (!declares_pointer(part)) continue;
    for (std::uint64_t n = 0; n < part.count && part.offset + n * part.size < bytes.size(); ++n) {
      add_declared_pointers(formatted("{}.{}", name, part.member), part,
                            bytes.substr(part.offset + n * part.size), found);
    }
  }
}

// An address may also be kept in an integer, or in a class whose members can't be seen.
void add_pointers_of_value(const std::string& name, const Type& type, std::string_view bytes,
                           std::vector<GivenPointer>& found) {
  const auto declared = pointers_inside({name, 0, type}, bytes);
  found.insert(found.end(), declared.begin(), declared.end());
  if (type.kind == Type::Kind::number && is_floating(type.scalar)) return;
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= bytes.size();
       at += sizeof(std::uint64_t)) {
    const std::uint64_t word = address_at(bytes, at);
    if (std::ranges::count(declared, word, &GivenPointer::address) == 0)
      found.push_back({name, word, {}, false});
  }
}

void add_pointers_of_variables(const Launch& launch, std::vector<GivenPointer>& found) {
  const KernelState& kernel = Access::state(launch);
  ModuleState& module = kernel.module();
  if (!module.artifact().has_state) return;
  VariableRoles roles(module.artifact(), {});
  for (const auto& [variable, role] : roles.of_kernel(kernel.entry())) {
    if (role != VariableRole::reads) {
      throw ArgumentError(formatted(
          "{} may write the variable '{}', which tuning in place can't restore; pass it a buffer "
          "instead, or tune it as a job",
          kernel.name(), variable->name));
    }
    std::string bytes(variable->size, '\0');
    try {
      module.read(variable->name, std::as_writable_bytes(std::span(bytes)),
                  Access::config(launch).stream);
    } catch (const DriverError& error) {
      if (error.code() != CUDA_ERROR_NOT_FOUND) throw;  // else the assembler found it unused
    }
    add_pointers_of_value(variable->name,
                          variable->layout.value_or(compile::type_named(variable->type)), bytes,
                          found);
  }
}

}  // namespace

std::vector<GivenPointer> pointers_given_to(const Launch& launch) {
  const auto params = Access::state(launch).params();
  std::vector<void*> values(params.size());
  Access::locate_values(launch, values.data());
  std::vector<GivenPointer> found;
  for (std::size_t at = 0; at < params.size(); ++at) {
    const compile::Param& param = params[at];
    add_pointers_of_value(param.name.empty() ? std::to_string(at) : param.name,
                          declared_type_of(param),
                          {static_cast<const char*>(values[at]), param.size}, found);
    if (param.kind == compile::Param::Kind::pointer)
      found.back().is_const = param.type.starts_with("const ");
  }
  add_pointers_of_variables(launch, found);
  return found;
}

std::vector<GivenPointer> pointers_inside(const GivenPointer& array, std::string_view bytes) {
  std::vector<GivenPointer> found;
  const std::size_t size = array.element.size;
  if (size == 0 || !declares_pointer(array.element)) return found;
  for (std::size_t at = 0; at + size <= bytes.size(); at += size) {
    add_declared_pointers(array.name, array.element, bytes.substr(at, size), found);
  }
  return found;
}

}  // namespace cukiln::detail
