#include "worker/linking.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <iterator>
#include <utility>

#include "request/arch.hpp"
#include "request/tool_flags.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"

namespace cukiln::compile {
namespace {

using Format = Linked::Format;

std::vector<std::string> linker_options(const Recipe& recipe, bool optimizes) {
  std::vector<std::string> options{"-arch=" + recipe.arch, "-Xptxas=-v", "-verbose"};
  std::ranges::move(assembler_flags(recipe.options), std::back_inserter(options));
  if (optimizes) {
    options.emplace_back("-lto");
    std::ranges::move(lto_flags(recipe.options), std::back_inserter(options));
  }
  return options;
}

LinkInput code_of(const Object& object, std::string_view name) {
  if (!object.lto_ir.empty()) return {name, object.lto_ir, Format::lto_ir};
  if (object.is_ptx) return {name, object.ptx, Format::ptx};
  return {name, object.cubin, Format::cubin};
}

void absorb(Object& whole, Object& part) {
  whole.raw_log += "\n" + part.raw_log;
  std::ranges::move(part.set_aside, std::back_inserter(whole.set_aside));
  // Its templates can't be given arguments from here.
  std::ranges::copy_if(part.declarations, std::back_inserter(whole.declarations),
                       [](const auto& kernel) { return !kernel.is_template; });
  whole.types.merge(part.types);
  whole.has_time = whole.has_time || part.has_time;
  whole.paths.merge(part.paths);
  whole.linked_ptx.push_back(part.ptx);
}

// Dynamic parallelism calls into the device runtime, which is too large to link on the off chance.
LinkOutput link_with_runtime(std::vector<LinkInput> inputs, const std::vector<std::string>& options,
                             const Toolchain& toolchain, const NvJitLink& linker) {
  LinkOutput output = linker.link(inputs, options);
  if (output.ok || !(contains(output.log, "'cuda") || contains(output.log, "'__cuda")))
    return output;
  const auto runtime = read_file(toolchain.device_runtime);
  if (!runtime) {
    output.log += "\nnote: dynamic parallelism needs libcudadevrt.a, which is not beside NVRTC";
    return output;
  }
  inputs.push_back({toolchain.device_runtime, *runtime, Format::library});
  return linker.link(inputs, options);
}

}  // namespace

bool compiles_relocatable(const Recipe& recipe) { return recipe.options.relocatable; }

void assemble(Object& object, const Recipe& recipe, const NvJitLink& linker) {
  LinkOutput output = linker.link({code_of(object, recipe.name)}, linker_options(recipe, false));
  object.raw_log = replaced(output.log, "application ptx input", recipe.name);
  if (!output.ok) throw Rejection{readable_log(object.raw_log)};
  object.cubin = std::move(output.code);
}

void link(Object& object, std::vector<Object> compiled, const Order& order,
          const NvJitLink& linker) {
  const Recipe& recipe = order.recipe;
  if (Arch::parse(object.arch).is_virtual) {
    throw ArgumentError(
        formatted("linking makes a cubin, so it needs an sm_XX target, not {}", object.arch));
  }
  std::vector<LinkInput> inputs{code_of(object, recipe.name)};
  auto part = compiled.begin();
  for (const Linked& linked : recipe.links) {
    if (linked.format == Format::cuda) {
      inputs.push_back(code_of(*part, linked.name));
      absorb(object, *part++);
    } else {
      inputs.push_back({linked.name, linked.bytes, linked.format});
      if (linked.format == Format::ptx) object.linked_ptx.push_back(linked.bytes);
    }
  }

  const bool has_ir = std::ranges::count(inputs, Format::lto_ir, &LinkInput::format) > 0;
  auto options = linker_options(recipe, has_ir || recipe.options.lto);
  LinkOutput output = link_with_runtime(inputs, options, order.toolchain, linker);
  if (!output.ok) throw Rejection{readable_log(output.log)};
  if (!object.lto_ir.empty()) {
    options.emplace_back("-ptx");  // refused unless every input has LTO-IR
    object.ptx = linker.link(inputs, options).code;
  }
  object.raw_log += "\n" + output.log;
  object.cubin = std::move(output.code);
  object.is_linked = true;
}

}  // namespace cukiln::compile
