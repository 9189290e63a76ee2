#include "compile/packing.hpp"

#include <set>

#include "cache/packed.hpp"
#include "request/arch.hpp"

namespace cukiln::compile {

Packed compile_pack(Compiler& compiler, const std::vector<RecordedProgram>& programs,
                    const std::vector<std::string>& archs,
                    const std::function<void(std::size_t, std::size_t)>& progress) {
  std::set<std::string> targets;
  for (const auto& arch : archs) targets.insert(Arch::parse(arch).name());

  Batch jobs;
  for (const RecordedProgram& program : programs) {
    for (const auto& arch :
         program.recipe.arch_follows_gpu ? targets : std::set{program.recipe.arch}) {
      Recipe recipe = program.recipe;
      recipe.arch = arch;
      recipe.arch_follows_gpu = false;
      const auto unit = compiler.unit_for(std::move(recipe));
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
  return packed;
}

}  // namespace cukiln::compile
