#include <cukiln/error.hpp>
#include <cukiln/kernel.hpp>
#include <cukiln/launch.hpp>
#include <cukiln/module.hpp>
#include <vector>

#include "runtime/access.hpp"
#include "runtime/argument_rule.hpp"
#include "runtime/module_state.hpp"
#include "runtime/occupancy.hpp"
#include "runtime/type_match.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

using detail::ArgumentRule;
using detail::KernelState;

[[noreturn]] void refuse_count(const KernelState& kernel, std::size_t count) {
  std::vector<std::string> params;
  for (const auto& param : kernel.entry().params) {
    params.emplace_back(trimmed(formatted("{} {}", detail::shortened(param.type), param.name)));
  }
  throw ArgumentError(formatted("{} takes {} argument{} ({}), but got {}",
                                detail::shortened(kernel.name()), params.size(),
                                params.size() == 1 ? "" : "s", joined(params), count));
}

// The driver lays the parameters out itself: the device's rules of alignment are not the host's.
[[gnu::always_inline]] inline void bind_and_launch(KernelState& kernel, const LaunchConfig& config,
                                                   std::span<const Argument> args,
                                                   std::uint64_t* slots, void** values) {
  const std::span params = kernel.params();
  if (args.size() != params.size()) refuse_count(kernel, args.size());
  for (std::size_t at = 0; at < args.size(); ++at) {
    values[at] = const_cast<void*>(ArgumentRule::bind(params[at], args[at], slots[at]));
    if (values[at] == nullptr) ArgumentRule::refuse(kernel.name(), params[at], at, args[at]);
  }
  kernel.launch(config, values);
}

[[gnu::noinline]] void launch_with_many(KernelState& kernel, const LaunchConfig& config,
                                        std::span<const Argument> args) {
  std::vector<std::uint64_t> slots(args.size());
  std::vector<void*> values(args.size());
  bind_and_launch(kernel, config, args, slots.data(), values.data());
}

detail::Limits limits_allowing(KernelState& kernel, std::optional<Dim3> block, std::size_t shared) {
  detail::Limits limits = kernel.best_known_limits();
  limits.check({.grid = limits.required_cluster.value_or(Dim3()),
                .block = block.value_or(limits.required_block.value_or(Dim3())),
                .shared_bytes = shared},
               kernel.name());
  return limits;
}

}  // namespace

void Kernel::launch_with(const LaunchConfig& config, std::span<const Argument> args) const {
  constexpr std::size_t kOnStack = 128;
  if (args.size() > kOnStack) return launch_with_many(*state_, config, args);
  std::array<std::uint64_t, kOnStack> slots;
  std::array<void*, kOnStack> values;
  bind_and_launch(*state_, config, args, slots.data(), values.data());
}

bool Kernel::launch_values(detail::Signature types, const LaunchConfig& config,
                           void** values) const {
  if (!state_->signature().matches(types)) return false;
  state_->launch(config, values);
  return true;
}

Kernel Kernel::specialize(const std::vector<std::string>& names,
                          const SpecializeOptions& options) const {
  return Kernel(std::shared_ptr<KernelState>(state_, &state_->specialized(names, options)));
}

Launch Kernel::prepare() const { return detail::Access::make<Launch>(*this); }

Launch Kernel::prepare(const LaunchConfig& config, std::span<const Argument> args) const {
  if (args.size() != state_->params().size()) refuse_count(*state_, args.size());
  Launch launch = prepare();
  launch.set_config(config);
  for (std::size_t at = 0; at < args.size(); ++at) launch.set_param(at, args[at]);
  return launch;
}

void Kernel::load() const { state_->in(driver::ContextScope()); }

CUfunc_st* Kernel::function() const {
  const driver::ContextScope context;
  return state_->in(context).hand_out();
}

const KernelInfo& Kernel::info() const { return state_->info(); }

Module Kernel::module() const {
  return detail::Access::make<Module>(state_->module().shared_from_this());
}

Occupancy Kernel::occupancy(Dim3 block, std::size_t shared_bytes) const {
  const detail::Limits limits = limits_allowing(*state_, block, shared_bytes);
  return detail::occupancy_of(limits, static_cast<int>(detail::volume(block)), shared_bytes);
}

int Kernel::suggested_block_size(std::size_t shared_bytes) const {
  return detail::best_block_size(limits_allowing(*state_, {}, shared_bytes), shared_bytes);
}

LaunchConfig Kernel::config_for(Dim3 problem, std::size_t shared_bytes) const {
  if (detail::Function* function = state_->loaded_here(); function && shared_bytes == 0) {
    return detail::config_covering(function->limits(), problem, 0, function->block_size());
  }
  const detail::Limits limits = limits_allowing(*state_, {}, shared_bytes);
  return detail::config_covering(limits, problem, shared_bytes,
                                 detail::best_block_size(limits, shared_bytes));
}

Dim3 Kernel::grid_for(const Dim3& problem, const Dim3& block, const Dim3& cluster) const {
  if (state_->entry().required_cluster.empty()) return grid_covering(problem, block, cluster);
  return grid_covering(problem, block, state_->typical_limits().required_cluster.value_or(cluster));
}

LaunchConfig Kernel::config_filling_gpu(const std::function<std::size_t(int)>& shared_bytes,
                                        int max_threads) const {
  const detail::Limits& limits = state_->in(driver::ContextScope()).limits();
  return detail::config_filling(limits, shared_bytes, max_threads, state_->name());
}

}  // namespace cukiln
