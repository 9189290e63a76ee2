#include "source/read/kernels.hpp"

#include "source/read/outline.hpp"

namespace cukiln::source {

std::string qualified_name(const Outline& outline, const Declaration& d) {
  const auto words_of = [&](Range name) {
    std::string text;
    for (Index at = name.begin; at < name.end; at = outline.syntax.after_term(at)) {
      if (outline.code.is_name(at)) text.append(outline.code[at]).append("::");
    }
    return text;
  };
  std::string name = words_of(d.full_name);
  for (Index outer = d.parent; outer != kNone; outer = outline[outer].parent) {
    name.insert(0, words_of(outline[outer].full_name));
  }
  return name.substr(0, name.size() - 2);
}

bool is_users_kernel(const Outline& outline, const Declaration& d) {
  return d.is_kernel && !d.is_friend && d.kind == Declaration::Kind::function &&
         outline.code.is_users(d.name);
}

std::vector<KernelDeclaration> find_kernels(const Outline& outline) {
  const Code& code = outline.code;
  std::vector<KernelDeclaration> kernels;
  for (const Declaration& d : outline.declarations) {
    if (!is_users_kernel(outline, d)) continue;
    KernelDeclaration& kernel = kernels.emplace_back();
    kernel.name = qualified_name(outline, d);
    kernel.is_template = d.is_template;
    kernel.is_definition = d.body != kNone;
    // A definition has the linkage of its declaration.
    kernel.is_extern_c =
        d.is_extern_c || std::ranges::any_of(kernels, [&](const KernelDeclaration& other) {
          return other.is_extern_c && !other.is_definition && other.name == kernel.name;
        });
    for (const Parameter& parameter : outline.syntax.parameters(d.parameters)) {
      kernel.param_names.emplace_back(code[parameter.name]);
      kernel.has_pack = code[parameter.type.end - (parameter.name == kNone ? 1 : 2)] == "...";
    }
  }
  return kernels;
}

}  // namespace cukiln::source
