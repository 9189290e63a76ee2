#include "request/header_parts.hpp"

#include <array>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

struct HeaderPackage {
  std::string_view description;
  std::string_view marker;
  /// How the names of its headers start, with spaces between.
  std::string_view prefixes;
  std::string_view wheel;
  std::string_view cuda12_wheel;
};

// In the order of `HeaderPart`.
constexpr std::array<HeaderPackage, 4> kHeaderPackages{{
    {"the CUDA runtime's headers", "cuda_fp16.h",
     "cuda.h cudaTypedefs.h cuda_fp cuda_bf16 cuda_tf32 cuda_awbarrier cuda_pipeline "
     "cuda_occupancy.h cuda_device_runtime_api.h cuComplex.h cooperative_groups math_constants.h "
     "mma.h",
     "nvidia-cuda-runtime", "nvidia-cuda-runtime-cu12"},
    {"the crt headers, which mma.h needs,", "crt/mma.h", "crt/", "nvidia-cuda-crt",
     "nvidia-cuda-nvcc-cu12"},
    {"the headers of CCCL (CUB, Thrust and libcu++)", "cub/cub.cuh", "cub/ thrust/ cuda/ nv/",
     "nvidia-cuda-cccl", "nvidia-cuda-cccl-cu12"},
    {"cuRAND's headers", "curand_kernel.h", "curand", "nvidia-curand", "nvidia-curand-cu12"},
}};

const HeaderPackage& package_of(HeaderPart part) {
  return kHeaderPackages.at(static_cast<std::size_t>(part));
}

}  // namespace

std::string_view marker_of(HeaderPart part) { return package_of(part).marker; }

std::optional<HeaderPart> part_with(std::string_view header) {
  for (std::size_t part = 0; part < kHeaderPackages.size(); ++part) {
    for (const auto prefix : split(kHeaderPackages[part].prefixes, ' ')) {
      if (header.starts_with(prefix)) return static_cast<HeaderPart>(part);
    }
  }
  return std::nullopt;
}

std::string missing_headers_advice(HeaderPart part, int cuda_major) {
  const HeaderPackage& package = package_of(part);
  const bool is_12 = cuda_major == 12;
  return formatted(
      "{} were not found; they come with the CUDA toolkit, or with "
      "`pip install {}` or `pip install 'cukiln[cu{}]'`",
      package.description, is_12 ? package.cuda12_wheel : package.wheel, is_12 ? 12 : 13);
}

}  // namespace cukiln::compile
