#pragma once

#include <array>

#include "driver/api.hpp"

namespace cukiln::driver {

/// `CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT`, which headers before CUDA 12.5 lack.
/// Its value is a 32-bit percentage.
constexpr auto kCarveoutAttribute = static_cast<CUlaunchAttributeID>(14);

/// A launch as the driver takes it, for a stream or for a graph.
struct KernelCall {
  CUlaunchAttributeValue& add_attribute(CUlaunchAttributeID id) {
    attributes.at(attribute_count).id = id;
    return attributes.at(attribute_count++).value;
  }

  CUDA_KERNEL_NODE_PARAMS_v2 kernel{};
  std::array<CUlaunchAttribute, 5> attributes{};
  unsigned attribute_count = 0;
};

}  // namespace cukiln::driver
