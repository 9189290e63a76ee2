// <bit>
#if !defined(__CUKILN_BIT_H) && __cplusplus >= 202002L
#define __CUKILN_BIT_H

#define __cpp_lib_bit_cast 201806L
#define __cpp_lib_bitops 201907L
#define __cpp_lib_endian 201907L
#define __cpp_lib_int_pow2 202002L

namespace std {

enum class endian { little = 1234, big = 4321, native = little };

template <class _To, class _From,
          __CUKILN_IF(sizeof(_To) == sizeof(_From) && is_trivially_copyable_v<_To> &&
                      is_trivially_copyable_v<_From>)>
__device__ constexpr _To bit_cast(const _From& __x) noexcept {
#if __CUDACC_VER_MAJOR__ >= 13
  return __builtin_bit_cast(_To, __x);
#else
  _To __result;
  ::memcpy(&__result, &__x, sizeof(_To));
  return __result;
#endif
}

#define __CUKILN_OF_UNSIGNED \
  template <class _Tp, __CUKILN_IF(is_unsigned_v<_Tp> && sizeof(_Tp) <= 8)> __device__ constexpr
#define __CUKILN_BITS int(8 * sizeof(_Tp))

__CUKILN_OF_UNSIGNED int popcount(_Tp __x) noexcept {
  return sizeof(_Tp) <= 4 ? __builtin_popcount(__x) : __builtin_popcountll(__x);
}
__CUKILN_OF_UNSIGNED int countl_zero(_Tp __x) noexcept {
  return sizeof(_Tp) <= 4 ? __builtin_clz(__x) - (32 - __CUKILN_BITS) : __builtin_clzll(__x);
}
__CUKILN_OF_UNSIGNED int countr_zero(_Tp __x) noexcept {
  return __x == 0 ? __CUKILN_BITS : sizeof(_Tp) <= 4 ? __builtin_ctz(__x) : __builtin_ctzll(__x);
}
__CUKILN_OF_UNSIGNED int countl_one(_Tp __x) noexcept { return std::countl_zero(_Tp(~__x)); }
__CUKILN_OF_UNSIGNED int countr_one(_Tp __x) noexcept { return std::countr_zero(_Tp(~__x)); }
__CUKILN_OF_UNSIGNED bool has_single_bit(_Tp __x) noexcept { return std::popcount(__x) == 1; }
// The result became an `int` in GCC 13.
__CUKILN_OF_UNSIGNED conditional_t<(__GNUC__ < 13), _Tp, int> bit_width(_Tp __x) noexcept {
  return __CUKILN_BITS - std::countl_zero(__x);
}
__CUKILN_OF_UNSIGNED _Tp bit_floor(_Tp __x) noexcept {
  return __x == 0 ? 0 : _Tp(1) << (std::bit_width(__x) - 1);
}
__CUKILN_OF_UNSIGNED _Tp bit_ceil(_Tp __x) noexcept {
  return __x <= 1 ? 1 : _Tp(1) << std::bit_width(_Tp(__x - 1));
}
__CUKILN_OF_UNSIGNED _Tp rotl(_Tp __x, int __count) noexcept {
  return __x << unsigned(__count) % __CUKILN_BITS | __x >> (0 - unsigned(__count)) % __CUKILN_BITS;
}
__CUKILN_OF_UNSIGNED _Tp rotr(_Tp __x, int __count) noexcept {
  return __x >> unsigned(__count) % __CUKILN_BITS | __x << (0 - unsigned(__count)) % __CUKILN_BITS;
}

}  // namespace std

#endif
