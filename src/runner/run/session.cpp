#include "runner/run/session.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/device.hpp"
#include "runner/check/checker.hpp"
#include "runner/job/job_space.hpp"
#include "runner/run/bench.hpp"
#include "runner/run/output_file.hpp"
#include "runner/tune/winner.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

void verify_and_save(const Workspace& workspace, RunReport& report) {
  for (ArrayId id = 0; id < report.arrays.size(); ++id) {
    workspace.verify(id, report.arrays[id]);
    report.arrays[id].saved = workspace.job().arrays[id].save;
    if (!report.arrays[id].saved.empty()) workspace.save(id);
  }
}

// A run may set an axis to what the constraints rule out, so the space is taken as it is written.
void check_space(const Document& document, Assignments settings) {
  const auto axes = axis_names(document);
  if (axes.empty()) return;
  std::erase_if(settings,
                [&](const Assignment& one) { return std::ranges::count(axes, one.name) > 0; });
  read_space(document, settings);
}

}  // namespace

JitOptions options_with_timeout(double compile_seconds) {
  return {.compile_timeout = std::chrono::ceil<std::chrono::milliseconds>(
              std::chrono::duration<double>(compile_seconds))};
}

Job job_of(const Task& task, const Document& document, const Assignments& settings) {
  Job job = resolve(document, settings);
  if (!task.arch.empty()) job.options.arch = task.arch;
  if (task.check) ask_for_line_info(job.options);
  return job;
}

std::string gpu_name() try {
  return driver::describe(driver::current_device()).name;
} catch (const UnavailableError& error) {
  throw UnavailableError(
      formatted("{}\nNothing was launched. run --dry-run compiles and checks a job without a GPU.",
                error.what()));
}

Answer Session::perform(const Task& task) {
  if (!jit_) jit_ = jit_with_timeout(task.compile_timeout_seconds);
  limit_.time = std::chrono::duration<double>(task.timeout_seconds);
  const Document document = parse_document(task.job);
  const Assignments winner =
      task.use_winner ? stored_winner(document, task.settings) : Assignments();
  const Plan plan = make_plan(*jit_, job_of(task, document, combined(task.settings, winner)));
  if (task.kind == Task::Kind::trial || task.kind == Task::Kind::final_trial) {
    Answer answer = try_out(plan, task, document);
    for (const InputFile& input : plan.inputs) answer.inputs.push_back({input});
    return answer;
  }

  Paths in_use = files_among(plan.inputs);
  in_use.insert(in_use.end(), task.in_use.begin(), task.in_use.end());
  check_saves(plan.job, std::move(in_use));
  if (task.kind == Task::Kind::dry_run) check_space(document, task.settings);
  RunReport report = describe_plan(plan);
  report.tuned = winner;
  if (task.check) {
    check(plan, task, report);
  } else if (task.kind != Task::Kind::dry_run) {
    execute(plan, task, report);
  }
  return {report.failed() ? Exit::wrong_result : Exit::done,
          task.format == Task::Format::json
              ? to_json(report)
              : to_text(report, task.format == Task::Format::coloured_text)};
}

void Session::execute(const Plan& plan, const Task& task, RunReport& report) {
  report.device = gpu().name;
  const Workspace workspace(plan, gpu().kernels, limit_);
  const auto fresh = task.kind == Task::Kind::bench ? workspace.checksums() : Checksums();
  workspace.run(plan.job.launches);
  verify_and_save(workspace, report);
  if (task.kind == Task::Kind::bench && !report.failed()) {
    report.timing = Bench(workspace, fresh, stopwatch(), limit_).report();
  }
}

void Session::check(const Plan& plan, const Task& task, RunReport& report) {
  const CheckedPlan checked = instrument_plan(*jit_, plan);
  if (task.kind == Task::Kind::dry_run) {
    report.check = {.unchecked = list_unchecked(checked)};
    return;
  }
  report.device = gpu().name;
  const Workspace workspace(checked.plan, gpu().kernels, limit_);
  Checker checker(*jit_, checked, workspace);
  checker.run();
  verify_and_save(workspace, report);
  checker.add_to(report);
}

Answer Session::try_out(const Plan& plan, const Task& task, const Document& document) {
  const DefaultOutputs* expected =
      task.comparison ? &default_outputs(task, document, *task.comparison) : nullptr;
  const std::string key = data_key(document, task.settings);
  if (std::exchange(gpu().spare_key, key) != key) gpu().spare = {};
  Workspace workspace(plan, gpu().kernels, limit_, std::exchange(gpu().spare, {}));
  const auto fresh = workspace.checksums();
  workspace.run(plan.job.launches);
  for (ArrayId id = 0; id < plan.job.arrays.size(); ++id) {
    const ArraySpec& spec = plan.job.arrays[id];
    ArrayReport array{spec.name, spec.is_global, spec.dtype, spec.shape};
    workspace.verify(id, array);
    // The arrays are not kept: a kernel that is wrong may have written to any of them.
    if (array.failed()) return {Exit::wrong_result, array.name + ": " + summary_of(array)};
  }
  if (expected != nullptr) {
    if (const auto difference = expected->find_difference(workspace, fresh))
      return {Exit::wrong_result, *difference};
  }
  const auto rule =
      task.kind == Task::Kind::trial ? StopRule::quick(task.rival_ms) : StopRule::thorough();
  Answer answer{.times_ms = Bench(workspace, fresh, stopwatch(), limit_).flushed(rule)};
  gpu().spare = std::move(workspace).release();
  return answer;
}

const DefaultOutputs& Session::default_outputs(const Task& task, const Document& document,
                                               const DefaultComparison& comparison) {
  auto& outputs = gpu().default_outputs;
  const std::string key = encode(task.job, task.arch, comparison);
  if (std::exchange(gpu().default_key, key) != key) outputs.reset();
  if (outputs) return *outputs;
  const Plan plan = make_plan(*jit_, job_of(task, document, comparison.settings));
  return outputs.emplace(plan, gpu().kernels, limit_, comparison.may_differ);
}

Session::Gpu& Session::gpu() {
  if (gpu_) return *gpu_;
  gpu_name();  // its error says more than the context's would
  return gpu_.emplace(*jit_);
}

Stopwatch& Session::stopwatch() {
  if (auto& stopwatch = gpu().stopwatch) return *stopwatch;
  return gpu().stopwatch.emplace(gpu().kernels.stopwatch());
}

}  // namespace cukiln::runner
