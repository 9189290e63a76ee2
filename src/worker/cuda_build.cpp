#include "worker/cuda_build.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "ptx/outline.hpp"
#include "request/arch.hpp"
#include "request/names.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"
#include "worker/describe/describe.hpp"
#include "worker/describe/probe.hpp"
#include "worker/translate.hpp"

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

// The order's recipe with nothing left to choose, and with the toolkit's folders.
Recipe settled_recipe(const Order& order, const Arch& arch) {
  Recipe recipe = order.recipe;
  recipe.arch = arch.name();
  if (recipe.options.dialect.empty() && std::ranges::any_of(order.names, needs_cxx20)) {
    recipe.options.dialect = "c++20";
  }
  const auto& toolkit = order.toolchain.include_dirs;
  recipe.include_dirs.insert(recipe.include_dirs.end(), toolkit.begin(), toolkit.end());
  return recipe;
}

// A C symbol says nothing of its types, so such kernels are probed along with the specializations.
// They are guessed from the source, and only a wrong or missing guess costs another compile.
class CudaBuild {
 public:
  CudaBuild(const Order& order, Frontend& frontend, HeaderFiles& files)
      : order_(order),
        frontend_(frontend),
        files_(files),
        arch_(supported_arch(order.recipe, frontend.nvrtc())),
        recipe_(settled_recipe(order, arch_)) {}

  Object run() {
    Names c_kernels = guessed_c_kernels();
    Translation translation = compile(order_.names, c_kernels);
    if (!translation.output.ok && blames_any(translation.output.log, c_kernels)) {
      c_kernels.clear();
      translation = compile(order_.names, c_kernels);
    }
    object_.declarations = translation.kernels;
    if (!translation.output.ok) throw rejection(translation.output.log, c_kernels);

    if (Names actual = c_kernels_in(translation.output.ptx);
        !std::ranges::includes(c_kernels, actual)) {
      if (auto probed = compile(order_.names, actual); probed.output.ok) {
        translation = std::move(probed);
        c_kernels = std::move(actual);
      }
    }
    return object_from(std::move(translation), c_kernels);
  }

 private:
  // Each name, followed by its probe.
  static Names expressions_for(const Names& names, const Names& c_kernels) {
    Names expressions;
    for (const auto* group : {&names, &c_kernels}) {
      for (const auto& name : *group) {
        expressions.push_back(name);
        expressions.push_back(probe_expression(name));
      }
    }
    return expressions;
  }

  Translation compile(const Names& names, const Names& c_kernels) {
    return translate(frontend_, recipe_, expressions_for(names, c_kernels), files_,
                     order_.expect_more);
  }

  static bool blames_any(const std::string& log, const Names& names) {
    return std::ranges::any_of(names, [&](const auto& name) {
      return contains(log, formatted("nv_mangled_name {}\n", name));
    });
  }

  Names guessed_c_kernels() const {
    Names names;
    for (const auto& kernel : source::find_kernels(order_.recipe.code)) {
      // A declaration gives the types of a kernel that is linked in.
      const bool is_here = kernel.is_definition || !order_.recipe.links.empty();
      if (kernel.is_extern_c && is_here && !kernel.is_conditional) {
        names.push_back(kernel.name);
      }
    }
    std::ranges::sort(names);
    return names;
  }

  Names c_kernels_in(const std::string& ptx) const {
    Names names;
    for (const auto& entry : ptx::read_outline(ptx).entries) {
      if (demangled(entry.name) != entry.name) continue;
      names.emplace_back(entry.name);
      for (const auto& kernel : object_.declarations) {
        if (kernel.is_extern_c && kernel.name.ends_with(formatted("::{}", entry.name))) {
          names.back() = kernel.name;
        }
      }
    }
    std::ranges::sort(names);
    return names;
  }

  Rejection rejection(const std::string& log, const Names& c_kernels) {
    Rejection result{readable_log(log)};
    const auto blamed = blamed_expressions(log, expressions_for(order_.names, c_kernels));
    for (const auto& name : order_.names) {
      if (std::ranges::count(blamed, name) + std::ranges::count(blamed, probe_expression(name)) >
          0) {
        result.suspects.push_back(name);
      }
    }
    if (blames_any(log, order_.names)) {
      Names plain;
      Names templates;
      for (const auto& kernel : object_.declarations) {
        (kernel.is_template ? templates : plain).push_back(kernel.name);
      }
      result.log += formatted("\n\nnote: {}", list_of_kernels(plain, templates));
    }
    if (order_.names.size() > 1) {
      // Errors in the source make names fail too, so suspects prove nothing about it.
      const bool all_suspect = result.suspects.size() == order_.names.size();
      if (result.suspects.empty() || all_suspect) {
        if (const auto bare = compile({}, {}); !bare.output.ok) {
          return {readable_log(bare.output.log), {}, true};
        }
      }
    }
    return result;
  }

  Object object_from(Translation translation, const Names& c_kernels) {
    NvrtcOutput& output = translation.output;
    for (std::size_t at = 0; at < order_.names.size() + c_kernels.size(); ++at) {
      const std::string& symbol = output.symbols.at(2 * at);
      if (at < order_.names.size()) object_.specializations[order_.names[at]] = symbol;
      if (auto types = probed_types(output.symbols.at(2 * at + 1))) {
        object_.types[symbol] = std::move(*types);
      }
    }
    object_.raw_log = std::move(output.log);
    object_.arch = arch_.name();
    object_.ptx = std::move(output.ptx);
    object_.cubin = std::move(output.cubin);
    object_.lto_ir = std::move(output.lto_ir);
    object_.set_aside = std::move(translation.set_aside);
    return std::move(object_);
  }

  const Order& order_;
  Frontend& frontend_;
  HeaderFiles& files_;
  Arch arch_;
  Recipe recipe_;
  Object object_;
};

}  // namespace

Object build_cuda(const Order& order, Frontend& frontend, HeaderFiles& files) {
  return CudaBuild(order, frontend, files).run();
}

}  // namespace cukiln::compile
