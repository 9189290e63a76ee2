#include "runner/arrays/device_array.hpp"

#include "driver/memory.hpp"
#include "support/scalar.hpp"

namespace cukiln::runner {
namespace {

device::Real real_of(Scalar dtype) {
  if (dtype == Scalar::float16) return device::Real::float16;
  if (dtype == Scalar::bfloat16) return device::Real::bfloat16;
  if (dtype == Scalar::float32) return device::Real::float32;
  return dtype == Scalar::float64 ? device::Real::float64 : device::Real::none;
}

}  // namespace

DeviceArray::DeviceArray(Scalar dtype, std::int64_t count)
    : dtype_(dtype),
      memory_(count * scalar_size(dtype) + 2 * device::kGuardBytes),
      view_{memory_.data() + device::kGuardBytes, count, static_cast<int>(scalar_size(dtype)),
            real_of(dtype)} {}

void DeviceArray::write(std::size_t offset, std::string_view bytes) const {
  driver::copy(view_.data + offset, bytes.data(), bytes.size(), nullptr);
}

std::string DeviceArray::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  driver::copy(bytes.data(), view_.data + offset, size, nullptr);
  return bytes;
}

std::uint64_t DeviceArray::bits_at(std::int64_t index) const {
  std::uint64_t bits = 0;
  driver::copy(&bits, view_.data + index * view_.element_bytes, view_.element_bytes, nullptr);
  return bits;
}

}  // namespace cukiln::runner
