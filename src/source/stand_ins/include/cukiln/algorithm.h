// <algorithm>: those whose result is the same in every library. The order after `sort` is not.
#if !defined(__CUKILN_ALGORITHM_H) && __cplusplus >= 201103L
#define __CUKILN_ALGORITHM_H

#include "iterator.h"

#if __cplusplus >= 201703L
#define __cpp_lib_clamp 201603L
#endif

namespace std {

struct __is_less_than {
  template <class _Tp, class _Up>
  __device__ constexpr bool operator()(const _Tp& __x, const _Up& __y) const {
    return __x < __y;
  }
};
struct __is_equal_to {
  template <class _Tp, class _Up>
  __device__ constexpr bool operator()(const _Tp& __x, const _Up& __y) const {
    return __x == __y;
  }
};

#if __cplusplus >= 201703L
template <class _Tp>
__device__ constexpr const _Tp& clamp(const _Tp& __x, const _Tp& __low, const _Tp& __high) {
  return std::min(std::max(__x, __low), __high);
}
template <class _Tp, class _Less>
__device__ constexpr const _Tp& clamp(const _Tp& __x, const _Tp& __low, const _Tp& __high,
                                      _Less __less) {
  return std::min(std::max(__x, __low, __less), __high, __less);
}
#endif

template <class _In, class _Less = __is_less_than>
__CUKILN_FUNCTION _In min_element(_In __first, _In __last, _Less __less = _Less()) {
  _In __best = __first;
  if (__first == __last) return __best;
  while (++__first != __last) {
    if (__less(*__first, *__best)) __best = __first;
  }
  return __best;
}

template <class _In, class _Less = __is_less_than>
__CUKILN_FUNCTION _In max_element(_In __first, _In __last, _Less __less = _Less()) {
  _In __best = __first;
  if (__first == __last) return __best;
  while (++__first != __last) {
    if (__less(*__best, *__first)) __best = __first;
  }
  return __best;
}

/// The first least and the last greatest. It orders two elements and then compares each with one
/// end, as libstdc++ does, which decides the result where there are NaNs.
template <class _In, class _Less = __is_less_than>
__CUKILN_FUNCTION pair<_In, _In> minmax_element(_In __first, _In __last, _Less __less = _Less()) {
  pair<_In, _In> __ends(__first, __first);
  for (bool __is_start = true; __first != __last; __is_start = false) {
    _In __low = __first, __high = __first;
    const bool __is_single = ++__first == __last;
    if (!__is_single) {
      (__less(*__first, *__low) ? __low : __high) = __first;
      ++__first;
    }
    const bool __is_least = __is_start || __less(*__low, *__ends.first);
    if (__is_least) __ends.first = __low;
    if (__is_start || (!(__is_single && __is_least) && !__less(*__high, *__ends.second)))
      __ends.second = __high;
  }
  return __ends;
}

template <class _Tp, class _Less = __is_less_than>
__device__ constexpr pair<const _Tp&, const _Tp&> minmax(const _Tp& __x, const _Tp& __y,
                                                         _Less __less = _Less()) {
  return __less(__y, __x) ? pair<const _Tp&, const _Tp&>(__y, __x)
                          : pair<const _Tp&, const _Tp&>(__x, __y);
}
template <class _Tp, class _Less = __is_less_than>
__CUKILN_FUNCTION pair<_Tp, _Tp> minmax(initializer_list<_Tp> __all, _Less __less = _Less()) {
  const auto __ends = std::minmax_element(__all.begin(), __all.end(), __less);
  return {*__ends.first, *__ends.second};
}

#define __CUKILN_FIND(__name, __wanted, __test)                         \
  template <class _In, class _Tp>                                       \
  __CUKILN_FUNCTION _In __name(_In __first, _In __last, __wanted __x) { \
    while (__first != __last && !(__test)) ++__first;                   \
    return __first;                                                     \
  }
#define __CUKILN_COUNT(__name, __wanted, __test)                                               \
  template <class _In, class _Tp>                                                              \
  __CUKILN_FUNCTION __iterator_difference<_In> __name(_In __first, _In __last, __wanted __x) { \
    __iterator_difference<_In> __count = 0;                                                    \
    for (; __first != __last; ++__first) {                                                     \
      if (__test) ++__count;                                                                   \
    }                                                                                          \
    return __count;                                                                            \
  }
__CUKILN_FIND(find, const _Tp&, *__first == __x)
__CUKILN_FIND(find_if, _Tp, __x(*__first))
__CUKILN_FIND(find_if_not, _Tp, !__x(*__first))
__CUKILN_COUNT(count, const _Tp&, *__first == __x)
__CUKILN_COUNT(count_if, _Tp, __x(*__first))

template <class _In, class _Test>
__CUKILN_FUNCTION bool all_of(_In __first, _In __last, _Test __test) {
  return std::find_if_not(__first, __last, __test) == __last;
}
template <class _In, class _Test>
__CUKILN_FUNCTION bool none_of(_In __first, _In __last, _Test __test) {
  return std::find_if(__first, __last, __test) == __last;
}
template <class _In, class _Test>
__CUKILN_FUNCTION bool any_of(_In __first, _In __last, _Test __test) {
  return !std::none_of(__first, __last, __test);
}

template <class _In, class _Function>
__CUKILN_FUNCTION _Function for_each(_In __first, _In __last, _Function __function) {
  for (; __first != __last; ++__first) __function(*__first);
  return __function;
}

template <class _In, class _Other, class _Equal = __is_equal_to,
          __CUKILN_IF(!is_same<_Other, _Equal>::value)>
__CUKILN_FUNCTION bool equal(_In __first, _In __last, _Other __other, _Equal __equal = _Equal()) {
  for (; __first != __last; ++__first, void(++__other)) {
    if (!__equal(*__first, *__other)) return false;
  }
  return true;
}
template <class _In, class _Other, class _Equal = __is_equal_to>
__CUKILN_FUNCTION bool equal(_In __first, _In __last, _Other __other, _Other __other_last,
                             _Equal __equal = _Equal()) {
  return std::distance(__first, __last) == std::distance(__other, __other_last) &&
         std::equal(__first, __last, __other, __equal);
}

template <class _In, class _Other, class _Less = __is_less_than>
__CUKILN_FUNCTION bool lexicographical_compare(_In __first, _In __last, _Other __other,
                                               _Other __other_last, _Less __less = _Less()) {
  for (; __first != __last && __other != __other_last; ++__first, void(++__other)) {
    if (__less(*__first, *__other)) return true;
    if (__less(*__other, *__first)) return false;
  }
  return __other != __other_last;
}

template <class _In, class _Less = __is_less_than>
__CUKILN_FUNCTION bool is_sorted(_In __first, _In __last, _Less __less = _Less()) {
  if (__first == __last) return true;
  for (_In __before = __first; ++__first != __last; __before = __first) {
    if (__less(*__first, *__before)) return false;
  }
  return true;
}

// The first element for which the test fails, by bisection.
#define __CUKILN_BISECT(__test)                                     \
  for (auto __size = std::distance(__first, __last); __size > 0;) { \
    const auto __half = __size / 2;                                 \
    _In __middle = std::next(__first, __half);                      \
    const bool __is_before = __test;                                \
    if (__is_before) __first = ++__middle;                          \
    __size = __is_before ? __size - __half - 1 : __half;            \
  }                                                                 \
  return __first

template <class _In, class _Tp, class _Less = __is_less_than>
__CUKILN_FUNCTION _In lower_bound(_In __first, _In __last, const _Tp& __x, _Less __less = _Less()) {
  __CUKILN_BISECT(__less(*__middle, __x));
}
template <class _In, class _Tp, class _Less = __is_less_than>
__CUKILN_FUNCTION _In upper_bound(_In __first, _In __last, const _Tp& __x, _Less __less = _Less()) {
  __CUKILN_BISECT(!__less(__x, *__middle));
}
template <class _In, class _Test>
__CUKILN_FUNCTION _In partition_point(_In __first, _In __last, _Test __test) {
  __CUKILN_BISECT(__test(*__middle));
}
template <class _In, class _Tp, class _Less = __is_less_than>
__CUKILN_FUNCTION bool binary_search(_In __first, _In __last, const _Tp& __x,
                                     _Less __less = _Less()) {
  __first = std::lower_bound(__first, __last, __x, __less);
  return __first != __last && !__less(__x, *__first);
}

template <class _In, class _Out> __CUKILN_FUNCTION _Out copy(_In __first, _In __last, _Out __out) {
  for (; __first != __last; ++__first, void(++__out)) *__out = *__first;
  return __out;
}
template <class _In, class _Count, class _Out>
__CUKILN_FUNCTION _Out copy_n(_In __first, _Count __count, _Out __out) {
  for (; __count > 0; --__count, void(++__first), void(++__out)) *__out = *__first;
  return __out;
}
template <class _In, class _Out, class _Test>
__CUKILN_FUNCTION _Out copy_if(_In __first, _In __last, _Out __out, _Test __test) {
  for (; __first != __last; ++__first) {
    if (__test(*__first)) *__out++ = *__first;
  }
  return __out;
}
template <class _In, class _Out>
__CUKILN_FUNCTION _Out copy_backward(_In __first, _In __last, _Out __out) {
  while (__first != __last) *--__out = *--__last;
  return __out;
}
template <class _In, class _Out> __CUKILN_FUNCTION _Out move(_In __first, _In __last, _Out __out) {
  for (; __first != __last; ++__first, void(++__out)) *__out = std::move(*__first);
  return __out;
}

template <class _Out, class _Tp>
__CUKILN_FUNCTION void fill(_Out __first, _Out __last, const _Tp& __x) {
  for (; __first != __last; ++__first) *__first = __x;
}
template <class _Out, class _Count, class _Tp>
__CUKILN_FUNCTION _Out fill_n(_Out __out, _Count __count, const _Tp& __x) {
  for (; __count > 0; --__count, void(++__out)) *__out = __x;
  return __out;
}
template <class _Out, class _Function>
__CUKILN_FUNCTION void generate(_Out __first, _Out __last, _Function __function) {
  for (; __first != __last; ++__first) *__first = __function();
}

template <class _In, class _Out, class _Function>
__CUKILN_FUNCTION _Out transform(_In __first, _In __last, _Out __out, _Function __function) {
  for (; __first != __last; ++__first, void(++__out)) *__out = __function(*__first);
  return __out;
}
template <class _In, class _Other, class _Out, class _Function>
__CUKILN_FUNCTION _Out transform(_In __first, _In __last, _Other __other, _Out __out,
                                 _Function __function) {
  for (; __first != __last; ++__first, void(++__other), void(++__out))
    *__out = __function(*__first, *__other);
  return __out;
}

template <class _In, class _Other> __CUKILN_FUNCTION void iter_swap(_In __x, _Other __y) {
  std::__swap_values(*__x, *__y);
}
template <class _In, class _Other>
__CUKILN_FUNCTION _Other swap_ranges(_In __first, _In __last, _Other __other) {
  for (; __first != __last; ++__first, void(++__other)) std::iter_swap(__first, __other);
  return __other;
}
template <class _In> __CUKILN_FUNCTION void reverse(_In __first, _In __last) {
  for (; __first != __last && __first != --__last; ++__first) std::iter_swap(__first, __last);
}

}  // namespace std

#endif
