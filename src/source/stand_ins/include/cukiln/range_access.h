// `std::begin`, `std::size` and the like, which every container brings along.
#if !defined(__CUKILN_RANGE_ACCESS_H) && __cplusplus >= 201103L
#define __CUKILN_RANGE_ACCESS_H

#include "iterator.h"

#if __cplusplus >= 201703L
#define __cpp_lib_nonmember_container_access 201411L
#endif

namespace std {

// A function that calls the member of its name, or else takes an array.
#define __CUKILN_ACCESS(__name, __result, __of_array)                                        \
  template <class _Range>                                                                    \
  __device__ constexpr auto __name(_Range& __range) __CUKILN_RETURNS(__range.__name())       \
  template <class _Range>                                                                    \
  __device__ constexpr auto __name(const _Range& __range) __CUKILN_RETURNS(__range.__name()) \
  template <class _Tp, size_t _Size>                                                         \
  __device__ constexpr __result __name(_Tp (&__array)[_Size]) noexcept {                     \
    return __result(__of_array);                                                             \
  }
#define __CUKILN_CONST_ACCESS(__name)                        \
  template <class _Range>                                    \
  __device__ constexpr auto c##__name(const _Range& __range) \
      __CUKILN_RETURNS(std::__name(__range))
template <class _Tp> using __pointer_to = _Tp*;

__CUKILN_ACCESS(begin, __pointer_to<_Tp>, __array)
__CUKILN_ACCESS(end, __pointer_to<_Tp>, __array + _Size)
#if __cplusplus >= 201402L
__CUKILN_ACCESS(rbegin, reverse_iterator<_Tp*>, __array + _Size)
__CUKILN_ACCESS(rend, reverse_iterator<_Tp*>, __array)
__CUKILN_CONST_ACCESS(begin)
__CUKILN_CONST_ACCESS(end)
__CUKILN_CONST_ACCESS(rbegin)
__CUKILN_CONST_ACCESS(rend)
#endif

#if __cplusplus >= 201703L
__CUKILN_ACCESS(data, __pointer_to<_Tp>, __array)
template <class _Range>
__device__ constexpr auto size(const _Range& __range)
    __CUKILN_RETURNS(__range.size()) template <class _Tp, size_t _Size>
    __device__ constexpr size_t size(const _Tp (&)[_Size]) noexcept {
  return _Size;
}
template <class _Range>
__device__ constexpr auto empty(const _Range& __range)
    __CUKILN_RETURNS(__range.empty()) template <class _Tp, size_t _Size>
    __device__ constexpr bool empty(const _Tp (&)[_Size]) noexcept {
  return false;
}
template <class _Tp> __device__ constexpr bool empty(initializer_list<_Tp> __list) noexcept {
  return __list.size() == 0;
}
template <class _Tp> __device__ constexpr const _Tp* data(initializer_list<_Tp> __list) noexcept {
  return __list.begin();
}
#endif
#if __cplusplus >= 202002L
template <class _Range>
__device__ constexpr auto ssize(const _Range& __range)
    __CUKILN_RETURNS(ptrdiff_t(std::size(__range)))
#endif

}  // namespace std

#endif
