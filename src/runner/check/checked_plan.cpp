#include "runner/check/checked_plan.hpp"

#include <cukiln/error.hpp>
#include <utility>

#include "request/flags.hpp"
#include "runner/arrays/device_sources.hpp"
#include "runner/check/kernel_rules.hpp"
#include "runner/job/errors.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::runner {
namespace {

// PTX for the oldest architecture serves them all.
std::string hooks_ptx(const Jit& jit, const std::string& arch) {
  const bool is_volta = arch.ends_with("_70") || arch.ends_with("_72");
  const auto source = Source::text("hooks.cu", "#include \"check_hooks.cuh\"", device_headers());
  return jit.program(source, {.arch = is_volta ? "compute_70" : "compute_75"}).module().ptx();
}

// `type` is C++'s or PTX's.
Scalar real_type_named(std::string_view type) {
  if (type == ".f16") return Scalar::float16;
  if (type == ".f32") return Scalar::float32;
  if (type == ".f64") return Scalar::float64;
  const Scalar scalar = scalar_of_type(type);
  return is_floating(scalar) ? scalar : Scalar::other;
}

// The arguments have passed the checks of the C++ signature. PTX may declare the same parameter as
// plain bits, so a number is given in the form that C++ would have converted it to.
void convert_number(ArgumentSpec& argument, const ParamInfo& original, const ParamInfo& in_ptx) {
  const auto* number = std::get_if<Number>(&argument);
  if (number == nullptr || original.type == in_ptx.type) return;
  const Scalar real = real_type_named(original.type);
  if (real == Scalar::other) {
    if (const auto whole = as_whole(*number)) argument = Number(*whole);
  } else if (real_type_named(in_ptx.type) == Scalar::other) {
    const std::uint64_t bits = encode_real(as_real(*number), real);
    argument = StructArgument{{reinterpret_cast<const char*>(&bits), original.size}};
  }
}

void retarget(LaunchSpec& launch, const Module& original, const Module& instrumented) {
  const Kernel from = original.kernel(launch.kernel);
  launch.kernel = from.info().symbol;
  const Kernel to = instrumented.kernel(launch.kernel);
  for (std::size_t at = 0; at < launch.args.size(); ++at) {
    convert_number(launch.args[at], from.info().params[at], to.info().params[at]);
  }
}

}  // namespace

void ask_for_line_info(ProgramOptions& options) {
  // Optimizing at link time would leave no PTX to instrument.
  if (compile::remove_flags_for(&compile::CompileOptions::lto, options)) {
    options.options.emplace_back("-rdc=true");
  }
  options.options.emplace_back("-lineinfo");
}

CheckedPlan instrument_plan(const Jit& jit, const Plan& plan) {
  const std::string code = plan.module.ptx();
  const auto entries = ptx::read_outline(code).entries;
  const ptx::KernelRules rules = rules_for(plan, entries);
  CheckedPlan checked{plan, {}, ptx::instrument(code, hooks_ptx(jit, plan.target.arch), rules)};

  Job& job = checked.plan.job;
  // The instrumented code has no debug information.
  compile::remove_flags_for(&compile::CompileOptions::debug, job.options);
  if (checked.code.has_functions || !job.options.link.empty()) {
    if (const auto limit = function_register_limit(entries, rules))
      job.options.options.push_back(formatted("--maxrregcount={}", *limit));
  }
  try {
    const Source source = located(job.name + ": with --check", [&] {
      return Source::text("instrumented.ptx", checked.code.text);
    });
    checked.plan.module = jit.program(source, job.options).module();
  } catch (const CompileError& error) {
    if (error.log().empty()) throw;
    throw CompileError(job.name + ": the code does not assemble with --check", error.log());
  }
  for (const auto& launch : job.launches) {
    checked.kernel_names.push_back(launch.kernel);
    if (rules.contains(plan.module.kernel(launch.kernel).info().symbol)) continue;
    checked.linked_kernels.insert(launch.kernel);
    checked.code.has_other_memory = true;
  }
  for (auto* launches : {&job.launches, &job.reference}) {
    for (auto& launch : *launches) retarget(launch, plan.module, checked.plan.module);
  }
  // The shadow memory is settled between launches, so they can't overlap.
  for (auto& launch : job.launches) launch.config.dependent = false;
  return checked;
}

}  // namespace cukiln::runner
