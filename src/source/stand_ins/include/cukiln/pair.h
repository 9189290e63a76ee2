// `std::pair`. As in libstdc++, copying one is trivial and assigning one is not.
#if !defined(__CUKILN_PAIR_H) && __cplusplus >= 201103L
#define __CUKILN_PAIR_H

// A constructor twice: implicit if the arguments convert, and explicit if they only construct.
#define __CUKILN_CONSTRUCTOR(__parameters, __constructs, __converts, ...)         \
  template <__CUKILN_LIST __parameters, __CUKILN_IF(__constructs && __converts)>  \
  __device__ constexpr __VA_ARGS__                                                \
  template <__CUKILN_LIST __parameters, __CUKILN_IF(__constructs && !__converts)> \
  __device__ constexpr explicit __VA_ARGS__

// The free `swap` of a class with a member of that name, and with elements of the given types.
#define __CUKILN_SWAP(__parameters, __class, ...)                                           \
  template <__CUKILN_LIST __parameters, __CUKILN_IF(__swapping_all<__VA_ARGS__>::__exists)> \
  __CUKILN_FUNCTION void swap(__CUKILN_LIST __class& __x, __CUKILN_LIST __class& __y)       \
      noexcept(__swapping_all<__VA_ARGS__>::__is_nothrow) {                                 \
    __x.swap(__y);                                                                          \
  }                                                                                         \
  template <__CUKILN_LIST __parameters, __CUKILN_IF(!__swapping_all<__VA_ARGS__>::__exists)> \
  void swap(__CUKILN_LIST __class&, __CUKILN_LIST __class&) = delete;

// The comparisons, from `==` and `__comes_before(x, y, if_tied)`. Until C++20, `x <= y` means
// `!(y < x)`, which differs for a NaN.
#define __CUKILN_COMPARISON_OF(__op, __parameters, __left, __right, __test) \
  template <__CUKILN_LIST __parameters>                                     \
  __CUKILN_FUNCTION bool operator __op(const __CUKILN_LIST __left& __x,     \
                                       const __CUKILN_LIST __right& __y) {  \
    return __test;                                                          \
  }
#define __CUKILN_ORDERING(...)                                                                    \
  __CUKILN_COMPARISON_OF(!=, __VA_ARGS__, !(__x == __y))                                          \
  __CUKILN_COMPARISON_OF(<, __VA_ARGS__, std::__comes_before(__x, __y, false))                    \
  __CUKILN_COMPARISON_OF(>, __VA_ARGS__, __y < __x)                                               \
  __CUKILN_COMPARISON_OF(<=, __VA_ARGS__,                                                         \
                         __cplusplus >= 202002L ? std::__comes_before(__x, __y, true)             \
                                                : !(__y < __x))                                   \
  __CUKILN_COMPARISON_OF(>=, __VA_ARGS__, __y <= __x)

// `__make(QUALIFIER, REFERENCE)` for each way to pass an object.
#define __CUKILN_FOR_EACH_REFERENCE(__make) \
  __make(, &) __make(const, &) __make(, &&) __make(const, &&)

