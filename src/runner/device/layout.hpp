// What the runner and its own kernels pass to each other. Both compilers read this file.
#pragma once

#ifdef __CUDACC__
#include "numbers.hpp"
#else
#include "tuning/numbers.hpp"
#endif

namespace cukiln::runner::device {

using namespace tuning::device;

constexpr int kMaxRank = 64;
/// The size of the guard zone at each end of a buffer. It keeps the allocation's alignment.
constexpr long long kGuardBytes = 65536;
constexpr Bits kNowhere = ~Bits{0};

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
