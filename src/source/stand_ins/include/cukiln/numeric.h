// <numeric>
#if !defined(__CUKILN_NUMERIC_H) && __cplusplus >= 201103L
#define __CUKILN_NUMERIC_H

namespace std {

template <class _In, class _Tp>
__CUKILN_FUNCTION _Tp accumulate(_In __first, _In __last, _Tp __sum) {
  for (; __first != __last; ++__first) __sum = __sum + *__first;
  return __sum;
}
template <class _In, class _Tp, class _Add>
__CUKILN_FUNCTION _Tp accumulate(_In __first, _In __last, _Tp __sum, _Add __add) {
  for (; __first != __last; ++__first) __sum = __add(std::move(__sum), *__first);
  return __sum;
}

template <class _In, class _Other, class _Tp>
__CUKILN_FUNCTION _Tp inner_product(_In __first, _In __last, _Other __other, _Tp __sum) {
  for (; __first != __last; ++__first, void(++__other)) __sum = __sum + *__first * *__other;
  return __sum;
}
template <class _In, class _Other, class _Tp, class _Add, class _Multiply>
__CUKILN_FUNCTION _Tp inner_product(_In __first, _In __last, _Other __other, _Tp __sum, _Add __add,
                                    _Multiply __multiply) {
  for (; __first != __last; ++__first, void(++__other))
    __sum = __add(std::move(__sum), __multiply(*__first, *__other));
  return __sum;
}

template <class _Out, class _Tp> __CUKILN_FUNCTION void iota(_Out __first, _Out __last, _Tp __x) {
  for (; __first != __last; ++__first, void(++__x)) *__first = __x;
}

#if __cplusplus >= 201703L
#define __cpp_lib_gcd_lcm 201606L

template <class _Unsigned, class _Tp> __device__ constexpr _Unsigned __magnitude_as(_Tp __x) {
  return __x > 0 ? _Unsigned(__x) : _Unsigned(0 - _Unsigned(__x));
}

template <class _Tp, class _Up>
__device__ constexpr common_type_t<_Tp, _Up> gcd(_Tp __x, _Up __y) noexcept {
  using _Unsigned = make_unsigned_t<common_type_t<_Tp, _Up>>;
  _Unsigned __divisor = std::__magnitude_as<_Unsigned>(__x),
            __rest = std::__magnitude_as<_Unsigned>(__y);
  while (__rest != 0) __divisor = std::exchange(__rest, __divisor % __rest);
  return __divisor;
}

template <class _Tp, class _Up>
__device__ constexpr common_type_t<_Tp, _Up> lcm(_Tp __x, _Up __y) noexcept {
  using _Unsigned = make_unsigned_t<common_type_t<_Tp, _Up>>;
  if (__x == 0 || __y == 0) return 0;
  return std::__magnitude_as<_Unsigned>(__x) / _Unsigned(std::gcd(__x, __y)) *
         std::__magnitude_as<_Unsigned>(__y);
}
#endif

#if __cplusplus >= 202002L
/// Integers round towards `__x`. Neither they nor reals overflow.
template <class _Tp, __CUKILN_IF(is_arithmetic_v<_Tp> && !is_same_v<_Tp, bool>)>
__device__ constexpr _Tp midpoint(_Tp __x, _Tp __y) noexcept {
  if constexpr (is_integral_v<_Tp>) {
    using _Unsigned = make_unsigned_t<_Tp>;
    return __x <= __y ? __x + _Tp(_Unsigned(_Unsigned(__y) - _Unsigned(__x)) / 2)
                      : __x - _Tp(_Unsigned(_Unsigned(__x) - _Unsigned(__y)) / 2);
  } else {
    constexpr _Tp __tiny = numeric_limits<_Tp>::min() * 2, __huge = numeric_limits<_Tp>::max() / 2;
    if (std::abs(__x) <= __huge && std::abs(__y) <= __huge) return (__x + __y) / 2;
    return (std::abs(__x) < __tiny ? __x : __x / 2) + (std::abs(__y) < __tiny ? __y : __y / 2);
  }
}
template <class _Tp> __device__ constexpr _Tp* midpoint(_Tp* __x, _Tp* __y) noexcept {
  return __x + (__y - __x) / 2;
}
#endif

}  // namespace std

#endif
