// A launch's arguments and variables, copied to the host.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "driver/api.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/reach/known_arrays.hpp"
#include "runtime/shared_variable.hpp"

namespace cukiln::reach {

/// An address in a known array or in an allocation, or just past its end.
struct Pointer {
  std::uint64_t address = 0;
  /// The known array's range, or else the allocation's.
  AddressRange bounds;
  /// Null if it is in no known array.
  const KnownArray* array = nullptr;
  /// Part of a `Value`'s type, or an unchecked type. Never null.
  const compile::Type* target = nullptr;
  /// Where it was found, as in `rows.out`.
  std::string label;
  bool is_const = false;
  /// It was found in device memory, and not in an argument or a variable.
  bool is_indirect = false;
};

/// Some bytes, with the pointers in them by their offsets.
struct Bytes {
  std::string before;
  /// Unset for an argument, and if the launch left them as they were.
  std::optional<std::string> after;
  std::map<std::uint64_t, Pointer> pointers;
};

/// An argument or a variable.
struct Value {
  std::string name;
  compile::Type type;
  bool points_at_const = false;
  Bytes bytes{};
  /// Its position, if it is an argument.
  std::optional<std::size_t> argument{};
};

/// A parameter with no name is called `arg0`, `arg1` and so on.
std::vector<Value> argument_values(const detail::KernelState& kernel, void** params);

/// The variables that the kernel can touch.
std::vector<std::pair<const compile::Variable*, detail::VariableRole>> variables_of(
    const detail::KernelState& kernel);

/// It waits for the stream. Nothing if the assembler found the variable unused.
std::optional<Value> variable_value(const detail::KernelState& kernel,
                                    const compile::Variable& variable, CUstream stream);
std::string read_variable(const detail::KernelState& kernel, const std::string& name,
                          CUstream stream);
/// It waits for the stream.
std::string read_memory(const AddressRange& range, CUstream stream);

}  // namespace cukiln::reach
