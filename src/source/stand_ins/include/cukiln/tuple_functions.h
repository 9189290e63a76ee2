// The free functions of <tuple>.
#if !defined(__CUKILN_TUPLE_FUNCTIONS_H) && __cplusplus >= 201103L
#define __CUKILN_TUPLE_FUNCTIONS_H

namespace std {

template <class... _Ts> __device__ constexpr tuple<__stored_type<_Ts>...> make_tuple(_Ts&&... __x) {
  return tuple<__stored_type<_Ts>...>(static_cast<_Ts&&>(__x)...);
}
template <class... _Ts> __device__ constexpr tuple<_Ts&...> tie(_Ts&... __x) noexcept {
  return tuple<_Ts&...>(__x...);
}
template <class... _Ts>
__device__ constexpr tuple<_Ts&&...> forward_as_tuple(_Ts&&... __x) noexcept {
  return tuple<_Ts&&...>(static_cast<_Ts&&>(__x)...);
}
__CUKILN_SWAP((class... _Ts), (tuple<_Ts...>), _Ts...)

struct __ignoring {
  template <class _Tp> __device__ constexpr const __ignoring& operator=(const _Tp&) const {
    return *this;
  }
};
__device__ constexpr __ignoring ignore{};

/// Compares the elements from `_Index` on.
template <size_t _Index, size_t _Size> struct __tuple_comparison {
  using _Rest = __tuple_comparison<_Index + 1, _Size>;
  template <class _Tp, class _Up>
  __device__ static constexpr bool __all_equal(const _Tp& __x, const _Up& __y) {
    return std::get<_Index>(__x) == std::get<_Index>(__y) && _Rest::__all_equal(__x, __y);
  }
  template <class _Tp, class _Up>
  __device__ static constexpr bool __is_earlier(const _Tp& __x, const _Up& __y, bool __if_tied) {
    return std::get<_Index>(__x) < std::get<_Index>(__y) ||
           (std::__is_tie(std::get<_Index>(__x), std::get<_Index>(__y), 0) &&
            _Rest::__is_earlier(__x, __y, __if_tied));
  }
};
template <size_t _Size> struct __tuple_comparison<_Size, _Size> {
  template <class _Tp, class _Up>
  __device__ static constexpr bool __all_equal(const _Tp&, const _Up&) {
    return true;
  }
  template <class _Tp, class _Up>
  __device__ static constexpr bool __is_earlier(const _Tp&, const _Up&, bool __if_tied) {
    return __if_tied;
  }
};

template <class... _Ts, class... _Us>
__device__ constexpr bool operator==(const tuple<_Ts...>& __x, const tuple<_Us...>& __y) {
  static_assert(sizeof...(_Ts) == sizeof...(_Us), "the tuples differ in size");
  return __tuple_comparison<0, sizeof...(_Ts)>::__all_equal(__x, __y);
}
template <class... _Ts, class... _Us>
__device__ constexpr bool __comes_before(const tuple<_Ts...>& __x, const tuple<_Us...>& __y,
                                         bool __if_tied) {
  static_assert(sizeof...(_Ts) == sizeof...(_Us), "the tuples differ in size");
  return __tuple_comparison<0, sizeof...(_Ts)>::__is_earlier(__x, __y, __if_tied);
}
__CUKILN_ORDERING((class... _Ts, class... _Us), (tuple<_Ts...>), (tuple<_Us...>))

template <class _Tuple>
using __indices_of = __indices_below<tuple_size<__bare_type<_Tuple>>::value>;

// The element at an index of a tuple, a pair or an array. The last may be declared after this.
template <size_t _Index, class _Tuple>
__device__ constexpr auto __forward_element(_Tuple&& __x)
    __CUKILN_RETURNS(get<_Index>(static_cast<_Tuple&&>(__x)))

/// Spreads the tuples one by one behind the elements that it has so far, whose types are in
/// `_Done`.
template <class _Done, class... _Tuples> struct __concatenation;
template <class... _Ts> struct __concatenation<tuple<_Ts...>> {
  using type = tuple<_Ts...>;
  template <class... _Elements> __device__ static constexpr type __joined(_Elements&&... __x) {
    return type(static_cast<_Elements&&>(__x)...);
  }
};
template <class _Done, class _Indices, class _Tuple, class... _Rest> struct __concatenation_step;
template <class... _Ts, size_t... _Is, class _Tuple, class... _Rest>
struct __concatenation_step<tuple<_Ts...>, integer_sequence<size_t, _Is...>, _Tuple, _Rest...> {
  using _Next =
      __concatenation<tuple<_Ts..., typename tuple_element<_Is, __bare_type<_Tuple>>::type...>,
                      _Rest...>;
  using type = typename _Next::type;
  template <class... _Elements>
  __device__ static constexpr type __joined(_Tuple&& __tuple, _Rest&&... __rest,
                                            _Elements&&... __x) {
    return _Next::__joined(static_cast<_Rest&&>(__rest)..., static_cast<_Elements&&>(__x)...,
                           std::__forward_element<_Is>(static_cast<_Tuple&&>(__tuple))...);
  }
};
template <class _Done, class _Tuple, class... _Rest>
struct __concatenation<_Done, _Tuple, _Rest...>
    : __concatenation_step<_Done, __indices_of<_Tuple>, _Tuple, _Rest...> {};

template <class... _Tuples>
__device__ constexpr typename __concatenation<tuple<>, _Tuples...>::type tuple_cat(
    _Tuples&&... __tuples) {
  return __concatenation<tuple<>, _Tuples...>::__joined(static_cast<_Tuples&&>(__tuples)...);
}

#if __cplusplus >= 201703L
#define __cpp_lib_apply 201603L
#define __cpp_lib_make_from_tuple 201606L

template <class _Function, class _Tuple, size_t... _Is>
__device__ constexpr decltype(auto) __call_with_elements(_Function&& __function, _Tuple&& __x,
                                                         index_sequence<_Is...>) {
  return std::__call_with(static_cast<_Function&&>(__function),
                          std::__forward_element<_Is>(static_cast<_Tuple&&>(__x))...);
}
template <class _Function, class _Tuple>
__device__ constexpr decltype(auto) apply(_Function&& __function, _Tuple&& __x) {
  return std::__call_with_elements(static_cast<_Function&&>(__function), static_cast<_Tuple&&>(__x),
                                   __indices_of<_Tuple>());
}

template <class _Tp, class _Tuple, size_t... _Is>
__device__ constexpr _Tp __made_of_elements(_Tuple&& __x, index_sequence<_Is...>) {
  return _Tp(std::__forward_element<_Is>(static_cast<_Tuple&&>(__x))...);
}
template <class _Tp, class _Tuple> __device__ constexpr _Tp make_from_tuple(_Tuple&& __x) {
  return std::__made_of_elements<_Tp>(static_cast<_Tuple&&>(__x), __indices_of<_Tuple>());
}
#endif

}  // namespace std

#endif
