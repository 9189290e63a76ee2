#include "driver/allocation.hpp"

#include <algorithm>

#include "driver/api.hpp"

namespace cukiln::driver {
namespace {

std::optional<AddressRange> mapping_at(std::uint64_t address) {
  CUdeviceptr start = 0;
  std::size_t size = 0;
  if (api().cuMemGetAddressRange(&start, &size, address) != CUDA_SUCCESS) return std::nullopt;
  const AddressRange mapping{start, start + size};
  return mapping.contains(address) ? std::optional(mapping) : std::nullopt;
}

}  // namespace

std::optional<AddressRange> allocation_at(std::uint64_t address) {
  const auto ask = [&](CUpointer_attribute attribute, void* answer) {
    return api().cuPointerGetAttribute(answer, attribute, address) == CUDA_SUCCESS;
  };
  unsigned type = 0;
  if (!ask(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, &type)) return std::nullopt;
  CUdeviceptr start = 0;
  std::size_t size = 0;
  AddressRange reserved;
  if (ask(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, &start) &&
      ask(CU_POINTER_ATTRIBUTE_RANGE_SIZE, &size)) {
    reserved = {start, start + size};
  }
  auto mapping = mapping_at(address);
  if (!reserved.contains(address)) return mapping;
  if (!mapping || type == CU_MEMORYTYPE_HOST) return reserved;

  AddressRange run = *mapping;
  while (reserved.contains(run.start - 1)) {
    const auto before = mapping_at(run.start - 1);
    if (!before) break;
    run.start = before->start;
  }
  while (reserved.contains(run.end)) {
    const auto after = mapping_at(run.end);
    if (!after) break;
    run.end = after->end;
  }
  return AddressRange{std::max(run.start, reserved.start), std::min(run.end, reserved.end)};
}

}  // namespace cukiln::driver
