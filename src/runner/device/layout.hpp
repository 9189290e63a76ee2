// What the runner and its own kernels pass to each other. Both compilers read this file.
#pragma once

#ifdef __CUDACC__
#define CUKILN_RULE __device__ __forceinline__
#else
#define CUKILN_RULE inline
#endif

namespace cukiln::runner::device {

using Bits = unsigned long long;

constexpr int kMaxRank = 64;
/// The size of the guard zone at each end of a buffer. It keeps the allocation's alignment.
constexpr long long kGuardBytes = 65536;
constexpr Bits kNowhere = ~Bits{0};

enum class Real : int { none, float16, bfloat16, float32, float64, float8_e4m3fn, float8_e5m2 };

/// A complex element counts as two numbers.
struct Array {
  char* data;
  long long count;
  int number_bytes;
  Real real;
  /// The numbers in an element.
  int parts;
};

struct Sides {
  long long length[kMaxRank];
  int rank;
};

struct Tally {
  Bits mismatches = 0;
  Bits unwritten = 0;
  Bits first = kNowhere;
};

/// How far the nearest touched element of each guard zone is from the buffer: 0 is next to it.
struct Touched {
  Bits before = kNowhere;
  Bits after = kNowhere;
};

/// A formula's read outside an array.
struct StrayRead {
  Bits array = kNowhere;
  long long index = 0;
};

}  // namespace cukiln::runner::device
