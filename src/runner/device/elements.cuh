// The narrow floating-point types, without the time that CUDA's headers for them take to compile.
#pragma once

#include "float8.hpp"
#include "layout.hpp"

namespace cukiln::runner::device {

struct Half {
  __device__ explicit Half(double value) {
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
  }

  __device__ static float widen(unsigned short narrow) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(narrow));
    return value;
  }

  unsigned short bits;
};

struct Bfloat {
  // Only sm_90 converts a double directly. Going through a float that is rounded to odd rounds
  // just as once would.
  __device__ explicit Bfloat(double value) {
    const float truncated = __double2float_rz(value);
    const unsigned odd = __float_as_uint(truncated) | (truncated != value ? 1 : 0);
    bits = value != value ? 0x7FFF : (odd + 0x7FFF + (odd >> 16 & 1)) >> 16;
  }

  __device__ static float widen(unsigned short narrow) {
    return __uint_as_float(static_cast<unsigned>(narrow) << 16);
  }

  unsigned short bits;
};

template <Real kFormat>
struct Float8 {
  __device__ explicit Float8(double value) : bits(to_float8(kFormat, value)) {}

  unsigned char bits;
};

// Each thread takes every `stride()`-th element from `first()`.
__device__ inline long long first() { return 1LL * blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline long long stride() { return 1LL * gridDim.x * blockDim.x; }

}  // namespace cukiln::runner::device
