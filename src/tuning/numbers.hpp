// The floating-point formats. Both compilers read this file.
#pragma once

#ifdef __CUDACC__
#define CUKILN_RULE __device__ __forceinline__
#else
#define CUKILN_RULE inline
#endif

namespace cukiln::tuning::device {

using Bits = unsigned long long;

enum class Real : int { none, float16, bfloat16, float32, float64, float8_e4m3fn, float8_e5m2 };

}  // namespace cukiln::tuning::device
