// <utility> less `pair`, and <new>.
#if !defined(__CUKILN_UTILITY_H) && __cplusplus >= 201103L
#define __CUKILN_UTILITY_H

namespace std {

template <class _Tp> __device__ constexpr _Tp* addressof(_Tp& __x) noexcept {
  return __builtin_addressof(__x);
}
template <class _Tp> __device__ const _Tp* addressof(const _Tp&&) = delete;

template <class _Tp>
__device__ constexpr typename conditional<!is_nothrow_move_constructible<_Tp>::value &&
                                              is_copy_constructible<_Tp>::value,
                                          const _Tp&, _Tp&&>::type
move_if_noexcept(_Tp& __x) noexcept {
  return static_cast<_Tp&&>(__x);
}

template <class _Tp, _Tp... _Values> struct integer_sequence {
  using value_type = _Tp;
  __device__ static constexpr size_t size() noexcept { return sizeof...(_Values); }
};

/// 0 to `_Size - 1`, in a logarithmic number of instantiations.
template <class _Half, bool _IsOdd> struct __doubled_sequence;
template <class _Tp, _Tp... _Values>
struct __doubled_sequence<integer_sequence<_Tp, _Values...>, false> {
  using type = integer_sequence<_Tp, _Values..., _Tp(sizeof...(_Values) + _Values)...>;
};
template <class _Tp, _Tp... _Values>
struct __doubled_sequence<integer_sequence<_Tp, _Values...>, true> {
  using type = integer_sequence<_Tp, _Values..., _Tp(sizeof...(_Values) + _Values)...,
                                _Tp(2 * sizeof...(_Values))>;
};
template <class _Tp, size_t _Size>
struct __counting_sequence
    : __doubled_sequence<typename __counting_sequence<_Tp, _Size / 2>::type, _Size % 2 != 0> {};
template <class _Tp> struct __counting_sequence<_Tp, 0> { using type = integer_sequence<_Tp>; };
template <size_t _Size> using __indices_below = typename __counting_sequence<size_t, _Size>::type;

#if __cplusplus >= 201402L
template <size_t... _Indices> using index_sequence = integer_sequence<size_t, _Indices...>;
template <class _Tp, _Tp _Size>
using make_integer_sequence = typename __counting_sequence<_Tp, _Size>::type;
template <size_t _Size> using make_index_sequence = __indices_below<_Size>;
template <class... _Ts> using index_sequence_for = __indices_below<sizeof...(_Ts)>;

template <class _Tp, class _Up = _Tp> __device__ constexpr _Tp exchange(_Tp& __x, _Up&& __value) {
  _Tp __old = static_cast<_Tp&&>(__x);
  __x = static_cast<_Up&&>(__value);
  return __old;
}
#endif

// libcu++ declares these two for structured bindings, and until CCCL 3.2 with packs. From then on
// it also specializes them for every `const` and `volatile` type, and tuple_protocol.h gets those.
#if __has_include(<cuda/std/detail/libcxx/include/tuple>) || !__has_include(<cuda/std/tuple>)
template <class... _Tp> struct tuple_size;
template <size_t _Index, class... _Tp> struct tuple_element;
#else
#define __CUKILN_LIBCUDACXX_QUALIFIES_TUPLES
template <class _Tp> struct tuple_size;
template <size_t _Index, class _Tp> struct tuple_element;
#endif

// `tuple_size` of a `const` struct must stay incomplete, or a structured binding takes it for a tuple.
template <class _Tp, class = decltype(tuple_size<_Tp>::value)> using __if_tuple = _Tp;

#define __CUKILN_QUALIFIED_TUPLE(__cv, __parameters, ...)                       \
  template <__CUKILN_LIST __parameters>                                         \
  struct tuple_size<__cv __if_tuple<__VA_ARGS__>> : tuple_size<__VA_ARGS__> {}; \
  template <size_t _Index, __CUKILN_LIST __parameters>                          \
  struct tuple_element<_Index, __cv __VA_ARGS__> {                              \
    using type = __cv typename tuple_element<_Index, __VA_ARGS__>::type;        \
  };
#ifdef __CUKILN_LIBCUDACXX_QUALIFIES_TUPLES
#define __CUKILN_CONST_TUPLE(...) __CUKILN_QUALIFIED_TUPLE(const, __VA_ARGS__)
#else
#define __CUKILN_CONST_TUPLE(...)
__CUKILN_QUALIFIED_TUPLE(const, (class _Tp), _Tp)
__CUKILN_QUALIFIED_TUPLE(volatile, (class _Tp), _Tp)
__CUKILN_QUALIFIED_TUPLE(const volatile, (class _Tp), _Tp)
#endif

#if __cplusplus >= 201402L
template <size_t _Index, class _Tp>
using tuple_element_t = typename tuple_element<_Index, _Tp>::type;
#endif

struct nothrow_t {
  explicit nothrow_t() = default;
};

#if __cplusplus >= 201703L
template <class _Tp> inline constexpr size_t tuple_size_v = tuple_size<_Tp>::value;

template <class _Tp> __device__ constexpr const _Tp& as_const(_Tp& __x) noexcept { return __x; }
template <class _Tp> __device__ void as_const(const _Tp&&) = delete;
template <class _Tp> __device__ constexpr _Tp* launder(_Tp* __pointer) noexcept {
  return __pointer;
}

struct in_place_t {
  explicit in_place_t() = default;
};
inline constexpr in_place_t in_place{};

inline constexpr size_t hardware_constructive_interference_size = 64;
#ifdef __CUKILN_AARCH64
inline constexpr size_t hardware_destructive_interference_size = 256;
#else
inline constexpr size_t hardware_destructive_interference_size = 64;
#endif
#endif

#if __cplusplus >= 202002L
template <class _Tp, class _Up> __device__ constexpr bool cmp_less(_Tp __x, _Up __y) noexcept {
  if constexpr (is_signed_v<_Tp> == is_signed_v<_Up>) {
    return __x < __y;
  } else if constexpr (is_signed_v<_Tp>) {
    return __x < 0 || make_unsigned_t<_Tp>(__x) < __y;
  } else {
    return __y >= 0 && __x < make_unsigned_t<_Up>(__y);
  }
}
#define __CUKILN_SAFE_COMPARISON(__name, __test)                                                \
  template <class _Tp, class _Up> __device__ constexpr bool __name(_Tp __x, _Up __y) noexcept { \
    return __test;                                                                              \
  }
__CUKILN_SAFE_COMPARISON(cmp_greater, std::cmp_less(__y, __x))
__CUKILN_SAFE_COMPARISON(cmp_less_equal, !std::cmp_less(__y, __x))
__CUKILN_SAFE_COMPARISON(cmp_greater_equal, !std::cmp_less(__x, __y))
__CUKILN_SAFE_COMPARISON(cmp_not_equal, std::cmp_less(__x, __y) || std::cmp_less(__y, __x))
__CUKILN_SAFE_COMPARISON(cmp_equal, !std::cmp_not_equal(__x, __y))
template <class _Tp, class _Up> __device__ constexpr bool in_range(_Up __x) noexcept {
  return std::cmp_equal(_Tp(__x), __x);
}
#endif

}  // namespace std

