// <complex>. Under nvcc, device code has only the layout and the parts: it can't call the
// arithmetic.
#if !defined(__CUKILN_COMPLEX_H) && __cplusplus >= 201103L
#define __CUKILN_COMPLEX_H

namespace std {

/// Aligned as its parts are, unlike libcu++'s.
template <class _Tp> class complex {
 public:
  using value_type = _Tp;

  __device__ constexpr complex(_Tp __real = _Tp(), _Tp __imag = _Tp())
      : __re(__real), __im(__imag) {}
  __CUKILN_CONSTRUCTOR((class _Up), true,
      (!is_floating_point<_Tp>::value || sizeof(_Up) <= sizeof(_Tp)),
      complex(const complex<_Up>& __z) : __re(__z.real()), __im(__z.imag()) {})

  __device__ constexpr _Tp real() const { return __re; }
  __device__ constexpr _Tp imag() const { return __im; }
  __CUKILN_FUNCTION void real(_Tp __real) { __re = __real; }
  __CUKILN_FUNCTION void imag(_Tp __imag) { __im = __imag; }

  template <class _Up> __CUKILN_FUNCTION complex& operator=(const complex<_Up>& __z) {
    return *this = complex(__z);
  }

#define __CUKILN_COMPLEX_ASSIGNMENT(__op)                                                         \
  __CUKILN_FUNCTION complex& operator __op##=(_Tp __x) { return *this = *this __op __x; }         \
  template <class _Up>                                                                            \
  __CUKILN_FUNCTION complex& operator __op##=(const complex<_Up>& __z) {                          \
    return *this = *this __op complex(__z);                                                       \
  }
  __CUKILN_COMPLEX_ASSIGNMENT(+)
  __CUKILN_COMPLEX_ASSIGNMENT(-)
  __CUKILN_COMPLEX_ASSIGNMENT(*)
  __CUKILN_COMPLEX_ASSIGNMENT(/)

 private:
  _Tp __re;
  _Tp __im;
};

template <class _Tp> __device__ constexpr _Tp real(const complex<_Tp>& __z) { return __z.real(); }
template <class _Tp> __device__ constexpr _Tp imag(const complex<_Tp>& __z) { return __z.imag(); }
template <class _Tp> __device__ constexpr _Tp norm(const complex<_Tp>& __z) {
  return __z.real() * __z.real() + __z.imag() * __z.imag();
}
template <class _Tp> __device__ constexpr complex<_Tp> conj(const complex<_Tp>& __z) {
  return {__z.real(), -__z.imag()};
}
template <class _Tp> __device__ constexpr typename __math_argument<_Tp>::__real real(_Tp __x) {
  return __x;
}
template <class _Tp> __device__ constexpr typename __math_argument<_Tp>::__real imag(_Tp) {
  return 0;
}

