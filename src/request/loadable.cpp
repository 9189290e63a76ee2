#include "request/loadable.hpp"

#include "ptx/whole_program.hpp"
#include "request/arch.hpp"

namespace cukiln::compile {

const std::string* loadable_code(const Artifact& artifact, int capability) {
  const Arch arch = Arch::parse(artifact.arch);
  if (!arch.ptx_runs_on(capability)) return nullptr;
  if (artifact.cubin.empty()) return &artifact.ptx;
  if (arch.cubin_runs_on(capability)) return &artifact.cubin;
  return ptx::is_whole_program(artifact.ptx, artifact.cubin) ? &artifact.ptx : nullptr;
}

}  // namespace cukiln::compile
