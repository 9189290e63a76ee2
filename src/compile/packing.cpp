#include "compile/packing.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "cache/packed.hpp"
#include "request/arch_flags.hpp"
#include "request/flags.hpp"

namespace cukiln::compile {

std::vector<std::string> archs_to_pack(const ProgramOptions& options,
                                       const std::vector<std::string>& archs) {
  const Flags flags = read_flags(options);
  if (!flags.arch.empty()) return {flags.arch};
  std::set<std::string> fitted;
  for (const auto& arch : archs)
    fitted.insert(arch_for_gpu(Arch::parse(arch), flags.named_archs).name());
  return {fitted.begin(), fitted.end()};
}

Packed compile_pack(Compiler& compiler, const std::vector<RecordedProgram>& programs,
                    const std::vector<std::string>& archs,
                    const std::function<void(std::size_t, std::size_t)>& progress) {
  std::set<std::string> targets;
  for (const auto& arch : archs) targets.insert(Arch::parse(arch).name());

  Batch jobs;
  std::vector<std::shared_ptr<const Unit>> units;
  for (const RecordedProgram& program : programs) {
    for (const auto& arch :
         program.recipe.arch_follows_gpu ? targets : std::set{program.recipe.arch}) {
      Recipe recipe = program.recipe;
      recipe.arch = arch;
      recipe.arch_follows_gpu = false;
      const auto& unit = units.emplace_back(compiler.unit_for(std::move(recipe)));
      std::vector<Request> requests;
      requests.reserve(program.requests.size());
      for (const auto& names : program.requests) requests.emplace_back(unit, names);
      const Batch started = compiler.start(requests, Priority::prefetch);
      jobs.insert(jobs.end(), started.begin(), started.end());
    }
  }
  compiler.await(jobs, [&](std::size_t done) { progress(done, jobs.size()); });

  Packed packed;
  for (const auto& job : jobs) {
    add_to_pack(packed.pack, job->request, *compiler.finish(job).artifact);
    packed.modules.push_back(
        formatted("{} for {}", job->request.label(), job->request.unit->recipe.arch));
  }
  for (const auto& unit : units) {
    std::ranges::move(inputs_of(*unit), std::back_inserter(packed.inputs));
  }
  return packed;
}

}  // namespace cukiln::compile
