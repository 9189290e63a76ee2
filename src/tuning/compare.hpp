// When a floating-point result matches what is expected. Both compilers read this file, and
// docs/jobs.md gives the reasons for the default rule.
#pragma once

#ifndef __CUDACC__
#include <math.h>
#endif

#include "numbers.hpp"

namespace cukiln::tuning::device {

/// An element. A real one has no imaginary part.
struct Value {
  double real = 0;
  double imaginary = 0;
};

CUKILN_RULE bool is_nan(Value value) { return isnan(value.real) || isnan(value.imaginary); }
CUKILN_RULE bool is_finite(Value value) {
  return isfinite(value.real) && isfinite(value.imaginary);
}
CUKILN_RULE double magnitude(Value value) {
  return value.imaginary == 0 ? fabs(value.real) : hypot(value.real, value.imaginary);
}

struct Precision {
  double relative;
  /// The error that cancellation leaves, as a share of the values that were added.
  double cancelled;
  /// The rounding noise of the type that sums are kept in, beside a result of 1.
  double noise;
  /// The distance between subnormal numbers, in the types that GPUs never flush to zero.
  double step;
  /// The smallest normal number, in the other types.
  double flushed;
};

CUKILN_RULE Precision precision_of(Real real) {
  if (real == Real::float8_e5m2) return {0.25, 8e-3, 1e-6, 0x1p-16, 0};
  if (real == Real::float8_e4m3fn) return {0.125, 8e-3, 1e-6, 0x1p-9, 0};
  if (real == Real::bfloat16) return {1.6e-2, 6.4e-2, 1e-6, 0, 0x1p-126};
  if (real == Real::float16) return {2e-3, 8e-3, 1e-6, 0x1p-24, 0};
  if (real == Real::float32) return {1e-5, 4e-5, 1e-6, 0, 0x1p-126};
  return {1e-12, 4e-12, 1e-13, 0, 0x1p-1022};
}

/// What the default rule needs to know of the two arrays as a whole.
struct Survey {
  /// Of the finite expected values.
  double largest = 0;
  Bits nonzero = 0;
  /// Those of `nonzero` that came out as 0.
  Bits zeroed = 0;
};

CUKILN_RULE void add_to_survey(Survey& survey, Real real, Value got, Value expected) {
  const double size = magnitude(expected);
  if (!isfinite(size) || size <= precision_of(real).flushed) return;
  survey.largest = fmax(survey.largest, size);
  ++survey.nonzero;
  if (magnitude(got) == 0) ++survey.zeroed;
}

/// With only its first two members set, it is the rule of `numpy.isclose`.
struct Rule {
  double relative = 0;
  double absolute = 0;
  double cancelled = 0;
  double largest = 0;
};

CUKILN_RULE Rule default_rule(Real real, const Survey& survey) {
  const Precision precision = precision_of(real);
  // Rounding turns a few small values into 0, but not most of an array.
  if (2 * survey.zeroed > survey.nonzero) return {precision.relative, precision.flushed};
  return {precision.relative,
          precision.noise * fmin(survey.largest, 1.0) + precision.step + precision.flushed,
          precision.cancelled, survey.largest};
}

/// Whether the median magnitude around element `at` is at least `size`. Zeros are left out, and so
/// is the largest value with its repeats, which may be a mask such as -1e9.
template <class Expected>
CUKILN_RULE bool typical_reaches(double size, const Expected& expected, long long count,
                                 long long at) {
  constexpr long long kReach = 32;
  double largest = 0;
  int repeats = 0;
  int lead = 0;  // of those that reach `size` over those that don't
  for (long long n = at < kReach ? 0 : at - kReach; n <= at + kReach && n < count; ++n) {
    const double other = magnitude(expected(n));
    if (other == 0 || !isfinite(other)) continue;
    lead += other >= size ? 1 : -1;
    if (other > largest) repeats = 0;
    largest = fmax(largest, other);
    if (other == largest) ++repeats;
  }
  return lead > repeats;
}

/// `expected(n)` gives each of the `count` expected values, and `got` stands in place of `at`.
template <class Expected>
CUKILN_RULE bool matches(const Rule& rule, Value got, const Expected& expected, long long count,
                         long long at) {
  const Value wanted = expected(at);
  if (is_nan(got) || is_nan(wanted)) return is_nan(got) && is_nan(wanted);
  if (!is_finite(got) || !is_finite(wanted))
    return got.real == wanted.real && got.imaginary == wanted.imaginary;
  const double error = magnitude({got.real - wanted.real, got.imaginary - wanted.imaginary});
  const double allowed = rule.absolute + rule.relative * magnitude(wanted);
  if (error <= allowed) return true;
  if (error > allowed + rule.cancelled * rule.largest) return false;
  const double needed = (error - allowed) / rule.cancelled;
  return needed <= fmin(magnitude(wanted), rule.largest / 8) ||
         typical_reaches(needed, expected, count, at);
}

}  // namespace cukiln::tuning::device
