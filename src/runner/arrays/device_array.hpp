#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/argument.hpp>
#include <cukiln/buffer.hpp>
#include <string>
#include <string_view>

#include "runner/device/layout.hpp"
#include "runner/job/value.hpp"
#include "tuning/real_of.hpp"

namespace cukiln::runner {

using tuning::real_of;

/// Device memory whose dtype is known only at run time, with room for a guard zone at each end.
class DeviceArray {
 public:
  DeviceArray(Scalar dtype, std::int64_t count);

  Scalar dtype() const { return dtype_; }
  const device::Array& view() const { return view_; }
  void* data() const { return view_.data; }
  std::size_t bytes() const { return view_.count * view_.number_bytes; }
  std::int64_t count() const { return view_.count / view_.parts; }

  void write(std::size_t offset, std::string_view bytes) const;
  std::string read(std::size_t offset, std::size_t size) const;
  Element element_at(std::int64_t index) const;

 private:
  Scalar dtype_;
  Buffer<char> memory_;
  device::Array view_;
};

}  // namespace cukiln::runner
