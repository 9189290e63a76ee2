#include "request/arch_flags.hpp"

#include <cukiln/error.hpp>
#include <optional>
#include <tuple>

#include "support/text.hpp"

namespace cukiln::compile {

Arch arch_of_gencode(std::string_view value) {
  std::optional<Arch> arch;
  for (const auto part : split(value, ',')) {
    if (part.starts_with("arch=")) arch = Arch::parse(part.substr(part.find('=') + 1));
  }
  if (!arch) {
    throw ArgumentError(
        formatted("the option -gencode {} is not like arch=compute_90,code=sm_90", value));
  }
  arch->is_virtual = false;
  for (const char* suffix : {"a", "f"}) {  // as in `arch=compute_90,code=sm_90a`
    if (arch->suffix.empty() && contains(value, arch->name() + suffix)) arch->suffix = suffix;
  }
  return *arch;
}

Arch arch_for_gpu(const Arch& gpu, const std::vector<std::string>& named) {
  if (!gpu.suffix.empty() || gpu.is_virtual) return gpu;
  const auto closeness = [](const Arch& it) {
    return std::tuple(it.capability, it.suffix == "a", it.suffix == "f");
  };
  Arch best{0};
  for (const auto& name : named) {
    const Arch arch = Arch::parse(name);
    if (arch.ptx_runs_on(gpu.capability) && closeness(arch) > closeness(best)) best = arch;
  }
  return best.suffix.empty() ? gpu : Arch{best.capability, best.suffix};
}

}  // namespace cukiln::compile
