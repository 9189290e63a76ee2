#include <cukiln/buffer.hpp>
#include <cukiln/error.hpp>
#include <utility>

#include "driver/addresses.hpp"
#include "driver/capture.hpp"
#include "driver/context.hpp"
#include "driver/memory.hpp"
#include "support/text.hpp"

namespace cukiln {

void synchronize(Stream stream) { driver::wait_for(stream); }

namespace detail {
namespace {

// No two allocations of a process have the same. 0 if there is none at the address.
std::uint64_t allocation_id(CUdeviceptr address) {
  unsigned long long id = 0;
  driver::api().cuPointerGetAttribute(&id, CU_POINTER_ATTRIBUTE_BUFFER_ID, address);
  return id;
}

void check_same_size(std::size_t device, std::size_t host) {
  if (device == host) return;
  throw ArgumentError(formatted("the buffer has {} bytes, but the host data has {}", device, host));
}

}  // namespace

Allocation::Allocation(std::size_t count, std::size_t element_size) {
  if (__builtin_mul_overflow(count, element_size, &size_)) {
    throw ArgumentError(formatted("a buffer of {} elements is too large", count));
  }
  if (size_ == 0) return;
  const driver::ContextScope context;
  const driver::RelaxedCapture relaxed;
  CUdeviceptr address = 0;
  if (const CUresult result = context.cuda().cuMemAlloc(&address, size_); result != CUDA_SUCCESS) {
    driver::fail(result, "cuMemAlloc", formatted("a buffer of {}", readable_size(size_)));
  }
  data_ = reinterpret_cast<void*>(address);
  id_ = allocation_id(address);
}

Allocation::Allocation(Allocation&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)),
      size_(std::exchange(other.size_, 0)),
      id_(other.id_) {}

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  Allocation old(std::move(other));
  std::swap(data_, old.data_);
  std::swap(size_, old.size_);
  std::swap(id_, old.id_);
  return *this;
}

Allocation::~Allocation() {
  if (data_ == nullptr || !driver::may_release()) return;
  try {
    // After a device reset, the address may belong to someone else.
    const auto address = reinterpret_cast<CUdeviceptr>(data_);
    if (allocation_id(address) != id_) return;
    CUcontext owner = nullptr;
    CUKILN_CU(cuPointerGetAttribute, &owner, CU_POINTER_ATTRIBUTE_CONTEXT, address);
    const driver::ContextScope context(owner);
    const driver::RelaxedCapture relaxed;
    context.cuda().cuMemFree(address);
    driver::CheckedRanges::clear();
  } catch (const Error&) {
    // The context is beyond use, and its memory goes with it.
  }
}

void* Allocation::element(std::size_t offset, std::size_t element_size) const {
  if (offset > size_ / element_size) {
    throw ArgumentError(formatted("the offset is {}, but the buffer has {} elements",
                                  static_cast<std::int64_t>(offset), size_ / element_size));
  }
  return static_cast<std::byte*>(data_) + offset * element_size;
}

void Allocation::upload(std::span<const std::byte> host, Stream stream) {
  check_same_size(size_, host.size());
  driver::copy(data_, host.data(), size_, stream);
}

void Allocation::download(std::span<std::byte> host, Stream stream) const {
  check_same_size(size_, host.size());
  driver::copy(host.data(), data_, size_, stream);
}

}  // namespace detail
}  // namespace cukiln
