// The overloads that <cmath> adds to the functions that NVRTC has built in.
#ifndef __CUKILN_MATH_H
#define __CUKILN_MATH_H

namespace std {

/// The type in which the functions compute for an argument of type `_Tp`.
template <class _Tp> struct __math_argument {};
template <> struct __math_argument<float> { typedef float __real; };
template <> struct __math_argument<double> { typedef double __real; };
template <> struct __math_argument<long double> {
  typedef long double __real;
  typedef long double __widened;
};

#define __CUKILN_MATH_INTEGER(__type)          \
  template <> struct __math_argument<__type> { \
    typedef double __real;                     \
    typedef double __widened;                  \
  };
__CUKILN_MATH_INTEGER(bool)
__CUKILN_MATH_INTEGER(char)
__CUKILN_MATH_INTEGER(signed char)
__CUKILN_MATH_INTEGER(unsigned char)
__CUKILN_MATH_INTEGER(wchar_t)
__CUKILN_MATH_INTEGER(short)
__CUKILN_MATH_INTEGER(unsigned short)
__CUKILN_MATH_INTEGER(int)
__CUKILN_MATH_INTEGER(unsigned)
__CUKILN_MATH_INTEGER(long)
__CUKILN_MATH_INTEGER(unsigned long)
__CUKILN_MATH_INTEGER(long long)
__CUKILN_MATH_INTEGER(unsigned long long)
#if __cplusplus >= 201103L
__CUKILN_MATH_INTEGER(char16_t)
__CUKILN_MATH_INTEGER(char32_t)
#endif

/// For several arguments: the widest of their types. The device computes `long double` as `double`.
template <class _Tp, class _Up> struct __wider_real {
  typedef long double __result;
  typedef double __computed;
};
template <> struct __wider_real<float, float> {
  typedef float __result;
  typedef float __computed;
};
template <> struct __wider_real<float, double> {
  typedef double __result;
  typedef double __computed;
};
template <> struct __wider_real<double, float> : __wider_real<float, double> {};
template <> struct __wider_real<double, double> : __wider_real<float, double> {};

/// `_Result`, for the arguments that NVRTC's own overloads don't take.
template <class _Widened, class _Result> struct __math_result { typedef _Result __result; };

}  // namespace std

#define __CUKILN_WIDENED(__type) typename ::std::__math_argument<__type>::__widened
#define __CUKILN_RESULT(__type, __result_type) \
  typename ::std::__math_result<__CUKILN_WIDENED(__type), __result_type>::__result
#define __CUKILN_WIDER(__first, __second)                                        \
  typename ::std::__wider_real<typename ::std::__math_argument<__first>::__real, \
                               typename ::std::__math_argument<__second>::__real>
#define __CUKILN_IN_STD(__name) \
  namespace std {               \
  using ::__name;               \
  using ::__name##f;            \
  }

#define __CUKILN_UNARY_TO(__result, __name)                         \
  template <class _Tp> __device__ inline __result __name(_Tp __x) { \
    return ::__name(double(__x));                                   \
  }                                                                 \
  __CUKILN_IN_STD(__name)
#define __CUKILN_UNARY(__name) __CUKILN_UNARY_TO(__CUKILN_WIDENED(_Tp), __name)
#define __CUKILN_WITH_SECOND(__name, __second)                                                 \
  template <class _Tp> __device__ inline __CUKILN_WIDENED(_Tp) __name(_Tp __x, __second __y) { \
    return ::__name(double(__x), __y);                                                         \
  }                                                                                            \
  __CUKILN_IN_STD(__name)
#define __CUKILN_BINARY(__name)                                                   \
  template <class _Tp, class _Up>                                                 \
  __device__ inline __CUKILN_WIDER(_Tp, _Up)::__result __name(_Tp __x, _Up __y) { \
    typedef __CUKILN_WIDER(_Tp, _Up)::__computed _Real;                           \
    return ::__name(_Real(__x), _Real(__y));                                      \
  }                                                                               \
  __CUKILN_IN_STD(__name)

