// `std::tuple`. As in libstdc++, the last element comes first in memory.
#if !defined(__CUKILN_TUPLE_H) && __cplusplus >= 201103L
#define __CUKILN_TUPLE_H

#include "tuple_protocol.h"

namespace std {

template <class... _Ts> class tuple;

template <class _Tp> struct __is_filled_tuple : false_type {};
template <class _Tp, class... _Ts> struct __is_filled_tuple<tuple<_Tp, _Ts...>> : true_type {};

/// Tells a constructor that takes the elements from one that copies.
struct __from_elements {};

/// One element. An empty one takes no room.
template <size_t _Index, class _Tp,
          bool = is_empty<_Tp>::value && !is_final<_Tp>::value && !__is_filled_tuple<_Tp>::value>
struct __tuple_slot {
  __device__ constexpr __tuple_slot() : __element() {}
  template <class _Up>
  __device__ constexpr __tuple_slot(__from_elements, _Up&& __x)
      : __element(static_cast<_Up&&>(__x)) {}
  __tuple_slot(const __tuple_slot&) = default;
  __tuple_slot(__tuple_slot&&) = default;
  // As in libstdc++, traits find this where the element has no move constructor.
  template <class _Up>
  __device__ constexpr __tuple_slot(__tuple_slot<_Index, _Up, false>&& __x)
      : __element(static_cast<const _Up&>(__x.__element)) {}
  __device__ static constexpr _Tp& __element_of(const __tuple_slot& __slot) noexcept {
    return const_cast<__tuple_slot&>(__slot).__element;
  }
  _Tp __element;
};
template <size_t _Index, class _Tp>
struct __tuple_slot<_Index, _Tp, true> : private remove_cv<_Tp>::type {
  using __empty_element = typename remove_cv<_Tp>::type;
  __device__ constexpr __tuple_slot() : __empty_element() {}
  template <class _Up>
  __device__ constexpr __tuple_slot(__from_elements, _Up&& __x)
      : __empty_element(static_cast<_Up&&>(__x)) {}
  __device__ static constexpr _Tp& __element_of(const __tuple_slot& __slot) noexcept {
    return const_cast<__tuple_slot&>(__slot);
  }
  // It counts as a member, so that as in libstdc++ no tuple of two has a standard layout.
  char : 0;
};

template <size_t _Index, class... _Ts> struct __tuple_slots;
template <size_t _Index, class _Tp> struct __tuple_slots<_Index, _Tp> : __tuple_slot<_Index, _Tp> {
  __device__ constexpr __tuple_slots() {}
  template <class _Up>
  __device__ constexpr __tuple_slots(__from_elements __tag, _Up&& __x)
      : __tuple_slot<_Index, _Tp>(__tag, static_cast<_Up&&>(__x)) {}
  __tuple_slots(const __tuple_slots&) = default;
  // Not trivial, as in libstdc++.
  __device__ constexpr __tuple_slots(__tuple_slots&& __x) noexcept(
      is_nothrow_move_constructible<_Tp>::value)
      : __tuple_slot<_Index, _Tp>(static_cast<__tuple_slot<_Index, _Tp>&&>(__x)) {}
};
template <size_t _Index, class _Tp, class... _Rest>
struct __tuple_slots<_Index, _Tp, _Rest...> : __tuple_slots<_Index + 1, _Rest...>,
                                              __tuple_slot<_Index, _Tp> {
  __device__ constexpr __tuple_slots() {}
  template <class _Up, class... _Us>
  __device__ constexpr __tuple_slots(__from_elements __tag, _Up&& __x, _Us&&... __rest)
      : __tuple_slots<_Index + 1, _Rest...>(__tag, static_cast<_Us&&>(__rest)...),
        __tuple_slot<_Index, _Tp>(__tag, static_cast<_Up&&>(__x)) {}
  __tuple_slots(const __tuple_slots&) = default;
  __tuple_slots(__tuple_slots&&) = default;
};

template <size_t _Index, class _Tp, bool _IsEmpty>
__device__ constexpr _Tp& __element_at(const __tuple_slot<_Index, _Tp, _IsEmpty>& __slot) noexcept {
  return __tuple_slot<_Index, _Tp, _IsEmpty>::__element_of(__slot);
}
template <class _Tp, size_t _Index, bool _IsEmpty>
__device__ constexpr _Tp& __element_of_type(
    const __tuple_slot<_Index, _Tp, _IsEmpty>& __slot) noexcept {
  return __tuple_slot<_Index, _Tp, _IsEmpty>::__element_of(__slot);
}

template <class... _Ts>
struct tuple_size<tuple<_Ts...>> : integral_constant<size_t, sizeof...(_Ts)> {};
template <class _Tp, class... _Rest> struct tuple_element<0, tuple<_Tp, _Rest...>> {
  using type = _Tp;
};
template <size_t _Index, class _Tp, class... _Rest>
struct tuple_element<_Index, tuple<_Tp, _Rest...>> : tuple_element<_Index - 1, tuple<_Rest...>> {};

#define __CUKILN_TUPLE_GET(__cv, __ref)                                                           \
  template <size_t _Index, class... _Ts>                                                          \
  __device__ constexpr __cv typename tuple_element<_Index, tuple<_Ts...>>::type __ref             \
  get(__cv tuple<_Ts...> __ref __x) noexcept {                                                    \
    return static_cast<__cv typename tuple_element<_Index, tuple<_Ts...>>::type __ref>(           \
        std::__element_at<_Index>(__x.__slots()));                                                \
  }                                                                                               \
  template <class _Tp, class... _Ts>                                                              \
  __device__ constexpr __cv _Tp __ref get(__cv tuple<_Ts...> __ref __x) noexcept {                \
    return static_cast<__cv _Tp __ref>(std::__element_of_type<_Tp>(__x.__slots()));               \
  }
__CUKILN_FOR_EACH_REFERENCE(__CUKILN_TUPLE_GET)

/// Whether `_Trait<T, U>` holds for each element type `T` and the `U` at its place.
template <template <class...> class _Trait, class _Elements, class _Sources, class = void>
struct __holds_pairwise : false_type {};
template <template <class...> class _Trait, class... _Ts, class... _Us>
struct __holds_pairwise<_Trait, tuple<_Ts...>, tuple<_Us...>,
                        typename enable_if<sizeof...(_Ts) == sizeof...(_Us)>::type>
    : __all_hold<_Trait<_Ts, _Us>::value...> {};
template <class _Tp, class _Up> struct __converts_from : is_convertible<_Up, _Tp> {};
template <class _Tp, class _Up> struct __assigns_from : is_assignable<_Tp&, _Up> {};

/// A tuple of one element takes another as that element, if the element can be made from it.
template <class _Tuple, class _Source> struct __takes_whole : false_type {};
template <class _Tp, class _Source>
struct __takes_whole<tuple<_Tp>, _Source>
    : conditional<is_same<tuple<_Tp>, __bare_type<_Source>>::value, true_type,
                  is_constructible<_Tp, _Source>>::type {};
template <class _Tuple, class... _Args> struct __is_copy_of : false_type {};
template <class _Tuple, class _Arg>
struct __is_copy_of<_Tuple, _Arg> : is_same<_Tuple, __bare_type<_Arg>> {};

template <class... _Ts> class tuple : public __tuple_slots<0, _Ts...> {
  using _Slots = __tuple_slots<0, _Ts...>;
  using _Indices = __indices_below<sizeof...(_Ts)>;

#define __CUKILN_EACH(__trait, __sources) \
  __holds_pairwise<__trait, tuple, tuple<__CUKILN_LIST __sources>>::value
// The condition is tested first, since the traits may be ill-formed where it fails.
#define __CUKILN_TUPLE_CONSTRUCTOR(__parameters, __condition, __sources, ...)  \
  __CUKILN_CONSTRUCTOR((__CUKILN_LIST __parameters, __CUKILN_IF(__condition)), \
                       __CUKILN_EACH(is_constructible, __sources),             \
                       __CUKILN_EACH(__converts_from, __sources), __VA_ARGS__)

 public:
  template <bool _True = true,
            __CUKILN_IF(__all_hold<(_True && is_default_constructible<_Ts>::value)...>::value)>
  __device__ constexpr tuple()
      noexcept(__all_hold<is_nothrow_default_constructible<_Ts>::value...>::value) {}
  tuple(const tuple&) = default;
  tuple(tuple&&) = default;
  __CUKILN_TUPLE_CONSTRUCTOR((bool _True = true), _True,
      (typename enable_if<_True, const _Ts&>::type...),
      tuple(const _Ts&... __x) : _Slots(__from_elements(), __x...) {})
  __CUKILN_TUPLE_CONSTRUCTOR((class... _Us), (!__is_copy_of<tuple, _Us...>::value), (_Us&&...),
      tuple(_Us&&... __x) : _Slots(__from_elements(), static_cast<_Us&&>(__x)...) {})
  __CUKILN_TUPLE_CONSTRUCTOR((class... _Us), (!__takes_whole<tuple, const tuple<_Us...>&>::value),
      (const _Us&...),
      tuple(const tuple<_Us...>& __x) : tuple(__from_elements(), _Indices(), __x) {})
  __CUKILN_TUPLE_CONSTRUCTOR((class... _Us), (!__takes_whole<tuple, tuple<_Us...>>::value),
      (_Us&&...),
      tuple(tuple<_Us...>&& __x) : tuple(__from_elements(), _Indices(), std::move(__x)) {})
  __CUKILN_TUPLE_CONSTRUCTOR((class _Up, class _Vp), true, (const _Up&, const _Vp&),
      tuple(const pair<_Up, _Vp>& __x) : tuple(__from_elements(), _Indices(), __x) {})
  __CUKILN_TUPLE_CONSTRUCTOR((class _Up, class _Vp), true, (_Up&&, _Vp&&),
      tuple(pair<_Up, _Vp>&& __x) : tuple(__from_elements(), _Indices(), std::move(__x)) {})

  __CUKILN_FUNCTION tuple& operator=(
      typename conditional<__CUKILN_EACH(__assigns_from, (const _Ts&...)), const tuple&,
                           const __no_source&>::type __x)
      noexcept(__all_hold<is_nothrow_copy_assignable<_Ts>::value...>::value) {
    return __assign_tuple(_Indices(), __x);
  }
  __CUKILN_FUNCTION tuple& operator=(
      typename conditional<__CUKILN_EACH(__assigns_from, (_Ts && ...)), tuple&&,
                           __no_source&&>::type
          __x) noexcept(__all_hold<is_nothrow_move_assignable<_Ts>::value...>::value) {
    return __assign_tuple(_Indices(), std::move(__x));
  }
  template <class... _Us, __CUKILN_IF(__CUKILN_EACH(__assigns_from, (const _Us&...)))>
  __CUKILN_FUNCTION tuple& operator=(const tuple<_Us...>& __x) {
    return __assign_tuple(_Indices(), __x);
  }
  template <class... _Us, __CUKILN_IF(__CUKILN_EACH(__assigns_from, (_Us && ...)))>
  __CUKILN_FUNCTION tuple& operator=(tuple<_Us...>&& __x) {
    return __assign_tuple(_Indices(), std::move(__x));
  }
  template <class _Up, class _Vp,
            __CUKILN_IF(__CUKILN_EACH(__assigns_from, (const _Up&, const _Vp&)))>
  __CUKILN_FUNCTION tuple& operator=(const pair<_Up, _Vp>& __x) {
    return __assign_tuple(_Indices(), __x);
  }
  template <class _Up, class _Vp, __CUKILN_IF(__CUKILN_EACH(__assigns_from, (_Up&&, _Vp&&)))>
  __CUKILN_FUNCTION tuple& operator=(pair<_Up, _Vp>&& __x) {
    return __assign_tuple(_Indices(), std::move(__x));
  }

  __CUKILN_FUNCTION void swap(tuple& __other) { __swap_tuple(_Indices(), __other); }

  __device__ constexpr const _Slots& __slots() const noexcept { return *this; }

 private:
  template <size_t... _Is, class _Source>
  __device__ constexpr tuple(__from_elements __tag, integer_sequence<size_t, _Is...>, _Source&& __x)
      : _Slots(__tag, std::get<_Is>(static_cast<_Source&&>(__x))...) {}

  template <size_t... _Is, class _Source>
  __CUKILN_FUNCTION tuple& __assign_tuple(integer_sequence<size_t, _Is...>, _Source&& __x) {
    (void)initializer_list<int>{
        (void(std::get<_Is>(*this) = std::get<_Is>(static_cast<_Source&&>(__x))), 0)...};
    return *this;
  }

  template <size_t... _Is>
  __CUKILN_FUNCTION void __swap_tuple(integer_sequence<size_t, _Is...>, tuple& __other) {
    (void)initializer_list<int>{
        (std::__swap_values(std::get<_Is>(*this), std::get<_Is>(__other)), 0)...};
  }
};

template <> class tuple<> {
 public:
  tuple() = default;
  // It is no aggregate.
  __device__ constexpr explicit tuple(__from_elements) {}
  __CUKILN_FUNCTION void swap(tuple&) noexcept {}
};

#if __cplusplus >= 201703L
template <class... _Ts> tuple(_Ts...) -> tuple<_Ts...>;
template <class _Tp, class _Up> tuple(pair<_Tp, _Up>) -> tuple<_Tp, _Up>;
#endif

}  // namespace std

#include "tuple_functions.h"

#endif
