#include "runtime/program_state.hpp"

#include <algorithm>

#include "request/names.hpp"

namespace cukiln::detail {

compile::Request ProgramState::request_for(const std::vector<std::string>& names) const {
  // PTX has no templates, so all its kernels are in its one module, whatever their names.
  std::vector<std::string> specializations;
  for (const auto& name : names) {
    if (!unit_->recipe.is_ptx && (compile::is_specialization(name) || compile::is_constant(name)) &&
        std::ranges::count(specializations, name) == 0) {
      specializations.push_back(name);
    }
  }
  return {unit_, std::move(specializations)};
}

std::shared_ptr<ModuleState> ProgramState::module_for(const std::vector<std::string>& names) const {
  const compile::Request request = request_for(names);
  if (auto module = find(request)) return module;
  return finish(compiler().start({request}, compile::Priority::awaited).front());
}

}  // namespace cukiln::detail