template <class _Tp> __device__ constexpr complex<_Tp> operator+(const complex<_Tp>& __z) {
  return __z;
}
template <class _Tp> __device__ constexpr complex<_Tp> operator-(const complex<_Tp>& __z) {
  return {-__z.real(), -__z.imag()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator+(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return {__z.real() + __w.real(), __z.imag() + __w.imag()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator-(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return {__z.real() - __w.real(), __z.imag() - __w.imag()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator*(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return {__z.real() * __w.real() - __z.imag() * __w.imag(),
          __z.real() * __w.imag() + __z.imag() * __w.real()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator+(const complex<_Tp>& __z, const _Tp& __x) {
  return {__z.real() + __x, __z.imag()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator-(const complex<_Tp>& __z, const _Tp& __x) {
  return {__z.real() - __x, __z.imag()};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator*(const complex<_Tp>& __z, const _Tp& __x) {
  return {__z.real() * __x, __z.imag() * __x};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator/(const complex<_Tp>& __z, const _Tp& __x) {
  return {__z.real() / __x, __z.imag() / __x};
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator+(const _Tp& __x, const complex<_Tp>& __z) {
  return __z + __x;
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator-(const _Tp& __x, const complex<_Tp>& __z) {
  return -__z + __x;
}
template <class _Tp>
__device__ constexpr complex<_Tp> operator*(const _Tp& __x, const complex<_Tp>& __z) {
  return __z * __x;
}
/// Scales first, so that the square of the divisor neither overflows nor vanishes.
template <class _Tp, __CUKILN_IF(is_floating_point<_Tp>::value)>
__CUKILN_FUNCTION complex<_Tp> operator/(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  const _Tp __scale =
      (__w.real() < 0 ? -__w.real() : __w.real()) + (__w.imag() < 0 ? -__w.imag() : __w.imag());
  return __z / __scale * std::conj(__w / __scale) / std::norm(__w / __scale);
}
/// libstdc++'s formula, which nvcc runs for these types from C++20 on.
template <class _Tp, __CUKILN_IF(!is_floating_point<_Tp>::value)>
__device__ constexpr complex<_Tp> operator/(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return complex<_Tp>(_Tp(__z.real() * __w.real() + __z.imag() * __w.imag()) / std::norm(__w),
                      (__z.imag() * __w.real() - __z.real() * __w.imag()) / std::norm(__w));
}
template <class _Tp>
__CUKILN_FUNCTION complex<_Tp> operator/(const _Tp& __x, const complex<_Tp>& __z) {
  return complex<_Tp>(__x) / __z;
}

template <class _Tp>
__device__ constexpr bool operator==(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return __z.real() == __w.real() && __z.imag() == __w.imag();
}
template <class _Tp> __device__ constexpr bool operator==(const complex<_Tp>& __z, const _Tp& __x) {
  return __z.real() == __x && __z.imag() == _Tp();
}
template <class _Tp> __device__ constexpr bool operator==(const _Tp& __x, const complex<_Tp>& __z) {
  return __z == __x;
}
template <class _Tp>
__device__ constexpr bool operator!=(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return !(__z == __w);
}
template <class _Tp> __device__ constexpr bool operator!=(const complex<_Tp>& __z, const _Tp& __x) {
  return !(__z == __x);
}
template <class _Tp> __device__ constexpr bool operator!=(const _Tp& __x, const complex<_Tp>& __z) {
  return !(__z == __x);
}

template <class _Tp> __device__ inline _Tp abs(const complex<_Tp>& __z) {
  return ::hypot(__z.real(), __z.imag());
}
template <class _Tp> __device__ inline _Tp arg(const complex<_Tp>& __z) {
  return ::atan2(__z.imag(), __z.real());
}
template <class _Tp>
__device__ inline complex<_Tp> polar(const _Tp& __radius, const _Tp& __angle = _Tp()) {
  return {__radius * ::cos(__angle), __radius * ::sin(__angle)};
}
template <class _Tp> __device__ inline complex<_Tp> exp(const complex<_Tp>& __z) {
  return std::polar<_Tp>(::exp(__z.real()), __z.imag());
}
template <class _Tp> __device__ inline complex<_Tp> log(const complex<_Tp>& __z) {
  return {::log(std::abs(__z)), std::arg(__z)};
}
template <class _Tp> __device__ inline complex<_Tp> sqrt(const complex<_Tp>& __z) {
  const _Tp __larger = ::sqrt((std::abs(__z) + ::fabs(__z.real())) / 2);
  const _Tp __smaller = __larger == 0 ? 0 : __z.imag() / (2 * __larger);
  if (__z.real() >= 0) return {__larger, __smaller};
  return {::fabs(__smaller), ::copysign(__larger, __z.imag())};
}
template <class _Tp>
__device__ inline complex<_Tp> pow(const complex<_Tp>& __z, const complex<_Tp>& __w) {
  return __z == _Tp() ? __z : std::exp(__w * std::log(__z));
}
template <class _Tp> __device__ inline complex<_Tp> pow(const complex<_Tp>& __z, const _Tp& __x) {
  return __z == _Tp() ? __z : std::exp(__x * std::log(__z));
}
template <class _Tp> __device__ inline complex<_Tp> sin(const complex<_Tp>& __z) {
  return {::sin(__z.real()) * ::cosh(__z.imag()), ::cos(__z.real()) * ::sinh(__z.imag())};
}
template <class _Tp> __device__ inline complex<_Tp> cos(const complex<_Tp>& __z) {
  return {::cos(__z.real()) * ::cosh(__z.imag()), -::sin(__z.real()) * ::sinh(__z.imag())};
}

}  // namespace std

#endif
