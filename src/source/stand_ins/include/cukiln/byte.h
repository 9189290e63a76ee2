// `std::byte`.
#if !defined(__CUKILN_BYTE_H) && __cplusplus >= 201703L
#define __CUKILN_BYTE_H

#define __cpp_lib_byte 201603L

namespace std {

enum class byte : unsigned char {};

template <class _Tp, __CUKILN_IF(is_integral<_Tp>::value)>
__device__ constexpr _Tp to_integer(byte __x) noexcept {
  return _Tp(__x);
}
__device__ constexpr byte operator~(byte __x) noexcept { return byte(~unsigned(__x)); }

#define __CUKILN_BYTE_OPERATOR(__head, __op, __right, __as)                                    \
  __head __device__ constexpr byte operator __op(byte __x, __right __y) noexcept {             \
    return byte((unsigned char)(unsigned(__x) __op __as(__y)));                                \
  }                                                                                            \
  __head __device__ constexpr byte& operator __op##=(byte& __x, __right __y) noexcept {        \
    return __x = __x __op __y;                                                                 \
  }
#define __CUKILN_FOR_INTEGERS template <class _Tp, __CUKILN_IF(is_integral<_Tp>::value)>
__CUKILN_BYTE_OPERATOR(, |, byte, unsigned)
__CUKILN_BYTE_OPERATOR(, &, byte, unsigned)
__CUKILN_BYTE_OPERATOR(, ^, byte, unsigned)
__CUKILN_BYTE_OPERATOR(__CUKILN_FOR_INTEGERS, <<, _Tp, _Tp)
__CUKILN_BYTE_OPERATOR(__CUKILN_FOR_INTEGERS, >>, _Tp, _Tp)

}  // namespace std

#endif
