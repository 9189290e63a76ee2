#include "runtime/module_state.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <set>
#include <utility>

#include "ptx/outline.hpp"
#include "request/arch.hpp"
#include "request/loadable.hpp"
#include "request/names.hpp"
#include "runtime/driver_fit.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

const compile::Variable& variable_in(const compile::Artifact& artifact, std::string_view name,
                                     const compile::Request& request) {
  const std::string wanted = trimmed(name).empty() ? "" : compile::canonical_name(name);
  std::vector<std::string> names;
  for (const auto& variable : artifact.variables) {
    if (variable.name == wanted || variable.symbol == wanted) return variable;
    names.push_back(variable.name);
  }
  throw ArgumentError(formatted("{} has no variable '{}'; it has {}", request.label(), name,
                                names.empty() ? "none" : joined(names)));
}

}  // namespace

ModuleState::ModuleState(std::shared_ptr<Services> services,
                         std::shared_ptr<ProgramVariables> program_variables,
                         compile::Request request, compile::Served served)
    : services_(std::move(services)),
      program_variables_(std::move(program_variables)),
      request_(std::move(request)),
      served_(std::move(served)) {
  for (const auto& name : request_.names) {
    for (const auto& entry : artifact().entries) {
      if (entry.is_specialization && std::ranges::count(entry.names, name) > 0) {
        kernels_.emplace_back(*this, entry, name);
      }
    }
  }
  for (const auto& entry : artifact().entries) {
    if (!entry.is_specialization) kernels_.emplace_back(*this, entry, entry.names.front());
  }
}

std::string ModuleState::ptx() const {
  std::set<std::string_view> others;
  for (const auto& entry : artifact().entries) others.insert(entry.symbol);
  for (const auto& kernel : kernels_) others.erase(kernel.entry().symbol);
  if (others.empty()) return artifact().ptx;

  std::string text;
  std::string_view rest = artifact().ptx;
  for (const auto& entry : ptx::read_outline(rest).entries) {
    if (!others.contains(entry.name)) continue;
    const auto start = static_cast<std::size_t>(entry.text.data() - rest.data());
    text += rest.substr(0, start);
    rest.remove_prefix(start + entry.text.size());
  }
  return text.append(rest);
}

std::shared_ptr<KernelState> ModuleState::kernel(std::string_view name) {
  std::vector<KernelState*> matches;
  for (auto& kernel : kernels_) {
    if (kernel.name() == name) return {shared_from_this(), &kernel};
    if (std::ranges::count(kernel.entry().names, name) > 0) matches.push_back(&kernel);
  }
  if (matches.size() == 1) return {shared_from_this(), matches.front()};

  std::vector<std::string> names;
  names.reserve(kernels_.size());
  for (const auto* kernel : matches) names.push_back(kernel->name());
  if (!matches.empty()) {
    throw CompileError(formatted("'{}' of {} is overloaded; ask for one of {}", name,
                                 request_.label(), joined(names, " or ")));
  }
  if (std::ranges::count(artifact().templates, name) > 0) {
    throw CompileError(formatted("'{0}' of {1} is a template; give its arguments, as in {0}<...>",
                                 name, request_.label()));
  }
  for (const auto& kernel : kernels_) names.push_back(kernel.name());
  throw CompileError(formatted("{} has no kernel '{}'; {}", request_.label(), name,
                               compile::list_of_kernels(names, artifact().templates)));
}

KernelState& ModuleState::variant(const compile::Request& request, compile::Served served) {
  const auto module =
      std::make_shared<ModuleState>(services_, program_variables_, request, std::move(served));
  if (module->artifact().has_state) holds_state_ = true;
  const std::lock_guard lock(mutex_);
  return *variants_.try_emplace(request.key, module).first->second->kernel(request.names.front());
}

const compile::Variable& ModuleState::variable(std::string_view name) const {
  return variable_in(artifact(), name, request_);
}

