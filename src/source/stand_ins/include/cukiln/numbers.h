// <numbers>
#if !defined(__CUKILN_NUMBERS_H) && __cplusplus >= 202002L
#define __CUKILN_NUMBERS_H

#define __cpp_lib_math_constants 201907L

#define __CUKILN_NUMBER(__name, __value)                                                 \
  template <class _Tp>                                                                   \
  inline constexpr enable_if_t<is_floating_point_v<_Tp>, _Tp> __name##_v = _Tp(__value); \
  inline constexpr double __name = __value;

namespace std {
namespace numbers {

__CUKILN_NUMBER(e, 2.7182818284590452354)
__CUKILN_NUMBER(log2e, 1.4426950408889634074)
__CUKILN_NUMBER(log10e, 0.43429448190325182765)
__CUKILN_NUMBER(pi, 3.14159265358979323846)
__CUKILN_NUMBER(inv_pi, 0.31830988618379067154)
__CUKILN_NUMBER(ln2, 0.69314718055994530942)
__CUKILN_NUMBER(ln10, 2.30258509299404568402)
__CUKILN_NUMBER(sqrt2, 1.41421356237309504880)
__CUKILN_NUMBER(inv_sqrtpi, 0.56418958354775628695)
__CUKILN_NUMBER(sqrt3, 1.73205080756887729353)
__CUKILN_NUMBER(inv_sqrt3, 0.57735026918962576451)
__CUKILN_NUMBER(egamma, 0.57721566490153286061)
__CUKILN_NUMBER(phi, 1.61803398874989484820)

}  // namespace numbers
}  // namespace std

#endif