// The feature macros of the headers that nvcc always includes.
#define __cpp_lib_is_null_pointer 201309L
#define __cpp_lib_result_of_sfinae 201210L
#if __cplusplus >= 201402L
#define __cpp_lib_exchange_function 201304L
#define __cpp_lib_integer_sequence 201304L
#define __cpp_lib_integral_constant_callable 201304L
#define __cpp_lib_is_final 201402L
#define __cpp_lib_transformation_trait_aliases 201304L
#define __cpp_lib_tuple_element_t 201402L
#define __cpp_lib_tuples_by_type 201304L
#endif
#if __cplusplus >= 201703L
#define __cpp_lib_addressof_constexpr 201603L
#define __cpp_lib_as_const 201510L
#define __cpp_lib_bool_constant 201505L
#define __cpp_lib_hardware_interference_size 201703L
#define __cpp_lib_has_unique_object_representations 201606L
#define __cpp_lib_hypot 201603L
#define __cpp_lib_is_aggregate 201703L
#define __cpp_lib_is_invocable 201703L
#define __cpp_lib_is_swappable 201603L
#define __cpp_lib_launder 201606L
#define __cpp_lib_logical_traits 201510L
#define __cpp_lib_math_special_functions 201603L
#define __cpp_lib_type_trait_variable_templates 201510L
#define __cpp_lib_void_t 201411L
#endif
#if __cplusplus >= 202002L
#define __cpp_lib_bounded_array_traits 201902L
#define __cpp_lib_concepts 202002L
#define __cpp_lib_integer_comparison_functions 202002L
#define __cpp_lib_interpolate 201902L
#define __cpp_lib_is_constant_evaluated 201811L
#define __cpp_lib_is_nothrow_convertible 201806L
#define __cpp_lib_remove_cvref 201711L
#define __cpp_lib_three_way_comparison 201907L
#define __cpp_lib_type_identity 201806L
#define __cpp_lib_unwrap_ref 201811L
#endif

#endif
