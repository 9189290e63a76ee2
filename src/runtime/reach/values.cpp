#include "runtime/reach/values.hpp"

#include <cukiln/error.hpp>
#include <span>

#include "driver/memory.hpp"
#include "runtime/module_state.hpp"
#include "support/text.hpp"

namespace cukiln::reach {

std::vector<Value> argument_values(const detail::KernelState& kernel, void** params) {
  std::vector<Value> values;
  values.reserve(kernel.params().size());
  for (const compile::Param& param : kernel.params()) {
    const std::size_t at = values.size();
    values.push_back({param.name.empty() ? formatted("arg{}", at) : param.name,
                      compile::declared_type_of(param), param.points_at_const()});
    values.back().argument = at;
    values.back().bytes.before.assign(static_cast<const char*>(params[at]), param.size);
  }
  return values;
}

std::vector<std::pair<const compile::Variable*, detail::VariableRole>> variables_of(
    const detail::KernelState& kernel) {
  const compile::Artifact& artifact = kernel.module().artifact();
  if (!artifact.has_state) return {};
  return detail::VariableRoles(artifact, {}).of_kernel(kernel.entry());
}

std::optional<Value> variable_value(const detail::KernelState& kernel,
                                    const compile::Variable& variable, CUstream stream) {
  Value value{variable.name, compile::declared_type_of(variable)};
  try {
    value.bytes.before = read_variable(kernel, variable.name, stream);
  } catch (const DriverError& error) {
    if (error.code() == CUDA_ERROR_NOT_FOUND) return std::nullopt;
    throw;
  }
  return value;
}

std::string read_variable(const detail::KernelState& kernel, const std::string& name,
                          CUstream stream) {
  std::string bytes(kernel.module().variable(name).size, '\0');
  kernel.module().read(name, std::as_writable_bytes(std::span(bytes)), stream);
  return bytes;
}

std::string read_memory(const AddressRange& range, CUstream stream) {
  std::string bytes(range.size(), '\0');
  driver::copy(bytes.data(), reinterpret_cast<void*>(range.start), bytes.size(), stream);
  return bytes;
}

}  // namespace cukiln::reach
