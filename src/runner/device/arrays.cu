// The kernels that fill and verify a job's arrays. They take the dtype at run time, so that one
// cached module serves every job.
#include "compare.hpp"
#include "elements.cuh"

namespace cukiln::runner::device {

__device__ Bits load(const Array& array, long long i) {
  if (array.number_bytes == 1) return reinterpret_cast<unsigned char*>(array.data)[i];
  if (array.number_bytes == 2) return reinterpret_cast<unsigned short*>(array.data)[i];
  if (array.number_bytes == 4) return reinterpret_cast<unsigned*>(array.data)[i];
  return reinterpret_cast<Bits*>(array.data)[i];
}

__device__ void store(const Array& array, long long i, Bits bits) {
  if (array.number_bytes == 1) reinterpret_cast<unsigned char*>(array.data)[i] = bits;
  if (array.number_bytes == 2) reinterpret_cast<unsigned short*>(array.data)[i] = bits;
  if (array.number_bytes == 4) reinterpret_cast<unsigned*>(array.data)[i] = bits;
  if (array.number_bytes == 8) reinterpret_cast<Bits*>(array.data)[i] = bits;
}

__device__ double decode(Real real, Bits bits) {
  if (real == Real::float16) return Half::widen(bits);
  if (real == Real::bfloat16) return Bfloat::widen(bits);
  if (real == Real::float32) return __uint_as_float(bits);
  if (real == Real::float64) return __longlong_as_double(bits);
  return from_float8(real, bits);
}

__device__ Bits encode(Real real, double value) {
  if (real == Real::float16) return Half(value).bits;
  if (real == Real::bfloat16) return Bfloat(value).bits;
  if (real == Real::float32) return __float_as_uint(static_cast<float>(value));
  if (real == Real::float64) return __double_as_longlong(value);
  return to_float8(real, value);
}

// The elements of a floating-point array.
struct Elements {
  __device__ Value operator()(long long i) const {
    return {decode(array.real, load(array, i * array.parts)),
            array.parts == 1 ? 0 : decode(array.real, load(array, 2 * i + 1))};
  }

