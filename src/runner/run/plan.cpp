#include "runner/run/plan.hpp"

#include <algorithm>
#include <set>

#include "request/variant.hpp"
#include "runner/arrays/device_sources.hpp"
#include "runner/job/errors.hpp"
#include "runner/job/formula.hpp"
#include "runner/job/words.hpp"
#include "runner/run/binding.hpp"
#include "runner/run/describe.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::vector<const LaunchSpec*> all_launches(const Job& job) {
  std::vector<const LaunchSpec*> all;
  for (const auto& spec : job.launches) all.push_back(&spec);
  for (const auto& spec : job.reference) all.push_back(&spec);
  return all;
}

Source source_of(const Job& job) {
  if (job.source.empty()) return located(job.name, [&] { return Source::text("code", job.code); });
  return located(job.name + ": source", [&] { return Source::file(job.source); });
}

std::vector<std::pair<const Formula*, Scalar>> formulas_of(const Job& job) {
  std::vector<std::pair<const Formula*, Scalar>> formulas;
  for (const auto& array : job.arrays) {
    for (const auto* contents : {&array.init, &array.expect}) {
      const auto* formula = *contents ? std::get_if<Formula>(&**contents) : nullptr;
      if (formula != nullptr)
        formulas.emplace_back(formula,
                              contents == &array.init ? array.dtype : array.expected_dtype());
    }
  }
  return formulas;
}

std::map<std::string, Kernel> compile_formulas(const Jit& jit, const Job& job) {
  std::map<std::string, Kernel> kernels;
  const auto formulas = formulas_of(job);
  if (formulas.empty()) return kernels;
  try {
    const Module module = formulas_program(jit, formulas_code(job)).module();
    for (std::size_t n = 0; n < formulas.size(); ++n) {
      kernels.emplace(formulas[n].first->json_path, module.kernel(formula_kernel_name(n)));
    }
  } catch (const CompileError& error) {
    if (error.log().empty()) throw;
    throw CompileError(
        job.name + ": a formula does not compile" + formula_advice(error.log(), job.arrays),
        error.log());
  }
  return kernels;
}

void check_global(const ArraySpec& global, const std::vector<ArraySpec>& arrays,
                  const Module& module) {
  std::vector<std::string> known;
  for (const auto& variable : module.variables()) {
    known.push_back(variable.name);
    if (variable.name != global.name) continue;
    const std::uint64_t bytes = global.count * scalar_size(global.dtype);
    if (bytes == variable.size) {
      try {
        if (global.holds_pointers)
          return module.check_variable(global.name, {bytes, members_of(global, 0, arrays)});
        return module.check_variable(global.name, global.dtype, global.count);
      } catch (const ArgumentError& error) {
        throw ArgumentError(
            formatted("{}: {}", global.where,
                      with_remedy(error.what(),
                                  global.holds_pointers ? R"("as": "void")" : "the dtype uint8")));
      }
    }
    throw ArgumentError(formatted("{}: the variable has {}, but the shape {} of {} takes {}",
                                  global.where, counted(variable.size, "byte"),
                                  spelled_shape(global.shape), scalar_name(global.dtype), bytes));
  }
  throw ArgumentError(formatted("{}: the module has no variable {}{}", global.where,
                                in_quotes(global.name), suggestion(global.name, known)));
}

void choose_shape(LaunchSpec& spec, const Module& module) {
  if (!spec.problem) return;
  spec.config.block = located(spec.where, [&] {
    return module.kernel(spec.kernel).config_for(*spec.problem, spec.config.shared_bytes).block;
  });
  spec.config.grid = grid_covering(*spec.problem, spec.config.block, spec.config.cluster);
}

// The variants join the other kernels in one module, so that they all see the same variables.
void specialize_launches(Plan& plan, const Program& program, std::span<void* const> addresses) {
  std::vector<LaunchSpec*> to_shape;
  bool has_variants = false;
  for (auto* launches : {&plan.job.launches, &plan.job.reference}) {
    for (LaunchSpec& spec : *launches) {
      if (spec.specialize.empty()) continue;
      spec.kernel = bind_launch(plan, spec, addresses, nullptr).kernel_name();
      // A variant has other registers, and so may be best with another block.
      if (std::ranges::count(spec.specialize, compile::kBlockName) == 0) to_shape.push_back(&spec);
      spec.specialize.clear();
      has_variants = true;
    }
  }
  if (!has_variants) return;
  plan.module = located(plan.job.name, [&] { return program.module(kernel_names(plan.job)); });
  for (LaunchSpec* spec : to_shape) choose_shape(*spec, plan.module);
}

}  // namespace

