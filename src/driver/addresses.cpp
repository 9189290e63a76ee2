#include "driver/addresses.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "driver/api.hpp"
#include "support/files.hpp"

namespace cukiln::driver {
namespace {

// The system call fails where a load would crash. Sanitizers would object to libc's `write`.
bool host_can_read(std::uint64_t address) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  const FileDescriptor reader(ends[0]);
  const FileDescriptor writer(ends[1]);
  return ::syscall(SYS_write, ends[1], address, std::size_t{1}) == 1;
}

CUresult memory_type_at(std::uint64_t address, unsigned& type) {
  return api().cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address);
}

}  // namespace

void CheckedRanges::clear() {
  for (auto& slot : slots_) slot.store(0, std::memory_order_relaxed);
}

bool is_pageable_host_memory(std::uint64_t address) {
  if (CheckedRanges::contain(address)) return false;
  unsigned type = 0;
  const CUresult result = memory_type_at(address, type);
  if (result == CUDA_SUCCESS) {
    // Pinned memory is not remembered: it lies among pageable memory, and may become so again.
    if (type == CU_MEMORYTYPE_DEVICE) CheckedRanges::add(address);
    return false;
  }
  if (result != CUDA_ERROR_INVALID_VALUE) return false;  // the launch will report it
  if (memory_type_at(address - 1, type) == CUDA_SUCCESS && type != CU_MEMORYTYPE_DEVICE) {
    return false;  // the end of a pinned array
  }
  if (host_can_read(address)) return type != CU_MEMORYTYPE_DEVICE;  // or the end of a managed one
  CheckedRanges::add(address);
  return false;
}

}  // namespace cukiln::driver
