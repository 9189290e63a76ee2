#include "worker/translate/compile_cuda.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "request/arch.hpp"
#include "request/names.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"
#include "worker/describe/probe.hpp"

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
  std::string text;
  source::for_each_word(name, [&](std::string_view word) {
    text.append(name.data(), word.data()).append(source::respelled(word));
    name.remove_prefix(static_cast<std::size_t>(word.data() - name.data()) + word.size());
  });
  text += name;
  if (!text.ends_with(')') || text.starts_with("static_cast<")) return text;
  const std::size_t open = split_signature(text).name.size();
  return formatted("static_cast<void (*){}>(&{})", text.substr(open), text.substr(0, open));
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
    const Reached reached = translator_.reach(context_, order_.names);
    object_.declarations = source::find_kernels(reached.device->outline);
    const Names expressions = expressions_for(reached.names);
    NvrtcOutput output =
        translator_.compile(context_, reached, expressions, order_.expect_more, object_.notes);
    if (!output.ok) throw rejection(output.log, expressions);

    for (std::size_t at = 0; at < expressions.size(); at += 2) {
      const std::string& symbol = output.symbols.at(at);
      if (at / 2 < order_.names.size()) object_.specializations[order_.names[at / 2]] = symbol;
      if (auto types = probed_types(output.symbols.at(at + 1)))
        object_.types[symbol] = std::move(*types);
    }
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
  Names expressions_for(Names names) const {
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
      expressions.push_back(expression_for(name));
      expressions.push_back(probe_expression(expressions.back()));
    }
    return expressions;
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
    const auto blamed = blamed_expressions(log, expressions);
    bool quotes_a_name = false;
    for (std::size_t at = 0; at < order_.names.size(); ++at) {
      if (std::ranges::count(blamed, expressions[2 * at]) +
              std::ranges::count(blamed, expressions[2 * at + 1]) >
          0) {
        result.suspects.push_back(order_.names[at]);
      }
      quotes_a_name =
          quotes_a_name || contains(log, formatted("nv_mangled_name {}\n", expressions[2 * at]));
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
};

}  // namespace

Object compile_cuda(const Order& order, Translator& translator, HeaderFiles& files,
                    const store::Store* store) {
  return CudaCompile(order, translator, files, store).run();
}

}  // namespace cukiln::compile
