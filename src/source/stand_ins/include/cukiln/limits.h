// <limits>
#if !defined(__CUKILN_LIMITS_H) && __cplusplus >= 201103L
#define __CUKILN_LIMITS_H

namespace std {

enum float_round_style {
  round_indeterminate = -1,
  round_toward_zero,
  round_to_nearest,
  round_toward_infinity,
  round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

#define __CUKILN_LIMIT(__name, ...) \
  __device__ static constexpr _Tp __name() noexcept { return __VA_ARGS__; }

/// The answers for a type that is no number.
template <class _Tp, bool = __plain_kind<_Tp>::__kind == __integer_kind> struct __limits_of {
  static constexpr bool is_specialized = false, is_signed = false, is_integer = false,
                        is_exact = false, is_bounded = false, is_modulo = false, traps = false;
  static constexpr int radix = 0, digits = 0, digits10 = 0;
  static constexpr bool is_iec559 = false, has_infinity = false, has_quiet_NaN = false,
                        has_signaling_NaN = false, has_denorm_loss = false, tinyness_before = false;
  static constexpr int max_digits10 = 0, min_exponent = 0, max_exponent = 0, min_exponent10 = 0,
                       max_exponent10 = 0;
  static constexpr float_denorm_style has_denorm = denorm_absent;
  static constexpr float_round_style round_style = round_toward_zero;
  __CUKILN_LIMIT(min, _Tp())
  __CUKILN_LIMIT(max, _Tp())
  __CUKILN_LIMIT(lowest, _Tp())
  __CUKILN_LIMIT(epsilon, _Tp())
  __CUKILN_LIMIT(round_error, _Tp())
  __CUKILN_LIMIT(infinity, _Tp())
  __CUKILN_LIMIT(quiet_NaN, _Tp())
  __CUKILN_LIMIT(signaling_NaN, _Tp())
  __CUKILN_LIMIT(denorm_min, _Tp())
};

template <class _Tp> struct __limits_of<_Tp, true> : __limits_of<_Tp, false> {
  static constexpr bool is_specialized = true, is_integer = true, is_exact = true,
                        is_bounded = true, traps = true;
  static constexpr bool is_signed = !(_Tp(-1) > _Tp(0));
  static constexpr int radix = 2;
  static constexpr int digits = _Tp(2) == _Tp(1) ? 1 : 8 * int(sizeof(_Tp)) - is_signed;
  static constexpr int digits10 = digits * 30103 / 100000;
  static constexpr bool is_modulo = !is_signed && digits > 1;
  __CUKILN_LIMIT(max, _Tp(((_Tp(1) << (digits - 1)) - 1) * 2 + 1))
  __CUKILN_LIMIT(min, _Tp(is_signed ? -1 - max() : 0))
  __CUKILN_LIMIT(lowest, min())
};

template <class _Tp, int _Digits, int _MaxExponent> struct __real_limits : __limits_of<_Tp, false> {
  static constexpr bool is_specialized = true, is_signed = true, is_bounded = true,
                        is_iec559 = true, has_infinity = true, has_quiet_NaN = true,
                        has_signaling_NaN = true;
  static constexpr int radix = 2, digits = _Digits, max_exponent = _MaxExponent,
                       min_exponent = 3 - _MaxExponent;
  // 0.30103 is the decimal logarithm of 2.
  static constexpr int digits10 = (_Digits - 1) * 30103 / 100000,
                       max_digits10 = 2 + _Digits * 30103 / 100000;
  static constexpr int max_exponent10 = _MaxExponent * 30103 / 100000,
                       min_exponent10 = 1 - max_exponent10;
  static constexpr float_denorm_style has_denorm = denorm_present;
  static constexpr float_round_style round_style = round_to_nearest;
  __CUKILN_LIMIT(round_error, _Tp(0.5F))
  __CUKILN_LIMIT(infinity, __INFINITY__)
  __CUKILN_LIMIT(quiet_NaN, __NAN__)
};

#define __CUKILN_REAL_VALUES(__least, __most, __epsilon, __subnormal) \
  __CUKILN_LIMIT(min, __least)                                        \
  __CUKILN_LIMIT(max, __most)                                         \
  __CUKILN_LIMIT(lowest, -__most)                                     \
  __CUKILN_LIMIT(epsilon, __epsilon) __CUKILN_LIMIT(denorm_min, __subnormal)

// For the signaling NaN, whose bits are those that nvcc gives in device code. NVRTC 12.2 lacks
// `__builtin_bit_cast`.
#if __CUDACC_VER_MAJOR__ >= 13
#define __CUKILN_FROM_BITS(__bits, __convert) __builtin_bit_cast(_Tp, __bits)
#else
#define __CUKILN_FROM_BITS(__bits, __convert) __convert(_Tp() == 0 ? __bits : 0)
#endif

template <class _Tp> struct __float_limits : __real_limits<_Tp, 24, 128> {
  __CUKILN_REAL_VALUES(__FLT_MIN__, __FLT_MAX__, __FLT_EPSILON__, __FLT_DENORM_MIN__)
  __CUKILN_LIMIT(signaling_NaN, __CUKILN_FROM_BITS(0x7fc00001, __int_as_float))
};

template <class _Tp> struct __double_limits : __real_limits<_Tp, 53, 1024> {
  __CUKILN_REAL_VALUES(__DBL_MIN__, __DBL_MAX__, __DBL_EPSILON__, __DBL_DENORM_MIN__)
  __CUKILN_LIMIT(signaling_NaN,
                 __CUKILN_FROM_BITS(0x7ff8000000000001LL, __longlong_as_double))
};

/// The host's. Its values don't fit the `double` in which the device computes.
template <class _Tp> struct __long_double_limits : __real_limits<_Tp, __LDBL_MANT_DIG__, 16384> {
  __CUKILN_LIMIT(epsilon,
                 __LDBL_MANT_DIG__ == 64 ? 1.0842021724855044e-19 : 1.925929944387236e-34)
  __device__ static _Tp min() = delete;
  __device__ static _Tp max() = delete;
  __device__ static _Tp lowest() = delete;
  __device__ static _Tp denorm_min() = delete;
  __device__ static _Tp signaling_NaN() = delete;
};

template <class _Tp> struct __limits_for { using type = __limits_of<_Tp>; };
template <> struct __limits_for<float> { using type = __float_limits<float>; };
template <> struct __limits_for<double> { using type = __double_limits<double>; };
template <> struct __limits_for<long double> { using type = __long_double_limits<long double>; };
#ifdef __CUDACC_RTC_INT128__
template <> struct __limits_for<__int128> { using type = __limits_of<__int128, true>; };
template <> struct __limits_for<unsigned __int128> {
  using type = __limits_of<unsigned __int128, true>;
};
#endif

template <class _Tp> struct numeric_limits : __limits_for<_Tp>::type {};
template <class _Tp> struct numeric_limits<const _Tp> : numeric_limits<_Tp> {};
template <class _Tp> struct numeric_limits<volatile _Tp> : numeric_limits<_Tp> {};
template <class _Tp> struct numeric_limits<const volatile _Tp> : numeric_limits<_Tp> {};

}  // namespace std

#endif
