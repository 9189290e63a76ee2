#pragma once

#include <cstddef>
#include <string>

#include "driver/api.hpp"

namespace cukiln::driver {

struct Device {
  std::string name;
  /// 90 for compute capability 9.0.
  int capability = 0;
  /// 0 where only the architecture is known.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
  int threads_per_multiprocessor = 0;
  std::size_t shared_per_multiprocessor = 0;
  /// What a block may use after opting in.
  std::size_t shared_per_block = 0;
  std::size_t shared_reserved_per_block = 0;
  /// Kernels can use any host memory, through HMM or ATS.
  bool reads_pageable_memory = false;
};

/// The driver is asked once for each device.
Device describe(CUdevice device);

/// The limits that every GPU of a compute capability has. It needs no driver.
Device typical_device(int capability);

}  // namespace cukiln::driver