__CUKILN_UNARY(acos)
__CUKILN_UNARY(acosh)
__CUKILN_UNARY(asin)
__CUKILN_UNARY(asinh)
__CUKILN_UNARY(atan)
__CUKILN_UNARY(atanh)
__CUKILN_UNARY(cbrt)
__CUKILN_UNARY(ceil)
__CUKILN_UNARY(cos)
__CUKILN_UNARY(cosh)
__CUKILN_UNARY(erf)
__CUKILN_UNARY(erfc)
__CUKILN_UNARY(exp)
__CUKILN_UNARY(exp2)
__CUKILN_UNARY(expm1)
__CUKILN_UNARY(fabs)
__CUKILN_UNARY(floor)
__CUKILN_UNARY(lgamma)
__CUKILN_UNARY(log)
__CUKILN_UNARY(log10)
__CUKILN_UNARY(log1p)
__CUKILN_UNARY(log2)
__CUKILN_UNARY(logb)
__CUKILN_UNARY(nearbyint)
__CUKILN_UNARY(rint)
__CUKILN_UNARY(round)
__CUKILN_UNARY(sin)
__CUKILN_UNARY(sinh)
__CUKILN_UNARY(sqrt)
__CUKILN_UNARY(tan)
__CUKILN_UNARY(tanh)
__CUKILN_UNARY(tgamma)
__CUKILN_UNARY(trunc)
__CUKILN_UNARY_TO(__CUKILN_RESULT(_Tp, int), ilogb)
__CUKILN_UNARY_TO(__CUKILN_RESULT(_Tp, long), lrint)
__CUKILN_UNARY_TO(__CUKILN_RESULT(_Tp, long), lround)
__CUKILN_UNARY_TO(__CUKILN_RESULT(_Tp, long long), llrint)
__CUKILN_UNARY_TO(__CUKILN_RESULT(_Tp, long long), llround)
__CUKILN_WITH_SECOND(frexp, int*)
__CUKILN_WITH_SECOND(ldexp, int)
__CUKILN_WITH_SECOND(scalbn, int)
__CUKILN_WITH_SECOND(scalbln, long)
__CUKILN_IN_STD(modf)
__CUKILN_IN_STD(nan)
__CUKILN_IN_STD(remquo)

// NVRTC's own `pow(float, int)` computes in `float`, and its tests return `int`. Those are hidden.
__device__ inline float pow(float __x, float __y) { return __nvrtc_pow(__x, __y); }
__device__ inline double pow(double __x, double __y) { return __nvrtc_pow(__x, __y); }
#if __cplusplus < 201103L
__device__ inline float pow(float __x, int __n) { return __nvrtc_pow(__x, __n); }
__device__ inline double pow(double __x, int __n) { return __nvrtc_pow(__x, __n); }
#endif

__CUKILN_BINARY(atan2)
__CUKILN_BINARY(copysign)
__CUKILN_BINARY(fdim)
__CUKILN_BINARY(fmax)
__CUKILN_BINARY(fmin)
__CUKILN_BINARY(fmod)
__CUKILN_BINARY(hypot)
__CUKILN_BINARY(nextafter)
__CUKILN_BINARY(pow)
__CUKILN_BINARY(remainder)

template <class _Tp, class _Up, class _Vp>
__device__ inline typename std::__wider_real<__CUKILN_WIDER(_Tp, _Up)::__result,
                                             typename std::__math_argument<_Vp>::__real>::__result
fma(_Tp __x, _Up __y, _Vp __z) {
  typedef typename std::__wider_real<__CUKILN_WIDER(_Tp, _Up)::__result,
                                     typename std::__math_argument<_Vp>::__real>::__computed _Real;
  return ::fma(_Real(__x), _Real(__y), _Real(__z));
}
__CUKILN_IN_STD(fma)

#define __CUKILN_TEST(__result, __name, __of_float, __of_double)                           \
  __CUKILN_CONSTEXPR __result __name(float __x) { return __of_float; }                     \
  __CUKILN_CONSTEXPR __result __name(double __x) { return __of_double; }                   \
  template <class _Tp> __CUKILN_CONSTEXPR __CUKILN_RESULT(_Tp, __result) __name(_Tp __x) { \
    return ::__name(double(__x));                                                          \
  }                                                                                        \
  namespace std {                                                                          \
  using ::__name;                                                                          \
  }
#if __cplusplus >= 201103L
#define __CUKILN_EITHER(__constant, __at_run_time) \
  (__builtin_is_constant_evaluated() ? (__constant) : (__at_run_time))
#else
#define __CUKILN_EITHER(__constant, __at_run_time) (__at_run_time)
#endif
#define __CUKILN_BUILT_IN_TEST(__name, __own, __constant)                   \
  __CUKILN_TEST(bool, __name, __CUKILN_EITHER(__constant, __own(__x) != 0), \
                __CUKILN_EITHER(__constant, __own(__x) != 0))
