#include "driver/device.hpp"

#include <array>
#include <map>

#include "support/text.hpp"
#include "support/threads.hpp"

namespace cukiln::driver {
namespace {

struct Generation {
  int capability;
  int threads;
  std::size_t shared_kib;
};

// For one multiprocessor, from the CUDA Programming Guide's table of compute capabilities.
constexpr std::array<Generation, 16> kGenerations{{
    {50, 2048, 64},
    {52, 2048, 96},
    {53, 2048, 64},
    {61, 2048, 96},
    {62, 2048, 64},
    {70, 2048, 96},
    {75, 1024, 64},
    {80, 2048, 164},
    {86, 1536, 100},
    {87, 1536, 164},
    {88, 1536, 100},
    {90, 2048, 228},
    {101, 1536, 228},
    {103, 2048, 228},
    {110, 1536, 228},
    {120, 1536, 100},
}};

Device ask_driver(CUdevice device) {
  const auto attribute = [&](CUdevice_attribute which) {
    int value = 0;
    CUKILN_CU(cuDeviceGetAttribute, &value, which, device);
    return value;
  };
  const auto bytes = [&](CUdevice_attribute which) {
    return static_cast<std::size_t>(attribute(which));
  };
  std::array<char, 256> name{};
  CUKILN_CU(cuDeviceGetName, name.data(), static_cast<int>(name.size() - 1), device);

  Device facts;
  facts.name = name.data();
  facts.capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                     attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  facts.multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  CUKILN_CU(cuDeviceTotalMem, &facts.memory_bytes, device);
  facts.threads_per_multiprocessor = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  facts.shared_per_multiprocessor = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  facts.shared_per_block = bytes(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  facts.shared_reserved_per_block = bytes(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  facts.reads_pageable_memory = attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
  return facts;
}

}  // namespace

Device describe(CUdevice device) {
  static ForkSafeMutex mutex;
  static auto& known = *new std::map<CUdevice, Device>;  // static destructors may ask for it
  if (const std::lock_guard lock(mutex); known.contains(device)) return known.at(device);
  Device facts = ask_driver(device);
  const std::lock_guard lock(mutex);
  return known.try_emplace(device, std::move(facts)).first->second;
}

Device typical_device(int capability) {
  Generation generation = kGenerations.front();
  for (const auto& candidate : kGenerations) {
    if (candidate.capability <= capability) generation = candidate;
  }
  Device facts;
  facts.name = formatted("sm_{}", capability);
  facts.capability = capability;
  facts.threads_per_multiprocessor = generation.threads;
  facts.shared_per_multiprocessor = generation.shared_kib << 10;
  facts.shared_reserved_per_block = capability >= 80 ? 1024 : 0;
  facts.shared_per_block = capability >= 70
                               ? facts.shared_per_multiprocessor - facts.shared_reserved_per_block
                               : std::size_t{48} << 10;
  return facts;
}

}  // namespace cukiln::driver
