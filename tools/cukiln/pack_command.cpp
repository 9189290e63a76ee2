#include <sys/mman.h>

#include <cukiln/error.hpp>

#include "commands.hpp"
#include "compile/packing.hpp"
#include "console.hpp"
#include "in_use.hpp"
#include "progress_bar.hpp"
#include "request/arch.hpp"
#include "runner/run/output_file.hpp"
#include "runner/run/session.hpp"
#include "runner/tune/winner.hpp"
#include "runtime/jit_access.hpp"

namespace cukiln::cli {
namespace {

using runner::Paths;

// The pack and the other settings of the environment are meant for the programs that use the pack.
Jit jit_recording_to(const std::string& record, const PackOptions& options) {
  JitOptions jit_options = runner::options_with_timeout(options.timeout_seconds);
  jit_options.use_pack = false;
  jit_options.may_compile = true;
  jit_options.record = record;
  return Jit(jit_options);
}

void plan_job(const Jit& jit, const std::string& file, const PackOptions& options, Paths& in_use) {
  const auto document = runner::parse_document(runner::read_job_text(file));
  auto variants = runner::all_winners(document);
  variants.emplace_back();
  for (const auto& settings : variants) {
    runner::Job job = runner::resolve(document, settings);
    for (const auto& path : runner::files_in_use(job)) in_use.push_back(path);
    for (const auto& arch : compile::archs_to_pack(job.options, options.archs)) {
      job.options.arch = arch;
      runner::make_plan(jit, job);
    }
  }
}

}  // namespace

Exit pack_command(const PackOptions& options, Console& console) {
  if (options.archs.empty()) throw ArgumentError("pack needs --arch, as in --arch sm_90");
  for (const auto& arch : options.archs) compile::Arch::parse(arch);
  if (options.jobs.empty() && options.records.empty())
    throw ArgumentError("pack needs a job or --record");
  if (options.output.empty()) throw ArgumentError("-o needs the name of a file");

  // Jobs need what their dry runs ask for, and the kernels that fill and verify buffers.
  const FileDescriptor memory(::memfd_create("cukiln-record", MFD_CLOEXEC));
  std::vector<std::string> records = options.records;
  const std::string record_of_jobs = formatted("/proc/self/fd/{}", memory.get());
  const Jit jit = jit_recording_to(record_of_jobs, options);
  Paths in_use = toolkit_in_use();
  in_use.insert(in_use.end(), records.begin(), records.end());
  for (const auto& file : options.jobs) plan_job(jit, file, options, in_use);
  if (!options.jobs.empty()) {
    runner::array_module(jit);
    records.insert(records.begin(), record_of_jobs);
  }
  runner::check_outputs({options.output}, in_use);

  compile::Compiler& compiler = detail::JitAccess::compiler(jit);
  std::vector<compile::RecordedProgram> programs;
  for (const auto& record : records) {
    for (auto& program : compile::read_record(record, compiler.log()))
      programs.push_back(std::move(program));
  }
  const compile::Packed packed = [&] {
    ProgressBar bar("modules");
    return compile::compile_pack(
        compiler, programs, options.archs,
        [&](std::size_t done, std::size_t total) { bar.show(done, total); });
  }();
  runner::check_not_in_use(options.output, runner::files_among(packed.inputs));
  const std::string bytes = store::seal_pack(packed.pack);
  runner::write_output(options.output, bytes);
  console.print(runner::Facts{
      {{"pack", options.output}, {"total_bytes", bytes.size()}, {"modules", packed.modules}}});
  return Exit::done;
}

}  // namespace cukiln::cli
