#include <algorithm>
#include <cukiln/error.hpp>
#include <cukiln/program.hpp>
#include <set>

#include "request/names.hpp"
#include "runtime/access.hpp"
#include "runtime/pending_kernel.hpp"
#include "runtime/program_state.hpp"
#include "runtime/spelling.hpp"
#include "runtime/typed_names.hpp"
#include "runtime/variable_rule.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

using detail::Access;

std::vector<std::string> canonical_names(const std::vector<std::string>& names) {
  std::vector<std::string> result;
  result.reserve(names.size());
  for (const auto& name : names) result.push_back(compile::canonical_name(name));
  return result;
}

// One error for all the names that failed. A mistake in the source is shown once.
class Failures {
 public:
  void add(const std::string& name, const CompileError& error) {
    if (names_.empty()) first_ = std::current_exception();
    names_.push_back(name);
    if (logs_.insert(error.log().empty() ? error.what() : error.log()).second) {
      messages_.emplace_back(error.what());
    }
  }

  void throw_any() const {
    if (names_.size() == 1) std::rethrow_exception(first_);
    if (names_.empty()) return;
    throw CompileError(formatted("cannot compile {}", joined(names_)), joined(messages_, "\n\n"));
  }

 private:
  std::exception_ptr first_;
  std::vector<std::string> names_;
  std::vector<std::string> messages_;
  std::set<std::string> logs_;
};

}  // namespace

Kernel Program::kernel(std::string_view name) const {
  return kernel(name, std::span<const TemplateArgument>());
}

Kernel Program::kernel(std::string_view name, std::span<const TemplateArgument> args) const {
  detail::LookupKey key;
  key.add(state_->id());
  key.add(name);
  for (const auto& argument : args) detail::Spelling::add_to(key, argument);
  if (auto kernel = state_->index().find(key)) return Access::make<Kernel>(std::move(kernel));

  auto kernel = detail::kernel_named(*state_, detail::Spelling::names_of(name, args));
  state_->index().store(state_->id(), key, kernel);
  return Access::make<Kernel>(std::move(kernel));
}

KernelFuture Program::kernel_async(std::string_view name,
                                   std::span<const TemplateArgument> args) const {
  const auto names = detail::settled_by_source(*state_, detail::Spelling::names_of(name, args));
  return Access::make<KernelFuture>(std::make_shared<detail::PendingKernel>(state_, names));
}

std::vector<Kernel> Program::prefetch(const std::vector<std::string>& names,
                                      const Progress& progress) const {
  const auto wanted = canonical_names(names);
  std::vector<std::shared_ptr<detail::ModuleState>> modules;
  std::vector<compile::Request> missing;
  for (const auto& name : wanted) {
    auto request = state_->request_for({name});
    if (!modules.emplace_back(state_->find(request))) missing.push_back(std::move(request));
  }
  const compile::Batch started = state_->compiler().start(missing, compile::Priority::prefetch);
  state_->compiler().await(started, [&](std::size_t done) {
    if (progress) progress(wanted.size() - started.size() + done);
  });

  std::vector<Kernel> kernels;
  Failures failures;
  for (std::size_t at = 0, next = 0; at < wanted.size(); ++at) {
    try {
      if (!modules[at]) modules[at] = state_->finish(started[next++]);
      kernels.push_back(Access::make<Kernel>(modules[at]->kernel(wanted[at])));
    } catch (const CompileError& error) {
      failures.add(wanted[at], error);
    }
  }
  failures.throw_any();
  return kernels;
}

std::vector<TemplateInfo> Program::open_templates(std::string_view name, std::size_t given) const {
  return detail::open_templates_named(*state_, compile::canonical_name(name), given);
}

Module Program::module(const std::vector<std::string>& names) const {
  const auto wanted = canonical_names(names);
  auto module = state_->module_for(wanted);
  for (const auto& name : wanted) {
    const auto is_it = [&](const auto& it) {
      return std::ranges::count(it.requested_as, name) > 0;
    };
    // It throws for a kernel that is not there.
    if (std::ranges::none_of(module->artifact().variables, is_it)) module->kernel(name);
  }
  return Access::make<Module>(std::move(module));
}

void Program::read_constant(std::string_view expression, Scalar type, void* value) const {
  if (state_->unit().recipe.is_ptx) throw ArgumentError("PTX has no constant expressions");
  const std::string name = compile::constant_name(expression);
  const auto module = state_->module_for({name});
  const auto& constants = module->artifact().constants;
  const auto found = std::ranges::find(constants, name, &compile::Constant::name);
  if (found == constants.end())
    throw CompileError(formatted("the compiler gave no value for '{}'", expression));
  detail::convert_number(formatted("'{}'", expression), found->scalar, found->bits, type, value);
}

const std::string& Program::arch() const { return state_->unit().recipe.arch; }

std::vector<InputFile> Program::inputs() const { return compile::inputs_of(state_->unit()); }

}  // namespace cukiln
