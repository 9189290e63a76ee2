#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/argument.hpp>
#include <cukiln/buffer.hpp>
#include <string>
#include <string_view>

#include "runner/device/layout.hpp"

namespace cukiln::runner {

/// Device memory whose dtype is known only at run time, with room for a guard zone at each end.
class DeviceArray {
 public:
  DeviceArray(Scalar dtype, std::int64_t count);

  Scalar dtype() const { return dtype_; }
  const device::Array& view() const { return view_; }
  void* data() const { return view_.data; }
  std::size_t bytes() const { return view_.count * view_.element_bytes; }

  void write(std::size_t offset, std::string_view bytes) const;
  std::string read(std::size_t offset, std::size_t size) const;
  std::uint64_t bits_at(std::int64_t index) const;

 private:
  Scalar dtype_;
  Buffer<char> memory_;
  device::Array view_;
};

}  // namespace cukiln::runner