namespace std {

/// Given that `__x < __y` is false: whether the next elements decide the order. From C++20 on the
/// comparison is three-way, and a NaN ends it.
template <class _Tp, class _Up,
          __CUKILN_IF(__cplusplus >= 202002L &&
                      (is_floating_point<_Tp>::value || is_floating_point<_Up>::value))>
__device__ constexpr bool __is_tie(const _Tp& __x, const _Up& __y, int) {
  return __x == __y;
}
template <class _Tp, class _Up>
__device__ constexpr bool __is_tie(const _Tp& __x, const _Up& __y, long) {
  return !(__y < __x);
}

/// The parameter of an assignment operator that must not be viable.
struct __no_source {
  __no_source() = delete;
  __no_source(const __no_source&) = delete;
  __device__ explicit __no_source(int);
};

template <class _First, class _Second> struct pair {
  using first_type = _First;
  using second_type = _Second;

  _First first;
  _Second second;

#define __CUKILN_BOTH(__trait, __x, __y) \
  (__trait<_First, __x>::value && __trait<_Second, __y>::value)
#define __CUKILN_PAIR_CONSTRUCTOR(__parameters, __x, __y, ...) \
  __CUKILN_CONSTRUCTOR(                                        \
      __parameters, __CUKILN_BOTH(is_constructible, __x, __y), \
      (is_convertible<__x, _First>::value && is_convertible<__y, _Second>::value), __VA_ARGS__)
#define __CUKILN_PAIR_ASSIGNS(__x, __y) \
  (is_assignable<_First&, __x>::value && is_assignable<_Second&, __y>::value)

  template <
      class _Tp = _First, class _Up = _Second,
      __CUKILN_IF(is_default_constructible<_Tp>::value && is_default_constructible<_Up>::value)>
  __device__ constexpr pair() : first(), second() {}
  pair(const pair&) = default;
  pair(pair&&) = default;
  __CUKILN_PAIR_CONSTRUCTOR((class _Tp = _First, class _Up = _Second), const _Tp&, const _Up&,
      pair(const _First& __x, const _Second& __y) : first(__x), second(__y) {})
  __CUKILN_PAIR_CONSTRUCTOR((class _Tp, class _Up), _Tp&&, _Up&&,
      pair(_Tp&& __x, _Up&& __y)
          : first(static_cast<_Tp&&>(__x)), second(static_cast<_Up&&>(__y)) {})
  __CUKILN_PAIR_CONSTRUCTOR((class _Tp, class _Up), const _Tp&, const _Up&,
      pair(const pair<_Tp, _Up>& __x) : first(__x.first), second(__x.second) {})
  __CUKILN_PAIR_CONSTRUCTOR((class _Tp, class _Up), _Tp&&, _Up&&,
      pair(pair<_Tp, _Up>&& __x)
          : first(static_cast<_Tp&&>(__x.first)), second(static_cast<_Up&&>(__x.second)) {})

#if __cplusplus >= 202002L
#define __CUKILN_PAIR_ASSIGNMENT(__x, __y)                                                  \
  noexcept(is_nothrow_assignable_v<_First&, __x> && is_nothrow_assignable_v<_Second&, __y>) \
  requires __CUKILN_PAIR_ASSIGNS(__x, __y)
  pair& operator=(const pair&) = delete;
  __CUKILN_FUNCTION pair& operator=(const pair& __x)
      __CUKILN_PAIR_ASSIGNMENT(const _First&, const _Second&) {
    return __assign_pair(__x.first, __x.second);
  }
  __CUKILN_FUNCTION pair& operator=(pair&& __x) __CUKILN_PAIR_ASSIGNMENT(_First&&, _Second&&) {
    return __assign_pair(static_cast<_First&&>(__x.first), static_cast<_Second&&>(__x.second));
  }
#else
  __CUKILN_FUNCTION pair& operator=(
      typename conditional<__CUKILN_PAIR_ASSIGNS(const _First&, const _Second&), const pair&,
                           const __no_source&>::type __x) {
    return __assign_pair(__x.first, __x.second);
  }
  __CUKILN_FUNCTION pair& operator=(
      typename conditional<__CUKILN_PAIR_ASSIGNS(_First&&, _Second&&), pair&&, __no_source&&>::type
          __x) noexcept(is_nothrow_move_assignable<_First>::value&&
                            is_nothrow_move_assignable<_Second>::value) {
    return __assign_pair(static_cast<_First&&>(__x.first), static_cast<_Second&&>(__x.second));
  }
#endif
  template <class _Tp, class _Up, __CUKILN_IF(__CUKILN_PAIR_ASSIGNS(const _Tp&, const _Up&))>
  __CUKILN_FUNCTION pair& operator=(const pair<_Tp, _Up>& __x) {
    return __assign_pair(__x.first, __x.second);
  }
  template <class _Tp, class _Up, __CUKILN_IF(__CUKILN_PAIR_ASSIGNS(_Tp&&, _Up&&))>
  __CUKILN_FUNCTION pair& operator=(pair<_Tp, _Up>&& __x) {
    return __assign_pair(static_cast<_Tp&&>(__x.first), static_cast<_Up&&>(__x.second));
  }

  __CUKILN_FUNCTION void swap(pair& __other) {
    std::__swap_values(first, __other.first);
    std::__swap_values(second, __other.second);
  }

 private:
  template <class _Tp, class _Up> __CUKILN_FUNCTION pair& __assign_pair(_Tp&& __x, _Up&& __y) {
    first = static_cast<_Tp&&>(__x);
    second = static_cast<_Up&&>(__y);
    return *this;
  }
};

#if __cplusplus >= 201703L
template <class _Tp, class _Up> pair(_Tp, _Up) -> pair<_Tp, _Up>;
#endif

template <class _Tp, class _Up>
__device__ constexpr pair<__stored_type<_Tp>, __stored_type<_Up>> make_pair(_Tp&& __x, _Up&& __y) {
  return pair<__stored_type<_Tp>, __stored_type<_Up>>(static_cast<_Tp&&>(__x),
                                                      static_cast<_Up&&>(__y));
}

__CUKILN_SWAP((class _Tp, class _Up), (pair<_Tp, _Up>), _Tp, _Up)

template <class _Tp, class _Up>
__device__ constexpr bool operator==(const pair<_Tp, _Up>& __x, const pair<_Tp, _Up>& __y) {
  return __x.first == __y.first && __x.second == __y.second;
}
template <class _Tp, class _Up>
__device__ constexpr bool __comes_before(const pair<_Tp, _Up>& __x, const pair<_Tp, _Up>& __y,
                                         bool __if_tied) {
  return __x.first < __y.first ||
         (std::__is_tie(__x.first, __y.first, 0) &&
          (__x.second < __y.second || (__if_tied && std::__is_tie(__x.second, __y.second, 0))));
}
__CUKILN_ORDERING((class _Tp, class _Up), (pair<_Tp, _Up>), (pair<_Tp, _Up>))

template <class _Tp, class _Up> struct tuple_size<pair<_Tp, _Up>> : integral_constant<size_t, 2> {};
template <class _Tp, class _Up> struct tuple_element<0, pair<_Tp, _Up>> { using type = _Tp; };
template <class _Tp, class _Up> struct tuple_element<1, pair<_Tp, _Up>> { using type = _Up; };
__CUKILN_CONST_TUPLE((class _Tp, class _Up), pair<_Tp, _Up>)

#define __CUKILN_PAIR_ELEMENT(__cv, __ref, __index, __member, __type, __other)                     \
  template <size_t _Index, class _Tp, class _Up, __CUKILN_IF(_Index == __index)>                   \
  __device__ constexpr __cv __type __ref get(__cv pair<_Tp, _Up> __ref __x) noexcept {             \
    return static_cast<__cv __type __ref>(__x.__member);                                           \
  }                                                                                                \
  template <class __type, class __other>                                                           \
  __device__ constexpr __cv __type __ref get(__cv pair<_Tp, _Up> __ref __x) noexcept {             \
    return static_cast<__cv __type __ref>(__x.__member);                                           \
  }
#define __CUKILN_PAIR_GET(__cv, __ref)                   \
  __CUKILN_PAIR_ELEMENT(__cv, __ref, 0, first, _Tp, _Up) \
  __CUKILN_PAIR_ELEMENT(__cv, __ref, 1, second, _Up, _Tp)
__CUKILN_FOR_EACH_REFERENCE(__CUKILN_PAIR_GET)

}  // namespace std

#endif
