// Conversions of the two 8-bit floating-point types, on any GPU. Both compilers read this file.
#pragma once

#ifndef __CUDACC__
#include <math.h>
#endif

#include "layout.hpp"

namespace cukiln::runner::device {

struct Float8Format {
  int fraction_bits;
  int min_exponent;
  double largest;
};

CUKILN_RULE Float8Format float8_format(Real real) {
  if (real == Real::float8_e4m3fn) return {3, -6, 448};
  return {2, -14, 57344};
}

/// Rounds to nearest, and saturates as CUDA's conversion does. Only e5m2 can keep an infinity.
CUKILN_RULE unsigned char to_float8(Real real, double value) {
  if (isnan(value)) return 0x7F;
  const int sign = copysign(1.0, value) < 0 ? 0x80 : 0;
  if (real == Real::float8_e5m2 && isinf(value)) return sign | 0x7C;
  const Float8Format format = float8_format(real);
  const double size = fmin(fabs(value), format.largest);
  const int exponent = ilogb(fmax(size, ldexp(1.0, format.min_exponent)));
  // The leading one, and any carry from rounding, add to the exponent field.
  const int units = static_cast<int>(rint(ldexp(size, format.fraction_bits - exponent)));
  return sign | (((exponent - format.min_exponent) << format.fraction_bits) + units);
}

CUKILN_RULE double from_float8(Real real, unsigned char bits) {
  const Float8Format format = float8_format(real);
  const int field = (bits & 0x7F) >> format.fraction_bits;
  const int steps = field == 0 ? 0 : field - 1;
  const int units = (bits & 0x7F) - (steps << format.fraction_bits);
  double size = ldexp(1.0 * units, steps + format.min_exponent - format.fraction_bits);
  if (size > format.largest) {
    // NVRTC has no macro for infinity or NaN. The first overflows, and 0 times that is the second.
    const double infinity = size * 0x1p1023;
    size = real == Real::float8_e5m2 && (bits & 0x7F) == 0x7C ? infinity : 0 * infinity;
  }
  return (bits & 0x80) != 0 ? -size : size;
}

}  // namespace cukiln::runner::device
