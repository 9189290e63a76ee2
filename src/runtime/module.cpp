#include <cukiln/error.hpp>
#include <cukiln/module.hpp>

#include "request/names.hpp"
#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

void check_size(const detail::ModuleState& module, std::string_view name, std::size_t host_bytes) {
  if (const auto size = module.variable(name).size; size != host_bytes) {
    throw ArgumentError(
        formatted("variable '{}' has {} bytes, but the host data has {}", name, size, host_bytes));
  }
}

}  // namespace

Kernel Module::kernel(std::string_view name) const {
  return detail::Access::make<Kernel>(state_->kernel(compile::canonical_name(name)));
}

std::vector<Kernel> Module::kernels() const {
  std::vector<Kernel> kernels;
  for (auto& kernel : state_->kernels()) {
    kernels.push_back(
        detail::Access::make<Kernel>(std::shared_ptr<detail::KernelState>(state_, &kernel)));
  }
  return kernels;
}

std::vector<std::string> Module::templates() const { return state_->artifact().templates; }
std::vector<std::string> Module::set_aside() const { return state_->artifact().set_aside; }
std::string Module::ptx() const { return state_->ptx(); }
std::string Module::cubin() const { return state_->artifact().cubin; }

std::vector<VariableInfo> Module::variables() const {
  std::vector<VariableInfo> variables;
  for (const auto& variable : state_->artifact().variables) {
    variables.push_back({variable.name, variable.size});
  }
  return variables;
}

void* Module::address(std::string_view name) const { return state_->address_of(name); }

void Module::check_variable(std::string_view name, Scalar element, std::size_t count) const {
  if (const auto size = state_->variable(name).size; size != count * scalar_size(element)) {
    throw ArgumentError(formatted("variable '{}' has {} bytes, but the host data has {}", name,
                                  size, count * scalar_size(element)));
  }
}

void Module::write_bytes(std::string_view name, std::span<const std::byte> host,
                         Stream stream) const {
  check_size(*state_, name, host.size());
  state_->write(name, host, stream);
}

void Module::read_bytes(std::string_view name, std::span<std::byte> host, Stream stream) const {
  check_size(*state_, name, host.size());
  state_->read(name, host, stream);
}

}  // namespace cukiln
