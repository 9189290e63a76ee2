#include "worker/describe/kernel_templates.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "source/read/kernels.hpp"
#include "support/text.hpp"
#include "worker/describe/template_declaration.hpp"

namespace cukiln::compile {
namespace {

struct TemplateOverload {
  /// The definition is the first, if there is one.
  std::vector<const source::Declaration*> declarations;
  TemplateDeclaration first;
};

// The namespaces in which a name finds the kernel, and the words that may lead to them.
struct KernelHomes {
  std::set<source::Index> scopes;
  std::set<source::Symbol> words;
};

KernelHomes homes_of(const source::Outline& outline, const TemplateOverload& overload) {
  using Kind = source::Declaration::Kind;
  const source::Code& code = outline.code;
  KernelHomes homes;
  const auto add = [&](const source::Declaration& d) {
    homes.scopes.insert(d.home);
    const std::string name = source::qualified_name(outline, d);
    for (const std::string_view word : split(name, ':')) homes.words.insert(code.symbol_of(word));
  };
  for (const source::Declaration* d : overload.declarations) add(*d);
  const source::Symbol name = code.symbol(overload.declarations.front()->name);
  const auto is_found_in_a_home = [&](source::Index it) {
    return code.symbol(outline[it].name) == name && homes.scopes.contains(outline[it].home);
  };
  for (const source::Index index : outline.scopes.declared_as(name)) {
    const source::Declaration& d = outline[index];
    if (d.kind == Kind::using_declaration &&
        std::ranges::any_of(outline.scopes.resolve(d.type.begin, d).declarations,
                            is_found_in_a_home)) {
      add(d);
    }
  }
  return homes;
}

std::vector<std::string> names_of_template(const source::Outline& outline,
                                           const TemplateOverload& overload,
                                           const std::set<source::Symbol>& aliases) {
  // Aliases that lead in a circle would make very many.
  constexpr std::size_t kMaxPaths = 256;
  const source::Declaration& kernel = *overload.declarations.front();
  KernelHomes homes = homes_of(outline, overload);
  homes.words.insert(aliases.begin(), aliases.end());
  std::vector<std::string> names{source::qualified_name(outline, kernel)};
  std::vector<std::pair<source::Index, std::string>> paths{{source::Scopes::kGlobal, "::"}};
  for (std::size_t at = 0; at < std::min(paths.size(), kMaxPaths); ++at) {
    const std::string path = paths[at].second;
    for (const source::Index scope : outline.scopes.with_nominated(paths[at].first)) {
      std::string name = path.substr(2).append(outline.code[kernel.name]);
      if (homes.scopes.contains(scope) && std::ranges::count(names, name) == 0)
        names.push_back(std::move(name));
      for (const source::Symbol word : homes.words) {
        const source::Index inner = outline.scopes.namespace_in(scope, word);
        const std::string_view text = outline.code.spelling(word);
        if (word != 0 && inner != source::kNone && !contains(path, formatted("::{}::", text)))
          paths.emplace_back(inner, formatted("{}{}::", path, text));
      }
    }
  }
  return names;
}

// The overload that a declaration with no body belongs to. Null if it is the first of its own.
TemplateOverload* overload_of(const source::Outline& outline, const source::Declaration& d,
                              const TemplateDeclaration& read,
                              std::vector<TemplateOverload>& overloads) {
  std::vector<TemplateOverload*> alike;
  for (TemplateOverload& overload : overloads) {
    const source::Declaration& other = *overload.declarations.front();
    if (other.home != d.home || outline.code[other.name] != outline.code[d.name]) continue;
    if (overload.first.signature == read.signature) return &overload;
    if (overload.first.shape == read.shape && other.body != source::kNone)
      alike.push_back(&overload);
  }
  return alike.size() == 1 ? alike.front() : nullptr;
}

KernelTemplate with_all_defaults(const source::Outline& outline, const TemplateOverload& overload) {
  KernelTemplate merged = overload.first.info;
  auto& params = merged.template_params;
  for (std::size_t next = 1; next < overload.declarations.size(); ++next) {
    const KernelTemplate other = read_template(outline, *overload.declarations[next], params).info;
    for (std::size_t at = 0; at < std::min(params.size(), other.template_params.size()); ++at) {
      if (params[at].default_argument.empty())
        params[at].default_argument = other.template_params[at].default_argument;
    }
  }
  return merged;
}

}  // namespace

std::vector<KernelTemplate> find_kernel_templates(const source::Outline& outline) {
  std::vector<const source::Declaration*> declarations;
  std::set<source::Symbol> aliases;
  for (const source::Declaration& d : outline.declarations) {
    if (source::is_users_kernel(outline, d) && d.is_template && !d.is_specialization)
      declarations.push_back(&d);
    if (d.kind == source::Declaration::Kind::using_directive && d.name != source::kNone &&
        outline.code.is_users(d.name)) {
      aliases.insert(outline.code.symbol(d.name));
    }
  }
  std::ranges::stable_sort(declarations, {}, [](auto* d) { return d->body == source::kNone; });

  std::vector<TemplateOverload> overloads;
  for (const source::Declaration* d : declarations) {
    TemplateDeclaration read = read_template(outline, *d);
    auto* known = d->body == source::kNone ? overload_of(outline, *d, read, overloads) : nullptr;
    if (known != nullptr) {
      known->declarations.push_back(d);
    } else {
      overloads.push_back({{d}, std::move(read)});
    }
  }
  std::ranges::sort(overloads, {}, [](const auto& it) { return it.declarations[0]->tokens.begin; });

  std::vector<KernelTemplate> templates;
  templates.reserve(overloads.size());
  for (const TemplateOverload& overload : overloads) {
    templates.push_back(with_all_defaults(outline, overload));
    templates.back().names = names_of_template(outline, overload, aliases);
  }
  return templates;
}

}  // namespace cukiln::compile
