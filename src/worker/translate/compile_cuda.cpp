#include "worker/translate/compile_cuda.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <optional>
#include <utility>

#include "request/arch.hpp"
#include "request/names.hpp"
#include "request/variant.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"
#include "worker/describe/kernel_templates.hpp"
#include "worker/describe/probe.hpp"
#include "worker/describe/type_probes.hpp"

namespace cukiln::compile {
namespace {

using Names = std::vector<std::string>;

Arch supported_arch(const Recipe& recipe, const Nvrtc& nvrtc) {
  Arch arch = Arch::parse(recipe.arch);
  const auto& known = nvrtc.capabilities();
  if (std::ranges::count(known, arch.capability) > 0) return arch;
  const auto newer = std::ranges::lower_bound(known, arch.capability);
  if (recipe.arch_follows_gpu && newer != known.begin()) return {newer[-1], "", true};
  Names names;
  for (const int capability : known) names.push_back(Arch{capability}.name());
  throw ArgumentError(formatted("NVRTC {}.{} can't compile for {}; it knows {}",
                                nvrtc.version() / 100, nvrtc.version() % 100, recipe.arch,
                                joined(names)));
}

Recipe settled_recipe(const Order& order, const Nvrtc& nvrtc) {
  Recipe recipe = order.recipe;
  recipe.arch = supported_arch(recipe, nvrtc).name();
  if (recipe.options.dialect.empty() && std::ranges::any_of(order.names, needs_cxx20)) {
    recipe.options.dialect = "c++20";
  }
  return recipe;
}

// A cast picks one of several templates by its parameters, as `k<int>(int*)` asks.
std::string expression_for(std::string_view name) {
  std::string text = source_spelling(name);
  if (!text.ends_with(')') || text.starts_with("static_cast<")) return text;
  const std::size_t open = split_signature(text).name.size();
  return formatted("static_cast<void (*){}>(&{})", text.substr(open), text.substr(0, open));
}

// Declarations that the name expressions need. They count as part of the reached code, so that the
// keys of stored output and of precompiled headers cover them.
void append(source::DeviceText& written, std::string_view declarations) {
  if (declarations.empty()) return;
  written.text += formatted("\n{}", declarations);
  written.tokens = digest_of(encode(written.tokens, declarations));
}

bool is_variable(std::string_view name, const std::vector<VariableTemplate>& templates) {
  const std::string plain = canonical_name(name);
  return std::ranges::count(templates, without_template_arguments(plain), &VariableTemplate::name) >
         0;
}

class CudaCompile {
 public:
  CudaCompile(const Order& order, Translator& translator, HeaderFiles& files,
              const store::Store* store)
      : order_(order),
        translator_(translator),
        recipe_(settled_recipe(order, translator.nvrtc())),
        context_{recipe_, order.toolchain, files, store} {}

  Object run() {
    Reached reached = translator_.reach(context_, order_.names);
    object_.declarations = source::find_kernels(reached.device->outline);
    const bool has_cxx11 = recipe_.options.dialect != "c++03" && recipe_.options.dialect != "c++98";
    TypeProbes probes(find_probe_targets(*reached.device, reached.names), has_cxx11);
    const Names expressions = expressions_for(reached.compiled_names, probes);
    NvrtcOutput output = compile(reached, expressions, probes);
    if (!output.ok) throw rejection(output.log, expressions);

    read_symbols(output.symbols, expressions.size());
    object_.variable_templates = probes.targets().variable_templates;
    object_.auto_templates = probes.targets().auto_templates;
    object_.template_declarations = find_kernel_templates(reached.device->outline);
    note_what_it_embeds(*reached.device);
    object_.raw_log = std::move(output.log);
    object_.arch = recipe_.arch;
    object_.ptx = std::move(output.ptx);
    object_.cubin = std::move(output.cubin);
    object_.lto_ir = std::move(output.lto_ir);
    object_.set_aside = reached.source->set_aside;
    return std::move(object_);
  }

 private:
  // Each name, followed by its probe. A C symbol says nothing of its types, so such kernels follow.
  Names expressions_for(Names names, TypeProbes& probes) const {
    const auto& kernels = object_.declarations;
    for (const auto& kernel : kernels) {
      // A declaration gives the types of a kernel that is linked in.
      const bool is_here = kernel.is_definition || !recipe_.links.empty();
      const bool is_overloaded = std::ranges::any_of(kernels, [&](const auto& other) {
        return other.name == kernel.name && !other.is_extern_c;
      });
      if (kernel.is_extern_c && is_here && !is_overloaded) names.push_back(kernel.name);
    }
    Names expressions;
    for (const auto& name : names) {
      if (is_constant(name)) {
        const auto both = constant_expressions(source_spelling(constant_expression(name)));
        expressions.insert(expressions.end(), both.begin(), both.end());
        continue;
      }
      std::string expression = expression_for(name);
      if (is_variable(name, probes.targets().variable_templates)) {
        probes.add_variable(expression, expressions.size());
        expression.insert(0, "&");
      } else {
        probes.add_kernel(expression, expressions.size());
      }
      expressions.push_back(expression);
      expressions.push_back(probe_expression(expression));
    }
    return expressions;
  }

