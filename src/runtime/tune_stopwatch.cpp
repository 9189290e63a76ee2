#include "runtime/tune_stopwatch.hpp"

#include <cukiln/module.hpp>
#include <cukiln/program.hpp>

#include "request/flags.hpp"
#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "tuning/stopwatch_kernels.hpp"

namespace cukiln::detail {
namespace {

Module stopwatch_module_beside(ModuleState& module) {
  const std::shared_ptr<Services> services(module.shared_from_this(), &module.services());
  compile::Recipe recipe;
  recipe.name = "stopwatch.cu";
  recipe.code = tuning::kStopwatchCode;
  recipe.options = compile::read_flags(ProgramOptions()).options;
  recipe.arch = module.unit().given.arch;
  recipe.arch_follows_gpu = module.unit().given.arch_follows_gpu;
  const compile::Request request(services->compiler.unit_for(std::move(recipe)), {});
  return Access::make<Module>(
      std::make_shared<ModuleState>(services, std::make_shared<ProgramVariables>(services), request,
                                    services->compiler.get(request)));
}

}  // namespace

tuning::Stopwatch stopwatch_for(const Launch& launch) {
  return tuning::stopwatch_with(stopwatch_module_beside(Access::state(launch).module()),
                                Access::config(launch).stream);
}

}  // namespace cukiln::detail
