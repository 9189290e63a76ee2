#include "runner/run/describe.hpp"

#include "driver/api.hpp"
#include "request/flags.hpp"

namespace cukiln::runner {

Target describe_target(const Program& program, const ProgramOptions& options) {
  return {program.arch(), !driver::available() && compile::read_flags(options).arch.empty()};
}

KernelReport describe_kernel(const Kernel& kernel, const std::optional<LaunchConfig>& config) {
  KernelReport report{kernel.info(), 0, std::nullopt};
  std::string().swap(report.info.ptx);            // assigning would keep the memory
  if (report.info.registers == 0) return report;  // the code was not assembled
  const Dim3 block = config ? config->block : Dim3(kernel.suggested_block_size());
  report.block = block.x * block.y * block.z;
  report.occupancy = kernel.occupancy(block, config ? config->shared_bytes : 0);
  return report;
}

}  // namespace cukiln::runner
