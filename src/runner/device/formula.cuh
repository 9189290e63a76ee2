// What a job's formulas see.
#pragma once

#include "complex.cuh"
#include "elements.cuh"

#ifndef INFINITY
#define INFINITY __int_as_float(0x7F800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7FFFFFFF)
#endif
#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

namespace cukiln::runner::device {

template <class T>
__device__ T value_of(T element) {
  return element;
}
__device__ inline float value_of(Half element) { return Half::widen(element.bits); }
__device__ inline float value_of(Bfloat element) { return Bfloat::widen(element.bits); }
template <Real kFormat>
__device__ float value_of(Float8<kFormat> element) {
  return static_cast<float>(from_float8(kFormat, element.bits));
}
template <class Part>
__device__ Complex value_of(StoredComplex<Part> element) {
  return {element.re, element.im};
}

template <class T>
struct View {
  __device__ auto operator[](long long index) const {
    if (index >= 0 && index < count) return value_of(static_cast<const T*>(data)[index]);
    if (atomicCAS(&stray->array, kNowhere, array) == kNowhere) stray->index = index;
    return value_of(T(0));
  }

  const void* data;
  long long count;
  Bits array;
  StrayRead* stray;
};

}  // namespace cukiln::runner::device

namespace cukiln::runner::formulas {

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;
using complex = device::Complex;

// CUDA's own overloads are ambiguous for mixed types, as in `min(i, 5)`. Like them, these
// prefer a number to a NaN.
template <class A, class B>
__device__ auto min(A a, B b) {
  return b < a || a != a ? b : a;
}

template <class A, class B>
__device__ auto max(A a, B b) {
  return a < b || a != a ? b : a;
}

__device__ inline long long ceil_div(long long a, long long b) {
  return a / b + (a % b != 0 && (a < 0) == (b < 0) ? 1 : 0);
}

// NVRTC lacks the overloads of <cmath> that take integers and mixed types, as in `sin(i)`.
// The library supplies those of `pow` to every source.
#define CUKILN_PROMOTING(name)                                          \
  using ::name;                                                         \
  template <class... Args>                                              \
  __device__ auto name(Args... args)->decltype(::name(1.0 * args...)) { \
    return ::name(static_cast<double>(args)...);                        \
  }
// clang-format off
CUKILN_PROMOTING(sqrt) CUKILN_PROMOTING(rsqrt) CUKILN_PROMOTING(cbrt)
CUKILN_PROMOTING(exp) CUKILN_PROMOTING(exp2) CUKILN_PROMOTING(expm1) CUKILN_PROMOTING(erf)
CUKILN_PROMOTING(log) CUKILN_PROMOTING(log2) CUKILN_PROMOTING(log10) CUKILN_PROMOTING(log1p)
CUKILN_PROMOTING(sin) CUKILN_PROMOTING(cos) CUKILN_PROMOTING(tan) CUKILN_PROMOTING(hypot)
CUKILN_PROMOTING(asin) CUKILN_PROMOTING(acos) CUKILN_PROMOTING(atan) CUKILN_PROMOTING(atan2)
CUKILN_PROMOTING(sinh) CUKILN_PROMOTING(cosh) CUKILN_PROMOTING(tanh) CUKILN_PROMOTING(fma)
CUKILN_PROMOTING(floor) CUKILN_PROMOTING(ceil) CUKILN_PROMOTING(round) CUKILN_PROMOTING(trunc)
CUKILN_PROMOTING(fabs) CUKILN_PROMOTING(fmod) CUKILN_PROMOTING(fmin) CUKILN_PROMOTING(fmax)
// clang-format on
#undef CUKILN_PROMOTING

}  // namespace cukiln::runner::formulas
