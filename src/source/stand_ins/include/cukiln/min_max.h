// `std::min` and `std::max`.
#ifndef __CUKILN_MIN_MAX_H
#define __CUKILN_MIN_MAX_H

namespace std {

template <class _Tp> __CUKILN_CONSTEXPR const _Tp& min(const _Tp& __x, const _Tp& __y) {
  return __y < __x ? __y : __x;
}
template <class _Tp> __CUKILN_CONSTEXPR const _Tp& max(const _Tp& __x, const _Tp& __y) {
  return __x < __y ? __y : __x;
}
template <class _Tp, class _Less>
__CUKILN_CONSTEXPR const _Tp& min(const _Tp& __x, const _Tp& __y, _Less __less) {
  return __less(__y, __x) ? __y : __x;
}
template <class _Tp, class _Less>
__CUKILN_CONSTEXPR const _Tp& max(const _Tp& __x, const _Tp& __y, _Less __less) {
  return __less(__x, __y) ? __y : __x;
}

#if __cplusplus >= 201103L
#define __CUKILN_BEST_OF_LIST(__name, __parameters, __is_better)        \
  __CUKILN_FUNCTION _Tp __name __parameters {                           \
    const _Tp* __best = __all.begin();                                  \
    for (const _Tp* __one = __best; ++__one != __all.end();) {          \
      if (__is_better) __best = __one;                                  \
    }                                                                   \
    return *__best;                                                     \
  }
template <class _Tp>
__CUKILN_BEST_OF_LIST(min, (initializer_list<_Tp> __all), *__one < *__best)
template <class _Tp>
__CUKILN_BEST_OF_LIST(max, (initializer_list<_Tp> __all), *__best < *__one)
template <class _Tp, class _Less>
__CUKILN_BEST_OF_LIST(min, (initializer_list<_Tp> __all, _Less __less),
                      __less(*__one, *__best))
template <class _Tp, class _Less>
__CUKILN_BEST_OF_LIST(max, (initializer_list<_Tp> __all, _Less __less),
                      __less(*__best, *__one))
#endif

}  // namespace std

#endif