std::vector<std::string> kernel_names(const Job& job) {
  std::set<std::string> names;
  for (const auto* spec : all_launches(job)) names.insert(spec->kernel);
  return {names.begin(), names.end()};
}

Program program_of(const Jit& jit, const Job& job) {
  const Source source = source_of(job);
  return located(job.name, [&] { return jit.program(source, job.options); });
}

std::string formula_kernel_name(std::size_t position) { return formatted("formula{}", position); }

std::string formulas_code(const Job& job) {
  std::string code;
  std::size_t position = 0;
  for (const auto& [formula, dtype] : formulas_of(job)) {
    code += formula_kernel(formula_kernel_name(position++), *formula, dtype, job.arrays);
  }
  return code;
}

Program formulas_program(const Jit& jit, const std::string& code) {
  return jit.program(
      Source::text("formulas.cu", "#include \"formula.cuh\"\n" + code, device_headers()));
}

Launch bind_launch(const Plan& plan, const LaunchSpec& spec, std::span<void* const> addresses,
                   const TextureViews* images) {
  const Kernel generic =
      located(spec.where + ".kernel", [&] { return plan.module.kernel(spec.kernel); });
  const Kernel kernel =
      located(spec.where + ".specialize", [&] { return generic.specialize(spec.specialize); });
  const auto& params = kernel.info().params;
  if (spec.args.size() != params.size()) {
    std::vector<std::string> wanted;
    wanted.reserve(params.size());
    for (const auto& param : params) wanted.emplace_back(trimmed(param.type + " " + param.name));
    throw ArgumentError(formatted("{}.args: {} takes {} ({}), but got {}", spec.where, spec.kernel,
                                  counted(params.size(), "argument"), joined(wanted),
                                  spec.args.size()));
  }
  Launch launch = kernel.prepare();
  launch.set_config(spec.config);
  for (std::size_t n = 0; n < spec.args.size(); ++n) {
    located(formatted("{}.args[{}]", spec.where, n), [&] {
      set_argument(launch, n, params[n], spec.args[n], {plan.job.arrays, addresses, images});
    });
  }
  located(spec.where, [&] { launch.check(); });
  return launch;
}

Plan make_plan(const Jit& jit, Job job) {
  const Program program = program_of(jit, job);
  Module module = located(job.name, [&] { return program.module(kernel_names(job)); });
  for (auto& spec : job.launches) choose_shape(spec, module);
  for (auto& spec : job.reference) choose_shape(spec, module);
  Target target = describe_target(program, job.options);
  Plan plan{std::move(job), std::move(target), std::move(module), {}, program.inputs()};

  // The addresses are not null, since null would also suit a parameter that takes no buffer.
  const std::vector<void*> stand_ins(plan.job.arrays.size(), reinterpret_cast<void*>(1L << 40));
  specialize_launches(plan, program, stand_ins);
  for (const auto& array : plan.job.arrays) {
    if (array.is_global) check_global(array, plan.job.arrays, plan.module);
  }
  for (const auto* spec : all_launches(plan.job)) bind_launch(plan, *spec, stand_ins, nullptr);
  plan.formulas = compile_formulas(jit, plan.job);
  return plan;
}

RunReport describe_plan(const Plan& plan) {
  RunReport report{plan.target, std::nullopt, {}, {}};
  std::set<std::string> seen;
  for (const auto* spec : all_launches(plan.job)) {
    if (!seen.insert(spec->kernel).second) continue;
    report.kernels.push_back(describe_kernel(plan.module.kernel(spec->kernel), spec->config));
  }
  for (const auto& array : plan.job.arrays) {
    report.arrays.push_back({array.name, array.is_global, array.dtype, array.shape});
  }
  return report;
}

}  // namespace cukiln::runner
