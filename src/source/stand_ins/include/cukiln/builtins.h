// GCC's common built-in functions that NVRTC lacks.
#if !defined(__CUKILN_BUILTINS_H) && __cplusplus >= 201103L
#define __CUKILN_BUILTINS_H

// In a constant expression they count, and at run time they are one or two instructions.
#define __CUKILN_BIT_COUNTS(__suffix, __type, __wide)                                     \
  __device__ constexpr int __builtin_popcount##__suffix(unsigned __type __x) {            \
    return __builtin_is_constant_evaluated() ? __count_ones(__x) : __popc##__wide(__x);   \
  }                                                                                       \
  __device__ constexpr int __builtin_parity##__suffix(unsigned __type __x) {              \
    return __builtin_popcount##__suffix(__x) & 1;                                         \
  }                                                                                       \
  __device__ constexpr int __builtin_clz##__suffix(unsigned __type __x) {                 \
    return __builtin_is_constant_evaluated() ? 8 * int(sizeof(__x)) - __count_digits(__x) \
                                             : __clz##__wide(__x);                        \
  }                                                                                       \
  __device__ constexpr int __builtin_ctz##__suffix(unsigned __type __x) {                 \
    return __builtin_is_constant_evaluated() ? __count_ones(~__x & (__x - 1))             \
                                             : __clz##__wide(__brev##__wide(__x));        \
  }                                                                                       \
  __device__ constexpr int __builtin_ffs##__suffix(__type __x) {                          \
    return !__builtin_is_constant_evaluated() ? __ffs##__wide(__x)                        \
           : __x == 0                         ? 0                                         \
                                              : __builtin_ctz##__suffix(__x) + 1;         \
  }                                                                                       \
  __device__ constexpr int __builtin_clrsb##__suffix(__type __x) {                        \
    return __builtin_clz##__suffix(__x < 0 ? ~__x : __x) - 1;                             \
  }

__device__ constexpr int __count_ones(unsigned long long __x) {
  return __x == 0 ? 0 : 1 + __count_ones(__x & (__x - 1));
}
__device__ constexpr int __count_digits(unsigned long long __x) {
  return __x == 0 ? 0 : 1 + __count_digits(__x >> 1);
}
__CUKILN_BIT_COUNTS(, int, )
__CUKILN_BIT_COUNTS(l, long, ll)
__CUKILN_BIT_COUNTS(ll, long long, ll)

__device__ constexpr unsigned short __builtin_bswap16(unsigned short __x) {
  return (unsigned short)(__x << 8 | __x >> 8);
}
__device__ constexpr unsigned __builtin_bswap32(unsigned __x) {
  return __builtin_is_constant_evaluated()
             ? __x << 24 | (__x & 0xff00) << 8 | (__x >> 8 & 0xff00) | __x >> 24
             : __byte_perm(__x, 0, 0x0123);
}
__device__ constexpr unsigned long __builtin_bswap64(unsigned long __x) {
  return (unsigned long)__builtin_bswap32(unsigned(__x)) << 32 |
         __builtin_bswap32(unsigned(__x >> 32));
}

/// An integer of up to 64 bits and either sign, or the exact result of an operation on two.
struct __exact_integer {
  bool __is_negative;
  unsigned long long __magnitude;  // Its low 64 bits.
  bool __is_huge;                  // Whether it has more.
};

template <class _Tp>
__device__ constexpr __exact_integer __exactly(_Tp __x, bool __negated = false) {
  static_assert(sizeof(_Tp) <= 8, "the overflow built-ins take integers of up to 64 bits");
  return {(__x < _Tp(1) && __x != 0) != __negated,
          __x < _Tp(1) ? 0 - (unsigned long long)__x : (unsigned long long)__x, false};
}

__device__ constexpr __exact_integer __exact_sum(__exact_integer __x, __exact_integer __y) {
  return __x.__is_negative == __y.__is_negative
             ? __exact_integer{__x.__is_negative, __x.__magnitude + __y.__magnitude,
                               __x.__magnitude + __y.__magnitude < __x.__magnitude}
         : __x.__magnitude >= __y.__magnitude
             ? __exact_integer{__x.__is_negative, __x.__magnitude - __y.__magnitude, false}
             : __exact_integer{__y.__is_negative, __y.__magnitude - __x.__magnitude, false};
}

__device__ constexpr __exact_integer __exact_product(__exact_integer __x, __exact_integer __y) {
  return {__x.__is_negative != __y.__is_negative, __x.__magnitude * __y.__magnitude,
          __builtin_is_constant_evaluated()
              ? __x.__magnitude != 0 && __y.__magnitude > ~0ULL / __x.__magnitude
              : __umul64hi(__x.__magnitude, __y.__magnitude) != 0};
}

/// Stores the low bits, and tells whether the value didn't fit.
template <class _Tp> __CUKILN_FUNCTION bool __store_wrapped(__exact_integer __x, _Tp* __result) {
  const _Tp __low = _Tp(__x.__is_negative ? 0 - __x.__magnitude : __x.__magnitude);
  *__result = __low;
  const __exact_integer __stored = __exactly(__low);
  return __x.__is_huge || __stored.__magnitude != __x.__magnitude ||
         (__low != 0 && __stored.__is_negative != __x.__is_negative);
}

#define __CUKILN_TYPED_OVERFLOW(__name, __general, __type)                  \
  __CUKILN_FUNCTION bool __name(__type __x, __type __y, __type* __result) { \
    return __general(__x, __y, __result);                                   \
  }
