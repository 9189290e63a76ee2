#include "runtime/typed_names.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "request/names.hpp"
#include "runtime/template_scan.hpp"

namespace cukiln::detail {
namespace {

// `k` of `ns::k<1>`.
std::string_view last_word_of(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

TemplateInfo info_of_template(const compile::KernelTemplate& stored) {
  TemplateInfo info;
  info.template_params.reserve(stored.template_params.size());
  for (const auto& it : stored.template_params)
    info.template_params.push_back({it.name, it.is_type, it.is_pack, it.default_argument});
  info.params.reserve(stored.params.size());
  for (const auto& it : stored.params)
    info.params.push_back({it.name, it.base_type, it.is_pointer, it.is_const, it.is_pack});
  return info;
}

}  // namespace

KernelNames settled_by_source(const ProgramState& program, KernelNames names) {
  if (names.typed.empty()) return names;
  const compile::Recipe& recipe = program.unit().given;
  if (recipe.is_ptx) return {std::move(names.plain), {}};
  if (std::ranges::any_of(template_headers_of(recipe, last_word_of(names.plain)),
                          &TemplateHeader::has_auto))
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

std::vector<TemplateInfo> open_templates_named(const ProgramState& program, const std::string& name,
                                               std::size_t given) {
  const compile::Recipe& recipe = program.unit().given;
  if (recipe.is_ptx || compile::is_specialization(name)) return {};
  if (given > 0) {
    const auto headers = template_headers_of(recipe, last_word_of(name));
    const auto is_complete = [&](const TemplateHeader& header) {
      return header.param_count && *header.param_count <= given;
    };
    if (!headers.empty() && std::ranges::all_of(headers, is_complete)) return {};
  }
  const auto module = program.module_for({});
  std::vector<TemplateInfo> open;
  for (const compile::KernelTemplate& stored : module->artifact().template_declarations) {
    const auto& params = stored.template_params;
    if (std::ranges::count(stored.names, name) > 0 &&
        (params.size() > given ||
         std::ranges::any_of(params, &compile::KernelTemplate::TemplateParam::is_pack))) {
      open.push_back(info_of_template(stored));
    }
  }
  return open;
}

}  // namespace cukiln::detail
