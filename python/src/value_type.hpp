// How the values of a Python type are read as arguments. `cukiln._arguments` decides that, once for
// each type.
#pragma once

#include <cstdint>
#include <cukiln/layout.hpp>

#include "dlpack.hpp"
#include "interpreter.hpp"

namespace cukiln::python {

struct ValueType {
  /// The order is that of `KINDS` in `cukiln._arguments`.
  enum class Kind : std::uint8_t { null, boolean, integer, real, complex, array, pointer, other };

  Kind kind = Kind::other;
  /// Of a number.
  Scalar scalar = Scalar::other;

  // The rest is for arrays, and is as `Reading` in `cukiln._arguments` describes it.
  bool is_torch = false;
  bool is_immutable = false;
  const dlpack::Exchange* exchange = nullptr;
  nb::handle to_dlpack{};
  nb::handle current_stream{};

  /// The same for the arrays of one framework. Null if it has no current stream that we can ask
  /// for.
  const void* stream_source() const {
    return exchange != nullptr ? static_cast<const void*>(exchange) : current_stream.ptr();
  }
};

/// The result is never freed.
const ValueType& value_type_of(nb::handle value);

}  // namespace cukiln::python