#define __CUKILN_CLASS_OF(__least)                  \
  ::isnan(__x)                        ? FP_NAN      \
  : ::isinf(__x)                      ? FP_INFINITE \
  : __x >= __least || __x <= -__least ? FP_NORMAL   \
  : __x == 0                          ? FP_ZERO     \
                                      : FP_SUBNORMAL

__CUKILN_BUILT_IN_TEST(isnan, __nvrtc_isnan, __x != __x)
__CUKILN_BUILT_IN_TEST(isinf, __nvrtc_isinf, __x == INFINITY || __x == -INFINITY)
__CUKILN_BUILT_IN_TEST(isfinite, __nvrtc_isfinite,
                       __x == __x && __x != INFINITY && __x != -INFINITY)
// A constant expression can't tell the sign of a zero or a NaN, so for those it is an error.
__CUKILN_BUILT_IN_TEST(signbit, __nvrtc_signbit,
                       __x < 0 || (!(__x > 0) && __nvrtc_signbit(__x)))
__CUKILN_TEST(int, fpclassify, __CUKILN_CLASS_OF(__FLT_MIN__), __CUKILN_CLASS_OF(__DBL_MIN__))
__CUKILN_TEST(bool, isnormal, ::fpclassify(__x) == FP_NORMAL, ::fpclassify(__x) == FP_NORMAL)

#define __CUKILN_COMPARISON(__name, __test)                                           \
  template <class _Tp, class _Up>                                                     \
  __CUKILN_CONSTEXPR                                                                  \
      typename std::__math_result<__CUKILN_WIDER(_Tp, _Up)::__result, bool>::__result \
      __name(_Tp __x, _Up __y) {                                                      \
    typedef __CUKILN_WIDER(_Tp, _Up)::__computed _Real;                               \
    return __test;                                                                    \
  }                                                                                   \
  namespace std {                                                                     \
  using ::__name;                                                                     \
  }
__CUKILN_COMPARISON(isgreater, _Real(__x) > _Real(__y))
__CUKILN_COMPARISON(isgreaterequal, _Real(__x) >= _Real(__y))
__CUKILN_COMPARISON(isless, _Real(__x) < _Real(__y))
__CUKILN_COMPARISON(islessequal, _Real(__x) <= _Real(__y))
__CUKILN_COMPARISON(islessgreater, _Real(__x) < _Real(__y) || _Real(__x) > _Real(__y))
__CUKILN_COMPARISON(isunordered, ::isnan(_Real(__x)) || ::isnan(_Real(__y)))

namespace std {

using ::labs;
using ::llabs;

#if __cplusplus >= 201103L
// NVRTC's `abs` is not constexpr. These are templates so that they don't compete with it under
// `using namespace std`.
#define __CUKILN_ABS(__type)                                                            \
  template <class = void> __device__ constexpr __type abs(__type __x) {                 \
    return __builtin_is_constant_evaluated() ? (__x <= 0 ? 0 - __x : __x) : ::abs(__x); \
  }
__CUKILN_ABS(int)
__CUKILN_ABS(long)
__CUKILN_ABS(long long)
__CUKILN_ABS(float)
__CUKILN_ABS(double)
#else
using ::abs;
#endif

#if __cplusplus >= 202002L
/// Exact at both ends and monotonic, by the steps that the standard's proposal gives.
template <class _Tp> __device__ constexpr _Tp __interpolate(_Tp __from, _Tp __to, _Tp __t) {
  if ((__from <= 0 && __to >= 0) || (__from >= 0 && __to <= 0))
    return __t * __to + (1 - __t) * __from;
  if (__t == 1) return __to;
  const _Tp __x = __from + __t * (__to - __from);
  if ((__t > 1) == (__to > __from)) return __to < __x ? __x : __to;
  return __to > __x ? __x : __to;
}

// Templates, so that a source's own `lerp` of the same types wins.
template <class = void>
__device__ constexpr float lerp(float __from, float __to, float __t) noexcept {
  return std::__interpolate(__from, __to, __t);
}
template <class = void>
__device__ constexpr double lerp(double __from, double __to, double __t) noexcept {
  return std::__interpolate(__from, __to, __t);
}
template <class _Tp, class _Up, class _Vp, class _Real = __CUKILN_WIDER(_Tp, _Up)::__result,
          class _Result = __CUKILN_WIDER(_Real, _Vp)::__result>
__device__ constexpr _Result lerp(_Tp __from, _Up __to, _Vp __t) noexcept {
  return std::__interpolate<_Result>(__from, __to, __t);
}
#endif

}  // namespace std

#if __cplusplus >= 202002L
using std::lerp;
#endif

#endif
