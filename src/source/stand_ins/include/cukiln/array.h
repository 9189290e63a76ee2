// <array>
#if !defined(__CUKILN_ARRAY_H) && __cplusplus >= 201103L
#define __CUKILN_ARRAY_H

#include "range_access.h"
#include "tuple_protocol.h"

namespace std {

template <class _Tp, size_t _Size> struct __array_storage {
  using type = _Tp[_Size];
  __device__ static constexpr _Tp* __start(const type& __elements) noexcept {
    return const_cast<_Tp*>(__elements);
  }
};
template <class _Tp> struct __array_storage<_Tp, 0> {
  struct type {};
  __device__ static constexpr _Tp* __start(const type&) noexcept { return nullptr; }
};

// A member function, and the same for a constant array.
#define __CUKILN_ARRAY_ACCESS(__result, __head, __value)                   \
  __CUKILN_FUNCTION __result __head noexcept { return __result(__value); } \
  __device__ constexpr const_##__result __head const noexcept { return const_##__result(__value); }

template <class _Tp, size_t _Size> struct array {
  using value_type = _Tp;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using reference = _Tp&;
  using const_reference = const _Tp&;
  using pointer = _Tp*;
  using const_pointer = const _Tp*;
  using iterator = _Tp*;
  using const_iterator = const _Tp*;
  using reverse_iterator = std::reverse_iterator<_Tp*>;
  using const_reverse_iterator = std::reverse_iterator<const _Tp*>;

  typename __array_storage<_Tp, _Size>::type __elements;

  __CUKILN_ARRAY_ACCESS(pointer, data(), (__array_storage<_Tp, _Size>::__start(__elements)))
  __CUKILN_ARRAY_ACCESS(reference, operator[](size_t __i), data()[__i])
  __CUKILN_ARRAY_ACCESS(reference, at(size_t __i), data()[__i < _Size ? __i : (__trap(), 0)])
  __CUKILN_ARRAY_ACCESS(reference, front(), data()[0])
  __CUKILN_ARRAY_ACCESS(reference, back(), data()[_Size - 1])
  __CUKILN_ARRAY_ACCESS(iterator, begin(), data())
  __CUKILN_ARRAY_ACCESS(iterator, end(), data() + _Size)
  __CUKILN_ARRAY_ACCESS(reverse_iterator, rbegin(), end())
  __CUKILN_ARRAY_ACCESS(reverse_iterator, rend(), begin())
  __device__ constexpr const_iterator cbegin() const noexcept { return begin(); }
  __device__ constexpr const_iterator cend() const noexcept { return end(); }
  __device__ constexpr const_reverse_iterator crbegin() const noexcept { return rbegin(); }
  __device__ constexpr const_reverse_iterator crend() const noexcept { return rend(); }
  __device__ constexpr size_t size() const noexcept { return _Size; }
  __device__ constexpr size_t max_size() const noexcept { return _Size; }
  __device__ constexpr bool empty() const noexcept { return _Size == 0; }

  __CUKILN_FUNCTION void fill(const _Tp& __x) {
    for (size_t __i = 0; __i != _Size; ++__i) data()[__i] = __x;
  }
  __CUKILN_FUNCTION void swap(array& __other) {
    for (size_t __i = 0; __i != _Size; ++__i) std::__swap_values(data()[__i], __other[__i]);
  }
};

#if __cplusplus >= 201703L
template <class _Tp, class... _Rest>
array(_Tp, _Rest...)
    -> array<enable_if_t<(is_same_v<_Tp, _Rest> && ...), _Tp>, 1 + sizeof...(_Rest)>;
#endif

template <class _Tp, size_t _Size>
__CUKILN_FUNCTION bool operator==(const array<_Tp, _Size>& __x, const array<_Tp, _Size>& __y) {
  for (size_t __i = 0; __i != _Size; ++__i) {
    if (!(__x[__i] == __y[__i])) return false;
  }
  return true;
}
template <class _Tp, size_t _Size>
__CUKILN_FUNCTION bool __comes_before(const array<_Tp, _Size>& __x, const array<_Tp, _Size>& __y,
                                      bool __if_tied) {
  for (size_t __i = 0; __i != _Size; ++__i) {
    if (__x[__i] < __y[__i]) return true;
    if (!std::__is_tie(__x[__i], __y[__i], 0)) return false;
  }
  return __if_tied;
}
__CUKILN_ORDERING((class _Tp, size_t _Size), (array<_Tp, _Size>), (array<_Tp, _Size>))

__CUKILN_SWAP((class _Tp, size_t _Size), (array<_Tp, _Size>),
              typename conditional<_Size == 0, int, _Tp>::type)

template <class _Tp, size_t _Size>
struct tuple_size<array<_Tp, _Size>> : integral_constant<size_t, _Size> {};
template <size_t _Index, class _Tp, size_t _Size> struct tuple_element<_Index, array<_Tp, _Size>> {
  static_assert(_Index < _Size, "the index is outside the array");
  using type = _Tp;
};

#define __CUKILN_ARRAY_GET(__cv, __ref)                                                 \
  template <size_t _Index, class _Tp, size_t _Size>                                     \
  __device__ constexpr __cv _Tp __ref get(__cv array<_Tp, _Size> __ref __x) noexcept {  \
    static_assert(_Index < _Size, "the index is outside the array");                    \
    return static_cast<__cv _Tp __ref>(__x.__elements[_Index]);                         \
  }
__CUKILN_FOR_EACH_REFERENCE(__CUKILN_ARRAY_GET)

#if __cplusplus >= 202002L
#define __cpp_lib_to_array 201907L

template <class _Element, class _Tp, size_t... _Indices>
__device__ constexpr array<remove_cv_t<_Tp>, sizeof...(_Indices)> __array_of(
    _Tp* __start, index_sequence<_Indices...>) {
  return {{static_cast<_Element>(__start[_Indices])...}};
}
template <class _Tp, size_t _Size>
__device__ constexpr array<remove_cv_t<_Tp>, _Size> to_array(_Tp (&__x)[_Size]) {
  return std::__array_of<_Tp&>(__x, __indices_below<_Size>());
}
template <class _Tp, size_t _Size>
__device__ constexpr array<remove_cv_t<_Tp>, _Size> to_array(_Tp (&&__x)[_Size]) {
  return std::__array_of<_Tp&&>(__x, __indices_below<_Size>());
}
#endif

}  // namespace std

#endif