  // The type probes instantiate what the kernels may not, so they may fail where the code does not.
  NvrtcOutput compile(Reached& reached, const Names& expressions, const TypeProbes& probes) {
    source::DeviceText& written = reached.device->written;
    if (std::ranges::any_of(order_.names, is_constant)) append(written, constant_declarations());
    const std::size_t size_without_probes = written.text.size();
    append(written, probes.declarations());
    Names all = expressions;
    all.insert(all.end(), probes.expressions().begin(), probes.expressions().end());
    // A variant's constants are part of the text, which will not come again.
    const bool expect_more = order_.expect_more && std::ranges::none_of(order_.names, is_variant);
    NvrtcOutput output = translator_.compile(context_, reached, all, expect_more, object_.notes);
    if (output.ok) object_.types = probes.read(output.symbols);
    if (output.ok || probes.expressions().empty()) return output;

    const auto is_optional = [](std::string_view text) { return contains(text, kOptionalMark); };
    blamed_ = blamed_expressions(output.log, all);
    const bool blames_a_name = !std::ranges::all_of(*blamed_, is_optional);
    if (blames_a_name || (blamed_->empty() && !is_optional(output.log))) return output;
    blamed_.reset();
    written.text.resize(size_without_probes);
    output = translator_.compile(context_, reached, expressions, false, object_.notes);
    if (output.ok) {
      object_.notes.push_back(
          formatted("a type of {} can't be instantiated, so its structs are checked only by size",
                    recipe_.name));
    }
    return output;
  }

  void read_symbols(const Names& symbols, std::size_t count) {
    for (std::size_t at = 0; at < count; at += 2) {
      const std::string& symbol = symbols.at(at);
      const std::string* name = at / 2 < order_.names.size() ? &order_.names[at / 2] : nullptr;
      if (name != nullptr && is_constant(*name)) {
        object_.constants.push_back(probed_constant(*name, symbol, symbols.at(at + 1)));
        continue;
      }
      if (name != nullptr) object_.specializations[*name] = symbol;
      if (auto types = probed_types(symbols.at(at + 1)))
        object_.types.signatures[symbol] = std::move(*types);
    }
  }

  void note_what_it_embeds(const source::DeviceCode& device) {
    object_.has_time = device.written.has_time;
    object_.paths = device.written.paths;
    if (!recipe_.wants_debug_info() && !device.written.has_places) return;
    for (const source::CodeFile& file : device.outline.code.files())
      object_.paths.insert(file.path);
  }

  Rejection rejection(const std::string& log, const Names& expressions) {
    Rejection result{readable_log(log)};
    const auto blamed = blamed_ ? *blamed_ : blamed_expressions(log, expressions);
    bool quotes_a_name = false;
    for (std::size_t at = 0; at < order_.names.size(); ++at) {
      if (std::ranges::count(blamed, expressions[2 * at]) +
              std::ranges::count(blamed, expressions[2 * at + 1]) >
          0) {
        result.suspects.push_back(order_.names[at]);
      }
      quotes_a_name =
          quotes_a_name || (!is_constant(order_.names[at]) &&
                            contains(log, formatted("nv_mangled_name {}\n", expressions[2 * at])));
    }
    if (quotes_a_name) {
      Names plain;
      Names templates;
      for (const auto& kernel : object_.declarations)
        (kernel.is_template ? templates : plain).push_back(kernel.name);
      result.log += formatted("\n\nnote: {}", list_of_kernels(plain, templates));
    }
    // Errors in the source make names fail too, so suspects prove nothing about it.
    if (order_.names.size() > 1 &&
        (result.suspects.empty() || result.suspects.size() == order_.names.size())) {
      const NvrtcOutput bare =
          translator_.compile(context_, translator_.reach(context_, {}), {}, false, object_.notes);
      if (!bare.ok) return {readable_log(bare.log), {}, true};
    }
    return result;
  }

  const Order& order_;
  Translator& translator_;
  Recipe recipe_;
  ReadContext context_;
  Object object_;
  /// By a compile that failed with the type probes among its expressions.
  std::optional<Names> blamed_;
};

}  // namespace

Object compile_cuda(const Order& order, Translator& translator, HeaderFiles& files,
                    const store::Store* store) {
  return CudaCompile(order, translator, files, store).run();
}

}  // namespace cukiln::compile