  Array array;
};

__device__ long long element_count(const Array& array) { return array.count / array.parts; }

// The finalizer of the SplitMix64 generator.
__device__ Bits mix(Bits x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

// Depends on the seed and the index alone, so every GPU and every grid gives the same array.
__device__ Bits random_bits(Bits seed, Bits i) {
  return mix(mix(seed) + (i + 1) * 0x9E3779B97F4A7C15);
}
__device__ double random_fraction(Bits seed, Bits i) {
  return (random_bits(seed, i) >> 11) * 0x1p-53;
}

__device__ Bits cut_to_size(const Array& array, Bits bits) {
  return bits & ~Bits{0} >> (64 - 8 * array.number_bytes);
}

// Never matches the number expected at `i`, so an element that is left alone is always a mismatch.
// For floating-point types it is a NaN that no arithmetic gives, unless a NaN is expected.
__device__ Bits poison(const Array& expected, long long i) {
  const Bits usual = expected.real == Real::none      ? cut_to_size(expected, 0xA5A5A5A5A5A5A5A5)
                     : expected.real == Real::float64 ? 0x7FFDA5A5A5A5A5A5
                     : expected.real == Real::float32 ? 0x7FE5A5A5
                     : expected.number_bytes == 2     ? 0x7FE5
                                                      : 0xFF;
  if (expected.data == nullptr) return usual;
  const bool clashes = expected.real == Real::none ? load(expected, i) == usual
                                                   : is_nan(Elements{expected}(i / expected.parts));
  return clashes ? cut_to_size(expected, 0x5A5A5A5A5A5A5A5A) : usual;
}

// Each buffer's guards differ, so a copy from one guard zone to another shows. Floating-point ones
// are of middling size, so adding to them shows too. Integer ones are far from 0 and from -1.
__device__ Bits guard_value(const Array& array, Bits salt, long long i) {
  if (array.real != Real::none) return encode(array.real, 1.01 + random_fraction(salt, i) / 2);
  return cut_to_size(array, random_bits(salt, i) & 0x3F3F3F3F3F3F3F3F | 0x8080808080808080);
}

extern "C" __global__ void fill_integers(Array out, Bits low, Bits high, Bits seed) {
  const Bits choices = high - low + 1;  // 0 stands for all 2^64
  for (long long i = first(); i < out.count; i += stride()) {
    const Bits bits = random_bits(seed, i);
    store(out, i, low + (choices == 0 ? bits : __umul64hi(bits, choices)));
  }
}

extern "C" __global__ void fill_uniform(Array out, double low, double high, Bits seed) {
  for (long long i = first(); i < out.count; i += stride()) {
    const double share = random_fraction(seed, i);
    store(out, i, encode(out.real, fmin(fmax(fma(share, high, (1 - share) * low), low), high)));
  }
}

extern "C" __global__ void fill_normal(Array out, double mean, double deviation, Bits seed) {
  for (long long i = first(); i < out.count; i += stride()) {
    const double radius = sqrt(-2 * log(1 - random_fraction(seed, 2 * i)));  // Box and Muller
    const double normal = radius * cospi(2 * random_fraction(seed, 2 * i + 1));
    store(out, i, encode(out.real, fma(deviation, normal, mean)));
  }
}

// `expected` has the dtype of `out`, and no data if nothing is expected.
extern "C" __global__ void fill_poison(Array out, Array expected) {
  for (long long i = first(); i < out.count; i += stride()) store(out, i, poison(expected, i));
}

extern "C" __global__ void from_fortran_order(Array out, Array in, Sides sides) {
  for (long long i = first(); i < out.count; i += stride()) {
    long long rest = i / out.parts;
    long long source = 0;
    for (int axis = sides.rank - 1; axis >= 0; --axis) {
      source = source * sides.length[axis] + rest % sides.length[axis];
      rest /= sides.length[axis];
    }
    store(out, i, load(in, source * out.parts + i % out.parts));
  }
}

extern "C" __global__ void set_guards(Array array, Bits salt) {
  for (long long n = first(); n < kGuardBytes / array.number_bytes; n += stride()) {
    store(array, -1 - n, guard_value(array, salt, -1 - n));
    store(array, array.count + n, guard_value(array, salt, n));
  }
}

extern "C" __global__ void check_guards(Array array, Bits salt, Touched* touched) {
  for (long long n = first(); n < kGuardBytes / array.number_bytes; n += stride()) {
    if (load(array, -1 - n) != guard_value(array, salt, -1 - n))
      atomicMin(&touched->before, Bits(n));
    if (load(array, array.count + n) != guard_value(array, salt, n))
      atomicMin(&touched->after, Bits(n));
  }
}

// Each number of `out` is the sum of `length` numbers of `in`, which are `step` apart. A warp
// shares each sum, so the block must be of whole warps.
extern "C" __global__ void sum_partials(Array out, Array in, long long length, long long step,
                                        bool is_signed) {
  const Bits sign = is_signed ? Bits{1} << (8 * in.number_bytes - 1) : 0;
  for (long long i = first() / 32; i < out.count; i += stride() / 32) {
    double real_sum = 0;
    Bits whole_sum = 0;
    for (long long n = threadIdx.x % 32; n < length; n += 32) {
      const Bits bits = load(in, (i / step * length + n) * step + i % step);
      if (in.real == Real::none) {
        whole_sum += (bits ^ sign) - sign;
      } else {
        real_sum += decode(in.real, bits);
      }
    }
    for (int distance = 16; distance > 0; distance /= 2) {
      real_sum += __shfl_down_sync(~0U, real_sum, distance);
      whole_sum += __shfl_down_sync(~0U, whole_sum, distance);
    }
    if (threadIdx.x % 32 == 0)
      store(out, i, in.real == Real::none ? whole_sum : encode(out.real, real_sum));
  }
}

extern "C" __global__ void find_nans(Array array, Tally* total) {
  Bits nans = 0;
  Bits earliest = 0;
  for (long long i = first(); i < element_count(array); i += stride()) {
    if (is_nan(Elements{array}(i)) && nans++ == 0) earliest = i;
  }
  if (nans == 0) return;
  atomicAdd(&total->mismatches, nans);
  atomicMin(&total->first, earliest);
}

// For an array that was poisoned with nothing expected.
extern "C" __global__ void count_poison(Array array, Bits* total) {
  Array nothing = array;
  nothing.data = nullptr;
  Bits count = 0;
  for (long long i = first(); i < element_count(array); i += stride()) {
    if (load(array, i * array.parts) == poison(nothing, 0)) ++count;
  }
  if (count > 0) atomicAdd(total, count);
}

extern "C" __global__ void survey(Array got, Array expected, Real precision, Survey* total) {
  Survey own;
  for (long long i = first(); i < element_count(got); i += stride()) {
    add_to_survey(own, precision, Elements{got}(i), Elements{expected}(i));
  }
  if (own.nonzero == 0) return;
  // The bits of doubles that are not negative are in the same order as their values.
  atomicMax(reinterpret_cast<Bits*>(&total->largest), Bits(__double_as_longlong(own.largest)));
  atomicAdd(&total->nonzero, own.nonzero);
  if (own.zeroed > 0) atomicAdd(&total->zeroed, own.zeroed);
}

extern "C" __global__ void compare(Array got, Array expected, long long start, Rule rule,
                                   bool poisoned, Tally* total) {
  const long long count = element_count(got);
  Bits mismatches = 0;
  Bits unwritten = 0;
  Bits earliest = 0;
  for (long long i = start + first(); i < count; i += stride()) {
    const bool is_right = got.real == Real::none
                              ? load(got, i) == load(expected, i)
                              : matches(rule, Elements{got}(i), Elements{expected}, count, i);
    if (is_right) continue;
    if (mismatches++ == 0) earliest = i;
    if (poisoned && load(got, i * got.parts) == poison(expected, i * got.parts)) ++unwritten;
  }
  if (mismatches == 0) return;
  atomicAdd(&total->mismatches, mismatches);
  atomicAdd(&total->unwritten, unwritten);
  atomicMin(&total->first, earliest);
}

extern "C" __global__ void checksum(Array array, Bits* total) {
  Bits sum = 0;
  for (long long i = first(); i < array.count; i += stride()) sum += random_bits(load(array, i), i);
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

}  // namespace cukiln::runner::device
