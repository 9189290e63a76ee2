// Reads an array of any framework, through DLPack.
#pragma once

#include <cukiln/launch_config.hpp>
#include <string>

#include "element.hpp"
#include "value_type.hpp"

namespace cukiln::python {

/// Thrown for a value that no parameter takes. `got` ends the sentence "parameter 'x' ..., but
/// got".
struct Unsuitable {
  std::string got;
};

struct Array {
  dlpack::Tensor tensor;
  bool is_read_only = false;
  /// Set for an array of structs, which DLPack shows as bytes.
  const Element* element = nullptr;
  /// What keeps the above valid, unless the array itself does.
  nb::object owner{};

  const char* first_element() const {
    return static_cast<const char*>(tensor.data) + tensor.byte_offset;
  }
};

/// A framework with no current stream makes `stream` wait for the array. Throws `Unsuitable`, also
/// for an array that is not on a CUDA device.
Array read_array(nb::handle value, const ValueType& type, Stream stream);

/// The memory that it spans. Throws `Unsuitable` if a kernel would not see its values there, one
/// after the other unless it `may_be_strided`.
DeviceArray checked_extent(nb::handle value, const ValueType& type, const Array& array,
                           bool may_be_strided);

/// The framework's stream for this thread. `type` must have a `stream_source`.
Stream current_stream(const ValueType& type, int device);

}  // namespace cukiln::python