#define __CUKILN_OVERFLOW(__op, __exact, __negated)                                               \
  template <class _Tp, class _Up, class _Vp>                                                      \
  __CUKILN_FUNCTION bool __builtin_##__op##_overflow(_Tp __x, _Up __y, _Vp* __result) {           \
    return __store_wrapped(__exact(__exactly(__x), __exactly(__y, __negated)), __result);         \
  }                                                                                               \
  __CUKILN_TYPED_OVERFLOW(__builtin_s##__op##_overflow, __builtin_##__op##_overflow, int)         \
  __CUKILN_TYPED_OVERFLOW(__builtin_u##__op##_overflow, __builtin_##__op##_overflow, unsigned)    \
  __CUKILN_TYPED_OVERFLOW(__builtin_s##__op##l_overflow, __builtin_##__op##_overflow, long)       \
  __CUKILN_TYPED_OVERFLOW(__builtin_u##__op##l_overflow, __builtin_##__op##_overflow,             \
                          unsigned long)                                                          \
  __CUKILN_TYPED_OVERFLOW(__builtin_s##__op##ll_overflow, __builtin_##__op##_overflow, long long) \
  __CUKILN_TYPED_OVERFLOW(__builtin_u##__op##ll_overflow, __builtin_##__op##_overflow,            \
                          unsigned long long)
__CUKILN_OVERFLOW(add, __exact_sum, false)
__CUKILN_OVERFLOW(sub, __exact_sum, true)
__CUKILN_OVERFLOW(mul, __exact_product, false)

__device__ constexpr float __builtin_inff() { return __INFINITY__; }
__device__ constexpr double __builtin_inf() { return __INFINITY__; }
__device__ constexpr float __builtin_huge_valf() { return __INFINITY__; }
__device__ constexpr double __builtin_huge_val() { return __INFINITY__; }
// The string is the payload of the NaN. One of more than a digit is an error.
__device__ constexpr float __builtin_nanf(const char (&)[1]) { return __NAN__; }
__device__ constexpr double __builtin_nan(const char (&)[1]) { return __NAN__; }
__device__ constexpr float __builtin_nanf(const char (&__payload)[2]) {
  return __payload[0] == '0' ? __NAN__ : __int_as_float(0x7fc00000 | (__payload[0] - '0'));
}
__device__ constexpr double __builtin_nan(const char (&__payload)[2]) {
  return __payload[0] == '0' ? __NAN__ : __hiloint2double(0x7ff80000, __payload[0] - '0');
}

__device__ constexpr int __builtin_abs(int __x) { return std::abs(__x); }
__device__ constexpr long __builtin_labs(long __x) { return std::abs(__x); }
__device__ constexpr long long __builtin_llabs(long long __x) { return std::abs(__x); }
__device__ constexpr float __builtin_fabsf(float __x) { return std::abs(__x); }
__device__ constexpr double __builtin_fabs(double __x) { return std::abs(__x); }
template <class _Tp> __device__ constexpr int __builtin_signbit(_Tp __x) { return ::signbit(__x); }
#if __CUDACC_VER_MAJOR__ < 13
// Templates, which yield to those that a later NVRTC has.
template <class _Tp> __device__ constexpr int __builtin_isnan(_Tp __x) { return ::isnan(__x); }
template <class _Tp> __device__ constexpr int __builtin_isinf(_Tp __x) { return ::isinf(__x); }
template <class _Tp> __device__ constexpr int __builtin_isfinite(_Tp __x) {
  return ::isfinite(__x);
}
#endif

#define __CUKILN_MATH_BUILTIN(__name)                                                        \
  template <class... _Args> __device__ inline float __builtin_##__name##f(_Args... __args) { \
    return ::__name##f(__args...);                                                           \
  }                                                                                          \
  template <class... _Args> __device__ inline double __builtin_##__name(_Args... __args) {   \
    return ::__name(double(__args)...);                                                      \
  }
__CUKILN_MATH_BUILTIN(ceil)
__CUKILN_MATH_BUILTIN(cos)
__CUKILN_MATH_BUILTIN(exp)
__CUKILN_MATH_BUILTIN(exp2)
__CUKILN_MATH_BUILTIN(floor)
__CUKILN_MATH_BUILTIN(fma)
__CUKILN_MATH_BUILTIN(fmax)
__CUKILN_MATH_BUILTIN(fmin)
__CUKILN_MATH_BUILTIN(fmod)
__CUKILN_MATH_BUILTIN(log)
__CUKILN_MATH_BUILTIN(log2)
__CUKILN_MATH_BUILTIN(pow)
__CUKILN_MATH_BUILTIN(rint)
__CUKILN_MATH_BUILTIN(round)
__CUKILN_MATH_BUILTIN(sin)
__CUKILN_MATH_BUILTIN(sqrt)
__CUKILN_MATH_BUILTIN(tanh)
__CUKILN_MATH_BUILTIN(trunc)

__device__ inline void* __builtin_memcpy(void* __to, const void* __from, size_t __size) {
  return ::memcpy(__to, __from, __size);
}
__device__ inline void* __builtin_memset(void* __to, int __byte, size_t __size) {
  return ::memset(__to, __byte, __size);
}
__CUKILN_FUNCTION size_t __builtin_strlen(const char* __text) {
  size_t __size = 0;
  while (__text[__size] != 0) ++__size;
  return __size;
}
template <class _Tp> __device__ constexpr _Tp* __builtin_launder(_Tp* __pointer) noexcept {
  return __pointer;
}
__device__ constexpr long __builtin_expect_with_probability(long __x, long, double) { return __x; }
__device__ inline void __builtin_prefetch(const void*, int = 0, int = 0) {}
__device__ inline __attribute__((noreturn)) void __builtin_trap() {
  __trap();
  __builtin_unreachable();
}

#endif
