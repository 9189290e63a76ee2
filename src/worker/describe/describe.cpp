#include "worker/describe/describe.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "ptx/cubin.hpp"
#include "ptx/outline.hpp"
#include "request/arch.hpp"
#include "request/names.hpp"
#include "request/variant.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"
#include "worker/describe/params.hpp"
#include "worker/describe/variables.hpp"
#include "worker/describe/variant_check.hpp"

namespace cukiln::compile {
namespace {

bool declares(const source::KernelDeclaration& declaration, std::string_view name,
              bool is_mangled) {
  if (declaration.name == name) return true;
  return !is_mangled && declaration.is_extern_c &&
         declaration.name.ends_with(formatted("::{}", name));
}

// Where overloads or specializations name their parameters differently, a wrong name would be
// worse than none.
void name_params(CompiledKernel& entry, std::string_view kernel, bool is_template,
                 const Object& object) {
  std::set<std::vector<std::string>> candidates;
  for (const bool from_definition : {true, false}) {
    for (const auto& declaration : object.declarations) {
      if (declaration.is_definition != from_definition || declaration.is_template != is_template ||
          !declares(declaration, kernel, contains(entry.symbol, "_Z"))) {
        continue;
      }
      auto names = declaration.param_names;
      if (declaration.has_pack && !names.empty()) {
        const std::string pack = names.back();
        names.pop_back();
        for (int at = 0; names.size() < entry.params.size(); ++at) {
          names.push_back(pack.empty() ? pack : formatted("{}[{}]", pack, at));
        }
      }
      if (names.size() == entry.params.size()) candidates.insert(std::move(names));
    }
    if (!candidates.empty()) break;
  }
  for (std::size_t at = 0; !candidates.empty() && at < entry.params.size(); ++at) {
    const std::string& name = (*candidates.begin())[at];
    if (std::ranges::all_of(candidates, [&](const auto& names) { return names[at] == name; })) {
      entry.params[at].name = name;
    }
  }
}

// It has no names if it is a specialization that only the source itself asked for.
CompiledKernel describe_entry(const ptx::Entry& declared, const Object& object) {
  CompiledKernel entry;
  entry.symbol = declared.name;
  entry.max_block = declared.max_block;
  entry.required_block = declared.required_block;
  entry.required_cluster = declared.required_cluster;
  entry.blocks_are_clusters = declared.blocks_are_clusters;
  for (const auto& [name, symbol] : object.specializations) {
    if (symbol == entry.symbol) entry.names.push_back(name);
  }

  const std::string text = demangled(entry.symbol);
  const Signature signature = split_signature(text);
  const bool is_template = signature.name.ends_with('>');
  const std::string_view kernel = without_template_arguments(signature.name);
  const std::size_t mark = object.is_ptx ? std::string_view::npos : kernel.rfind(kVariantMark);
  const bool is_copy = mark != std::string_view::npos;
  entry.is_specialization =
      !entry.names.empty() && (is_template || is_copy || text == entry.symbol);
  std::optional<std::vector<std::string>> types;
  if (const auto probed = object.types.signatures.find(entry.symbol);
      probed != object.types.signatures.end()) {
    types = probed->second;
  } else if (text != entry.symbol && !is_template) {
    types = signature.types;
  }
  entry.params = params_of(declared, types);
  const auto& layouts = object.types.layouts;
  auto layout = layouts.find(entry.symbol);
  if (layout == layouts.end() && types) layout = layouts.find(ProbedTypes::key_of(*types));
  if (layout != layouts.end()) add_layouts(entry.params, layout->second);

  if (object.is_ptx) {
    for (std::size_t at = 0; at < entry.params.size(); ++at) {
      entry.params[at].name = declared.params[at].name;
    }
  } else {
    name_params(entry, kernel.substr(0, mark), is_copy ? is_template : entry.is_specialization,
                object);
  }
  if (entry.is_specialization || is_copy || (is_template && !object.is_ptx)) return entry;

  entry.names.push_back(canonical_name(signature.name));
  if (text != entry.symbol) {
    entry.names.push_back(
        canonical_name(formatted("{}({})", signature.name, joined(signature.types))));
    entry.names.push_back(entry.symbol);
  }
  for (const auto& declaration : object.declarations) {
    if (text == entry.symbol && declaration.name != text && declares(declaration, text, false)) {
      entry.names.push_back(declaration.name);
    }
  }
  return entry;
}

// Overloads go by their signatures.
void tell_overloads_apart(std::vector<CompiledKernel>& entries) {
  std::map<std::string, int> uses;
  for (const CompiledKernel& entry : entries) ++uses[entry.names.front()];
  for (CompiledKernel& entry : entries) {
    if (uses[entry.names[0]] > 1 && entry.names.size() > 1)
      std::swap(entry.names[0], entry.names[1]);
  }
}

// String literals, and constants that the compiler moved out of functions.
bool is_compilers_own(std::string_view symbol) {
  return symbol.starts_with('$') || symbol.starts_with("__unnamed_") ||
         symbol.starts_with("__const_") || symbol.starts_with("__cudart_");
}

// NVRTC emits every constant of these libraries, used or not. The device runtime has some too.
bool is_librarys(std::string_view name) {
  constexpr std::array kPrefixes{
      "cuda::",       "cub::",        "thrust::",    "cooperative_groups::",
      "nv::",         "cudartError",  "__CNPRT_",    "set_kernel32",
      "set_kernel64", "cpy_kernel32", "cpy_kernel64"};
  return std::ranges::any_of(kPrefixes,
                             [&](const char* prefix) { return name.starts_with(prefix); });
}

// The cubin says what linked code holds, but PTX says more of a kernel's parameters.
ptx::Outline outline_of(const Object& object) {
  ptx::Outline own = ptx::read_outline(object.ptx);
  if (!object.is_linked) return own;
  for (const auto& text : object.linked_ptx) {
    for (auto& entry : ptx::read_outline(text).entries) own.entries.push_back(std::move(entry));
  }
  ptx::Outline whole = outline_of_cubin(object.cubin);
  for (auto& entry : whole.entries) {
    const auto known = std::ranges::find(own.entries, entry.name, &ptx::Entry::name);
    if (known != own.entries.end()) entry = *known;
  }
  return whole;
}

}  // namespace

Artifact describe(Object object) {
  Artifact artifact;
  const ptx::Outline outline = outline_of(object);
  auto resources = resources_in(object.raw_log, Arch::parse(object.arch).capability);
  for (const auto& declared : outline.entries) {
    CompiledKernel entry = describe_entry(declared, object);
    if (entry.is_specialization) check_variant_values(entry);
    entry.resources = resources[entry.symbol];
    if (!entry.names.empty()) artifact.entries.push_back(std::move(entry));
  }
  tell_overloads_apart(artifact.entries);

  for (const auto& declared : outline.variables) {
    if (!object.is_ptx && is_compilers_own(declared.name)) continue;
    artifact.has_state = artifact.has_state || declared.is_used;
    std::string name = demangled(declared.name);
    if (is_librarys(name) || name.empty()) continue;
    artifact.variables.push_back(describe_variable(declared, canonical_name(name), object));
  }
  for (const auto& [name, symbol] : object.specializations) {
    if (std::ranges::count(artifact.entries, symbol, &CompiledKernel::symbol) == 0 &&
        std::ranges::count(artifact.variables, symbol, &Variable::symbol) == 0) {
      throw Rejection{formatted("{} is not a __global__ function with a body", name), {name}};
    }
  }

  for (const auto& declaration : object.declarations) {
    if (declaration.is_template && std::ranges::count(artifact.templates, declaration.name) == 0) {
      artifact.templates.push_back(declaration.name);
    }
  }
  artifact.auto_templates = std::move(object.auto_templates);
  artifact.template_declarations = std::move(object.template_declarations);
  artifact.constants = std::move(object.constants);
  artifact.log = readable_log(object.raw_log);
  artifact.arch = std::move(object.arch);
  artifact.ptx = std::move(object.ptx);
  artifact.cubin = std::move(object.cubin);
  artifact.set_aside = std::move(object.set_aside);
  return artifact;
}

}  // namespace cukiln::compile
