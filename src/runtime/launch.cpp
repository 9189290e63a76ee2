#include <algorithm>
#include <cukiln/error.hpp>
#include <cukiln/launch.hpp>
#include <utility>

#include "runtime/access.hpp"
#include "runtime/argument_rule.hpp"
#include "runtime/kernel_state.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

using detail::Access;

[[noreturn]] void refuse_unset(const detail::KernelState& kernel, std::size_t position) {
  throw ArgumentError(formatted("{} of {} is not set",
                                detail::param_label(kernel.params()[position], position),
                                kernel.name()));
}

[[gnu::noinline]] void launch_with_many_values(const Launch& launch) {
  std::vector<void*> pointers(Access::state(launch).params().size());
  Access::locate_values(launch, pointers.data());
  Access::state(launch).launch(Access::config(launch), pointers.data());
}

}  // namespace

Launch::Launch(Kernel kernel)
    : kernel_(std::move(kernel)), values_(Access::state(kernel_).entry().params.size()) {}

void Launch::set_config(const LaunchConfig& config) {
  struct Copies {
    std::vector<DeviceArray> arrays;
    std::vector<std::vector<std::int64_t>> shapes;
  };
  const auto copies = config.arrays.empty() ? nullptr : std::make_shared<Copies>();
  for (DeviceArray array : config.arrays) {
    array.shape = copies->shapes.emplace_back(array.shape.begin(), array.shape.end());
    copies->arrays.push_back(array);
  }
  config_ = config;
  if (copies) config_.arrays = copies->arrays;
  arrays_ = copies;
}

void Launch::set_param(std::size_t position, const Argument& value) {
  const auto& kernel = Access::state(kernel_);
  if (position >= values_.size()) {
    throw ArgumentError(formatted("{} has {} parameter{}, counted from 0, so none at {}",
                                  kernel.name(), values_.size(), values_.size() == 1 ? "" : "s",
                                  position));
  }
  const compile::Param& param = kernel.entry().params[position];
  std::uint64_t slot = 0;
  const auto* bytes = static_cast<const std::byte*>(detail::ArgumentRule::bind(param, value, slot));
  if (bytes == nullptr) detail::ArgumentRule::refuse(kernel.name(), param, position, value);
  values_[position].assign(bytes, bytes + param.size);
}

void Launch::set_param(std::string_view name, const Argument& value) {
  const auto& kernel = Access::state(kernel_);
  const auto& params = kernel.entry().params;
  const auto found = std::ranges::find(params, name, &compile::Param::name);
  if (!name.empty() && found != params.end()) {
    return set_param(static_cast<std::size_t>(found - params.begin()), value);
  }
  std::vector<std::string> names;
  names.reserve(params.size());
  for (const auto& param : params) names.push_back(param.name.empty() ? "(unnamed)" : param.name);
  throw ArgumentError(formatted("{} has no parameter '{}'; it has {}", kernel.name(), name,
                                names.empty() ? "none" : joined(names)));
}

std::string Launch::kernel_name() const {
  std::vector<void*> pointers(values_.size());
  Access::locate_values(*this, pointers.data());
  return Access::state(kernel_).name_for(config_, pointers.data());
}

void Launch::check() const {
  const auto& kernel = Access::state(kernel_);
  std::vector<void*> pointers(values_.size());
  Access::locate_values(*this, pointers.data());
  kernel.typical_limits().check(config_, kernel.name());
  kernel.check_constants(config_, pointers.data());
}

void Launch::launch() const {
  std::array<void*, 128> pointers;
  if (values_.size() > pointers.size()) return launch_with_many_values(*this);
  Access::locate_values(*this, pointers.data());
  Access::state(kernel_).launch(config_, pointers.data());
}

void detail::Access::locate_values(const Launch& launch, void** pointers) {
  std::size_t at = 0;
  for (const auto& value : launch.values_) {
    if (value.empty()) refuse_unset(state(launch), at);
    pointers[at++] = const_cast<std::byte*>(value.data());
  }
}

}  // namespace cukiln
