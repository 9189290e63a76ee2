#include "runner/run/plan.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "runner/arrays/device_sources.hpp"
#include "runner/job/errors.hpp"
#include "runner/job/formula.hpp"
#include "runner/job/words.hpp"
#include "runner/run/describe.hpp"
#include "runner/run/views.hpp"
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
      if (formula != nullptr) formulas.emplace_back(formula, array.dtype);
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

void check_global(const ArraySpec& global, const std::vector<VariableInfo>& variables) {
  std::vector<std::string> known;
  for (const auto& variable : variables) {
    known.push_back(variable.name);
    if (variable.name != global.name) continue;
    const std::uint64_t bytes = global.count * scalar_size(global.dtype);
    if (bytes == variable.size) return;
    throw ArgumentError(formatted("{}: the variable has {}, but the shape {} of {} takes {}",
                                  global.where, counted(variable.size, "byte"),
                                  spelled_shape(global.shape), scalar_name(global.dtype), bytes));
  }
  throw ArgumentError(formatted("{}: the module has no variable {}{}", global.where,
                                in_quotes(global.name), suggestion(global.name, known)));
}

// `256.0` suits an integer parameter, and `1e10` a float that would not hold the integer exactly.
// An untyped PTX parameter, as `.b32`, could mean either, so there the spelling stands.
void set_number(Launch& launch, std::size_t position, const ParamInfo& param,
                const Number& number) {
  const auto set = [&](auto value) { launch.set_param(position, value); };
  try {
    std::visit(set, number);
  } catch (const ArgumentError&) {
    const auto whole = as_whole(number);
    if (!whole || param.type.starts_with(".b")) throw;
    std::visit(set, *whole);
  }
}

void set_argument(Launch& launch, std::size_t position, const ParamInfo& param,
                  const ArgumentSpec& argument, const Job& job, std::span<void* const> addresses,
                  const TextureViews* images) {
  if (const auto* number = std::get_if<Number>(&argument)) {
    set_number(launch, position, param, *number);
  } else if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
    const ArraySpec& array = job.arrays[buffer->array];
    try {
      launch.set_param(position, Argument::pointer(addresses[buffer->array], array.dtype));
    } catch (const ArgumentError& error) {
      throw ArgumentError(formatted("{} (buffer {} holds {})", error.what(), in_quotes(array.name),
                                    scalar_name(array.dtype)));
    }
  } else if (const auto* record = std::get_if<StructArgument>(&argument)) {
    std::string bytes = record->bytes;
    for (const auto& [offset, id] : record->pointers) {
      std::memcpy(&bytes[offset], &addresses[id], sizeof(void*));
    }
    launch.set_param(position, Argument::bytes(bytes.data(), bytes.size()));
  } else if (const auto* image = std::get_if<ImageArgument>(&argument)) {
    if (param.size != sizeof(CUtexObject) || param.type.ends_with('*') || param.type == "double") {
      throw ArgumentError(formatted("the parameter is '{}', but got a {} object", param.type,
                                    image->is_surface ? "surface" : "texture"));
    }
    launch.set_param(position, images != nullptr ? images->handle(*image) : 0);
  } else if (const auto* map = std::get_if<TensorMapArgument>(&argument)) {
    CUtensorMap encoded{};
    if (images != nullptr)
      encoded = encode_tensor_map(*map, job.arrays[map->array], addresses[map->array]);
    launch.set_param(position, encoded);
  } else {
    launch.set_param(position, nullptr);
  }
}

void choose_shape(LaunchSpec& spec, const Module& module) {
  if (!spec.problem) return;
  spec.config.block = located(spec.where, [&] {
    return module.kernel(spec.kernel).config_for(*spec.problem, spec.config.shared_bytes).block;
  });
  spec.config.grid = grid_covering(*spec.problem, spec.config);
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
  const Kernel kernel =
      located(spec.where + ".kernel", [&] { return plan.module.kernel(spec.kernel); });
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
    located(formatted("{}.args[{}]", spec.where, n),
            [&] { set_argument(launch, n, params[n], spec.args[n], plan.job, addresses, images); });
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

  for (const auto& array : plan.job.arrays) {
    if (array.is_global) check_global(array, plan.module.variables());
  }
  // The addresses are not null, since null would also suit a parameter that takes no buffer.
  const std::vector<void*> stand_ins(plan.job.arrays.size(), reinterpret_cast<void*>(1L << 40));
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
