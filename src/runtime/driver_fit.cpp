#include "runtime/driver_fit.hpp"

#include <cukiln/error.hpp>

#include "driver/api.hpp"
#include "support/text.hpp"

namespace cukiln::detail {

int cuda_major_of(const compile::Served& served, const compile::Recipe& recipe,
                  const compile::Toolchain& toolchain) {
  const compile::Artifact& artifact = *served.artifact;
  if (recipe.is_ptx && artifact.cubin.empty()) return 0;  // the driver gets the user's own text
  // The caches hold only what this toolchain made. For a pack, the PTX's opening comment tells.
  if (served.origin != Origin::pack) return toolchain.cuda_major;
  constexpr std::string_view kLead = "Cuda compilation tools, release ";
  const auto opening = std::string_view(artifact.ptx).substr(0, 512);
  const auto at = opening.find(kLead);
  if (at == std::string_view::npos) return 0;
  const auto version = opening.substr(at + kLead.size());
  return static_cast<int>(parse_unsigned(version.substr(0, version.find('.'))).value_or(0));
}

void check_driver_runs(int cuda_major, std::string_view subject) {
  int version = 0;
  CUKILN_CU(cuDriverGetVersion, &version);
  if (cuda_major <= version / 1000) return;
  throw UnavailableError(formatted(
      "{0} was compiled by CUDA {1}, but the driver supports only CUDA {2}.{3}; update the "
      "driver, or compile with an NVRTC of CUDA {2}, which CUKILN_NVRTC can name",
      subject, cuda_major, version / 1000, version % 1000 / 10));
}

}  // namespace cukiln::detail