void ModuleState::write(std::string_view name, std::span<const std::byte> host, CUstream stream) {
  const auto [variables, variable] = locate(name);
  variables.write(variable, host, stream);
  has_separate_variables_ = !request_.names.empty();
}

void ModuleState::read(std::string_view name, std::span<std::byte> host, CUstream stream) {
  const auto [variables, variable] = locate(name);
  variables.read(variable, host, stream);
}

void* ModuleState::address_of(std::string_view name) {
  const auto [variables, variable] = locate(name);
  has_separate_variables_ = !request_.names.empty();
  return variables.address_of(variable);
}

std::pair<ModuleVariables&, const compile::Variable&> ModuleState::locate(std::string_view name) {
  const std::uint64_t size = variable(name).size;
  const driver::ContextScope context;
  ModuleVariables& variables = variables_for(driver::describe(driver::current_device()));
  const compile::Variable& here = variable_in(variables.artifact(), name, request_);
  if (here.size != size) {
    throw CompileError(formatted("'{}' has another size for {}", name, variables.artifact().arch));
  }
  holds_state_ = true;
  return {variables, here};
}

VariableRoles::Kernels ModuleState::specializations_in(const compile::Artifact& built) const {
  VariableRoles::Kernels found;
  for (const auto& entry : built.entries) {
    const auto is_ours = [&](const KernelState& kernel) {
      return std::ranges::count(entry.names, kernel.name()) > 0;
    };
    if (entry.is_specialization && std::ranges::any_of(kernels_, is_ours)) found.push_back(&entry);
  }
  return found;
}

bool ModuleState::runs_on(const driver::Device& device) const {
  const compile::Recipe& recipe = request_.unit->recipe;
  return recipe.arch_follows_gpu ||
         compile::Arch::parse(recipe.arch).ptx_runs_on(device.capability);
}

Image& ModuleState::code_for(const driver::Device& device) {
  Image& image = *build_for(device).code;
  if (image.artifact().has_state) holds_state_ = true;
  return image;
}

std::vector<std::shared_ptr<Image>> ModuleState::shared_code() {
  std::vector<std::shared_ptr<Image>> images;
  // A handle may outlive the program and load it only then.
  if (!artifact().has_state) images.push_back(services_->images.shared(served_.artifact));
  const std::lock_guard lock(mutex_);
  for (const auto& [arch, build] : builds_) {
    if (arch != request_.unit->recipe.arch && !build.code->artifact().has_state)
      images.push_back(build.code);
  }
  return images;
}

const ModuleState::Build& ModuleState::build_for(const driver::Device& device) {
  const compile::Unit& unit = *request_.unit;
  const std::string native = compile::Arch{device.capability}.name();
  if (!runs_on(device)) {
    throw ArgumentError(formatted("{} was compiled for {}, which does not run on {} ({})",
                                  request_.label(), unit.recipe.arch, device.name, native));
  }
  if (const std::lock_guard lock(mutex_); builds_.contains(native)) return builds_.at(native);

  // Linked code has no PTX for a later GPU to fall back on, so it is linked again for that GPU.
  const bool is_usable = unit.recipe.arch_follows_gpu
                             ? unit.recipe.arch == native
                             : compile::loadable_code(artifact(), device.capability) != nullptr;
  compile::Compiler& compiler = services_->compiler;
  const compile::Served served =
      is_usable ? served_ : compiler.get({compiler.unit_for(unit, native), request_.names});
  check_driver_runs(cuda_major_of(served, unit.recipe, compiler.toolchain()), request_.label());
  const auto& artifact = served.artifact;
  Build build;
  auto own = services_->images.unshared(artifact);
  build.code = artifact->has_state ? own : services_->images.shared(artifact);
  build.variables = std::make_unique<ModuleVariables>(
      program_variables_, std::move(own), specializations_in(*artifact), request_.label());
  const std::lock_guard lock(mutex_);
  return builds_.try_emplace(native, std::move(build)).first->second;
}

}  // namespace cukiln::detail
