#include "runner/arrays/device_array.hpp"

#include "driver/memory.hpp"
#include "support/scalar.hpp"

namespace cukiln::runner {

DeviceArray::DeviceArray(Scalar dtype, std::int64_t count)
    : dtype_(dtype), memory_(count * scalar_size(dtype) + 2 * device::kGuardBytes) {
  const int parts = is_complex(dtype) ? 2 : 1;
  view_ = {memory_.data() + device::kGuardBytes, count * parts,
           static_cast<int>(scalar_size(part_of(dtype))), real_of(dtype), parts};
}

void DeviceArray::write(std::size_t offset, std::string_view bytes) const {
  driver::copy(view_.data + offset, bytes.data(), bytes.size(), nullptr);
}

std::string DeviceArray::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  driver::copy(bytes.data(), view_.data + offset, size, nullptr);
  return bytes;
}

Element DeviceArray::element_at(std::int64_t index) const {
  return element_from(read(index * scalar_size(dtype_), scalar_size(dtype_)), dtype_);
}

}  // namespace cukiln::runner
