#include <cukiln/error.hpp>
#include <filesystem>

#include "commands.hpp"
#include "console.hpp"
#include "in_use.hpp"
#include "progress_bar.hpp"
#include "runner/run/describe.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"

namespace cukiln::cli {
namespace {

// Before the compile it refuses what it can at once, and afterwards it knows the headers too.
void check_outputs(const CompileOptions& options, const Program& program) {
  if (options.ptx.empty() && options.cubin.empty()) return;
  runner::Paths in_use = environment_in_use();
  for (auto& file : runner::files_among(program.inputs())) in_use.push_back(std::move(file));
  runner::check_outputs({options.ptx, options.cubin}, std::move(in_use));
}

void write_outputs(const CompileOptions& options, const Module& module, const std::string& arch) {
  if (!options.cubin.empty()) {
    const std::string cubin = module.cubin();
    if (cubin.empty()) throw ArgumentError("--cubin: " + arch + " gives only PTX; use an sm_XX");
    runner::write_output(options.cubin, cubin);
  }
  if (!options.ptx.empty()) runner::write_output(options.ptx, module.ptx());
}

std::vector<Kernel> compile_kernels(const Program& program, const CompileOptions& options) {
  if (options.kernels.empty()) return program.module().kernels();
  if (options.ptx.empty() && options.cubin.empty()) {
    ProgressBar bar("kernels");
    return program.prefetch(options.kernels,
                            [&](std::size_t done) { bar.show(done, options.kernels.size()); });
  }
  const Module module = program.module(options.kernels);
  std::vector<Kernel> kernels;
  kernels.reserve(options.kernels.size());
  for (const auto& name : options.kernels) kernels.push_back(module.kernel(name));
  return kernels;
}

}  // namespace

Exit compile_command(const CompileOptions& options, Console& console) {
  const Source source = Source::file(options.file);
  const ProgramOptions program_options{
      .arch = options.arch,
      .defines = options.defines,
      .include_dirs = {options.include_dirs.begin(), options.include_dirs.end()},
      .options = options.options,
      .link = {options.link.begin(), options.link.end()}};
  const Program program =
      runner::jit_with_timeout(options.timeout_seconds).program(source, program_options);

  check_outputs(options, program);
  const std::vector<Kernel> kernels = compile_kernels(program, options);
  const Module module = kernels.empty() ? program.module() : kernels[0].module();
  check_outputs(options, program);
  write_outputs(options, module, program.arch());

  runner::CompileReport report{
      runner::describe_target(program, program_options), {}, module.templates()};
  for (const auto& kernel : kernels) report.kernels.push_back(runner::describe_kernel(kernel));
  if (options.show_set_aside) report.set_aside = module.set_aside();
  console.print(report);
  return Exit::done;
}

}  // namespace cukiln::cli
