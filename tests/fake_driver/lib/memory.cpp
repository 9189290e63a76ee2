// Device memory. It keeps what is copied into it, and no kernel ever touches it.
#include <cstring>

#include "state.hpp"

namespace cukiln::fake {
namespace {

bool is_device_address(CUdeviceptr address) { return address >> 48 == 0xde; }

std::size_t free_bytes() {
  std::size_t bytes = kDeviceMemory;
  for (const auto& entry : state().memory) {
    if (entry.second.context->device == working_context()->device) bytes -= entry.second.size;
  }
  return bytes;
}

/// The allocation that holds `address`, with its start, or null.
const std::pair<const CUdeviceptr, Memory>* holder_of(CUdeviceptr address) {
  auto next = state().memory.upper_bound(address);
  if (next == state().memory.begin()) return nullptr;
  const auto& entry = *--next;
  return address - entry.first < entry.second.size ? &entry : nullptr;
}

char* bytes_at(CUdeviceptr address, std::size_t size) {
  if (!is_device_address(address)) {
    require(address != 0);
    return reinterpret_cast<char*>(address);
  }
  const auto* holder = holder_of(address);
  if (holder == nullptr || size > holder->first + holder->second.size - address) {
    misuse(CUDA_ERROR_INVALID_VALUE, "the range is not inside one live allocation");
  }
  return holder->second.bytes.get() + (address - holder->first);
}

void describe_pointer(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  const auto describe_range = [&](CUdeviceptr start, std::size_t size) {
    if (attribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR) {
      *static_cast<CUdeviceptr*>(value) = start;
    } else if (attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE) {
      *static_cast<std::size_t*>(value) = size;
    } else {
      return false;
    }
    return true;
  };
  for (const auto& [start, size] : state().pinned) {
    if (address - start >= size) continue;
    if (describe_range(start, size)) return;
    if (attribute != CU_POINTER_ATTRIBUTE_MEMORY_TYPE) continue;
    *static_cast<unsigned*>(value) = CU_MEMORYTYPE_HOST;
    return;
  }
  const auto* holder = holder_of(address);
  require(holder != nullptr);
  if (describe_range(holder->first, holder->second.size)) return;
  if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) {
    *static_cast<unsigned*>(value) = CU_MEMORYTYPE_DEVICE;
  } else if (attribute == CU_POINTER_ATTRIBUTE_CONTEXT) {
    *static_cast<CUcontext*>(value) = holder->second.context;
  } else if (attribute == CU_POINTER_ATTRIBUTE_BUFFER_ID) {
    *static_cast<unsigned long long*>(value) = holder->second.id;
  } else {
    misuse(CUDA_ERROR_NOT_SUPPORTED, "the fake lacks this attribute");
  }
}

}  // namespace

CUdeviceptr allocate(std::size_t size, bool is_variable) {
  require(size <= free_bytes(), CUDA_ERROR_OUT_OF_MEMORY);
  Memory memory{new_resource()};
  memory.bytes.reset(static_cast<char*>(std::calloc(size, 1)));
  require(memory.bytes != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  memory.size = size;
  memory.id = ++state().last_id;
  memory.is_variable = is_variable;
  const CUdeviceptr address = memory.context->next_address;
  memory.context->next_address += (size / 256 + 1) * 256;
  state().memory.emplace(address, std::move(memory));
  return address;
}

void make(const Copy& copy) {
  if (copy.size > 0)
    std::memmove(bytes_at(copy.to, copy.size), bytes_at(copy.from, copy.size), copy.size);
}

void serve_memory() {
  SERVE(cuMemHostRegister, 6050).as([](void* start, std::size_t size, unsigned /*flags*/) {
    working_context();
    state().pinned[reinterpret_cast<CUdeviceptr>(start)] = size;
  });
  SERVE(cuMemHostUnregister, 4000).as([](void* start) {
    require(state().pinned.erase(reinterpret_cast<CUdeviceptr>(start)) == 1);
  });
  SERVE(cuMemGetInfo, 3020).as([](std::size_t* free, std::size_t* total) {
    working_context();
    *free = free_bytes();
    *total = kDeviceMemory;
  });
  SERVE(cuMemAlloc, 3020).as([](CUdeviceptr* address, std::size_t size) {
    working_context();
    require_no_capture_in_the_way();
    require(size > 0);
    *address = allocate(size, false);
  });
  SERVE(cuMemFree, 3020).as([](CUdeviceptr address) {
    working_context();
    const auto found = state().memory.find(address);
    if (found == state().memory.end() || found->second.is_variable) {
      misuse(CUDA_ERROR_INVALID_VALUE, "no live allocation starts here");
    }
    require_no_capture_in_the_way();
    state().memory.erase(found);
  });
  SERVE(cuPointerGetAttribute, 4000).as([](auto... args) { describe_pointer(args...); });
  SERVE(cuMemGetAddressRange, 3020).as([](CUdeviceptr* start, std::size_t* size, CUdeviceptr at) {
    working_context();
    const auto* holder = holder_of(at);
    require(holder != nullptr, CUDA_ERROR_NOT_FOUND);
    *start = holder->first;
    *size = holder->second.size;
  });
  SERVE(cuMemsetD8, 3020).as([](CUdeviceptr address, unsigned char byte, std::size_t size) {
    stream_for_work(nullptr);
    require(is_device_address(address));
    std::memset(bytes_at(address, size), byte, size);
  });
  SERVE(cuMemcpyAsync, 4000)
      .as([](CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream on) {
        auto& capture = stream_for_work(on).capture;
        if (capture) return capture->copies.push_back({to, from, size});
        make({to, from, size});
      });
}

}  // namespace cukiln::fake
