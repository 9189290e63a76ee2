#pragma once

#include "support/scalar.hpp"
#include "tuning/numbers.hpp"

namespace cukiln::tuning {

/// Of a complex dtype, that of its parts.
constexpr device::Real real_of(Scalar dtype) {
  switch (part_of(dtype)) {
    case Scalar::float8_e4m3fn:
      return device::Real::float8_e4m3fn;
    case Scalar::float8_e5m2:
      return device::Real::float8_e5m2;
    case Scalar::float16:
      return device::Real::float16;
    case Scalar::bfloat16:
      return device::Real::bfloat16;
    case Scalar::float32:
      return device::Real::float32;
    case Scalar::float64:
      return device::Real::float64;
    default:
      return device::Real::none;
  }
}

}  // namespace cukiln::tuning
