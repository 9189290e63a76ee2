#include <cukiln/jit.hpp>
#include <utility>

#include "driver/device.hpp"
#include "ptx/outline.hpp"
#include "request/arch.hpp"
#include "request/flags.hpp"
#include "request/link_inputs.hpp"
#include "runtime/access.hpp"
#include "runtime/program_state.hpp"

namespace cukiln {
namespace {

std::string arch_of_gpu() {
  if (!driver::available()) return compile::Arch{}.name();
  return compile::Arch{driver::describe(driver::current_device()).capability}.name();
}

}  // namespace

Jit::Jit(const JitOptions& options)
    : state_(std::make_shared<detail::JitState>(compile::read_settings(options), options.log)) {
  state_->services->compiler.call_while_waiting(options.while_waiting);
}

Program Jit::program(const Source& source, const ProgramOptions& options) const {
  compile::Compiler& compiler = state_->services->compiler;
  compile::Flags flags = compile::read_flags(options);
  for (const auto& note : flags.notes) compiler.log().warn(note);

  using Format = compile::Linked::Format;
  const auto input_of = [](const Source& it) {
    const bool is_ptx = it.name_.ends_with(".ptx") || ptx::is_ptx(it.code_);
    compile::Linked input{it.name_, it.code_, is_ptx ? Format::ptx : Format::cuda, it.is_file_, {}};
    for (const auto& header : it.headers_) input.headers.push_back({header.name, header.code});
    return input;
  };
  compile::Linked own = input_of(source);
  compile::Recipe recipe;
  recipe.name = std::move(own.name);
  recipe.code = std::move(own.bytes);
  recipe.is_file = own.is_file;
  recipe.is_ptx = own.format == Format::ptx;
  recipe.headers = std::move(own.headers);
  for (const auto& input : options.link) {
    const auto* path = std::get_if<std::filesystem::path>(&input);
    recipe.links.push_back(path != nullptr ? compile::read_link_input(options.base_dir / *path)
                                           : input_of(std::get<Source>(input)));
  }
  recipe.include_dirs = std::move(flags.include_dirs);
  recipe.options = std::move(flags.options);
  recipe.flags = std::move(flags.in_order);
  recipe.named_archs = std::move(flags.named_archs);
  recipe.arch_follows_gpu = flags.arch.empty();
  recipe.arch = recipe.arch_follows_gpu ? arch_of_gpu() : flags.arch;
  return detail::Access::make<Program>(
      std::make_shared<detail::ProgramState>(state_, compiler.unit_for(std::move(recipe))));
}

JitStats Jit::stats() const { return state_->services->compiler.stats(); }

}  // namespace cukiln
