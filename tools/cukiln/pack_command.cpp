#include <sys/mman.h>

#include <cstdlib>
#include <cukiln/error.hpp>

#include "commands.hpp"
#include "compile/packing.hpp"
#include "console.hpp"
#include "progress_bar.hpp"
#include "request/arch.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/winner.hpp"

namespace cukiln::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

void plan_job(const Jit& jit, const std::string& file, const PackOptions& options, Paths& in_use) {
  const auto document = runner::parse_document(runner::read_job_text(file));
  auto variants = runner::all_winners(document);
  variants.emplace_back();
  for (const auto& settings : variants) {
    runner::Job job = runner::resolve(document, runner::overrides_from(settings));
    for (const auto& path : runner::files_in_use(job)) in_use.push_back(path);
    const auto archs = job.options.arch.empty() ? options.archs : std::vector{job.options.arch};
    for (const auto& arch : archs) {
      job.options.arch = arch;
      runner::make_plan(jit, job);
    }
  }
}

// What jobs need is what their dry runs ask for, with the kernels that fill and verify buffers.
std::vector<compile::RecordedProgram> record_jobs(const PackOptions& options, const Logger& log,
                                                  Paths& in_use) {
  const FileDescriptor memory(::memfd_create("cukiln-record", MFD_CLOEXEC));
  const std::string record = formatted("/proc/self/fd/{}", memory.get());
  ::setenv("CUKILN_RECORD", record.c_str(), 1);
  const Jit jit = runner::jit_with_timeout(options.timeout_seconds);
  ::unsetenv("CUKILN_RECORD");
  for (const auto& file : options.jobs) plan_job(jit, file, options, in_use);
  runner::array_module(jit);
  return compile::read_record(record, log);
}

}  // namespace

Exit pack_command(const PackOptions& options, Console& console) {
  if (options.archs.empty()) throw ArgumentError("pack needs --arch, as in --arch sm_90");
  for (const auto& arch : options.archs) compile::Arch::parse(arch);
  if (options.jobs.empty() && options.records.empty())
    throw ArgumentError("pack needs a job or --record");
  // These are for the programs that use the pack, and may be set for them in this shell.
  for (const char* name : {"CUKILN_PACK", "CUKILN_RECORD", "CUKILN_COMPILE"}) ::unsetenv(name);
  compile::Compiler compiler(
      compile::read_settings(runner::options_with_timeout(options.timeout_seconds)), {});

  Paths in_use(options.records.begin(), options.records.end());
  std::vector<compile::RecordedProgram> programs;
  if (!options.jobs.empty()) programs = record_jobs(options, compiler.log(), in_use);
  for (const auto& record : options.records) {
    for (auto& program : compile::read_record(record, compiler.log()))
      programs.push_back(std::move(program));
  }
  for (const auto& program : programs) {
    if (program.recipe.is_file) in_use.emplace_back(program.recipe.name);
  }
  runner::check_output(options.output, in_use);

  const compile::Packed packed = [&] {
    ProgressBar bar("modules");
    return compile::compile_pack(
        compiler, programs, options.archs,
        [&](std::size_t done, std::size_t total) { bar.show(done, total); });
  }();
  const std::string bytes = store::seal_pack(packed.pack);
  runner::write_output(options.output, bytes);
  console.print(runner::Facts{
      {{"pack", options.output}, {"total_bytes", bytes.size()}, {"modules", packed.modules}}});
  return Exit::done;
}

}  // namespace cukiln::cli
