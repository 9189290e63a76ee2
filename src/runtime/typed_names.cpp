#include "runtime/typed_names.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "source/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

// `k` of `ns::k<1>`.
std::string_view last_word_of(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

// Whether a declaration of this kernel has `auto` between `template` and the kernel's name.
bool declares_with_auto(std::string_view code, std::string_view kernel) {
  if (!contains(code, "auto") || !contains(code, kernel)) return false;
  bool is_template = false;
  bool has_auto = false;
  bool is_kernel = false;
  for (const source::Token& token : source::lex(code)) {
    if (token == kernel && has_auto && is_kernel) return true;
    if (token == ";" || token == "{" || token == "}") is_template = has_auto = is_kernel = false;
    is_template = is_template || token == "template";
    has_auto = has_auto || (is_template && !is_kernel && token == "auto");
    is_kernel = is_kernel || token == "__global__";
  }
  return false;
}

}  // namespace

KernelNames settled_by_source(const ProgramState& program, KernelNames names) {
  if (names.typed.empty()) return names;
  const compile::Recipe& recipe = program.unit().given;
  if (recipe.is_ptx) return {std::move(names.plain), {}};
  const std::string_view kernel = last_word_of(names.plain);
  const auto in_header = [&](const auto& it) { return declares_with_auto(it.code, kernel); };
  if (declares_with_auto(recipe.code, kernel) || std::ranges::any_of(recipe.headers, in_header))
    return {std::move(names.typed), {}};
  return names;
}

bool needs_typed_name(const ModuleState& module, const KernelNames& names) {
  return !names.typed.empty() &&
         std::ranges::any_of(module.artifact().auto_templates, [&](const std::string& name) {
           return last_word_of(name) == last_word_of(names.plain);
         });
}

std::shared_ptr<KernelState> kernel_named(const ProgramState& program, KernelNames names) {
  names = settled_by_source(program, std::move(names));
  std::exception_ptr failure;
  const auto module_or_null = [&](const std::string& name) -> std::shared_ptr<ModuleState> {
    try {
      return program.module_for({name});
    } catch (const CompileError&) {
      if (!failure) failure = std::current_exception();
    } catch (const UnavailableError&) {
      if (!failure) failure = std::current_exception();
    }
    return nullptr;
  };
  const auto plain = module_or_null(names.plain);
  if (plain && !needs_typed_name(*plain, names)) return plain->kernel(names.plain);
  // An `int` may be what the template rejected, and then a pack has only the other name.
  const auto typed = names.typed.empty() ? nullptr : module_or_null(names.typed);
  if (!typed) std::rethrow_exception(failure);
  return typed->kernel(names.typed);
}

}  // namespace cukiln::detail
