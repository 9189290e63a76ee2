// <type_traits>: constants, logic, and what kind of type a type is.
#if !defined(__CUKILN_TYPE_CATEGORIES_H) && __cplusplus >= 201103L
#define __CUKILN_TYPE_CATEGORIES_H

// The shorthands of a trait, in the dialects that have them.
#if __cplusplus >= 201402L
#define __CUKILN_T(__trait) template <class _Tp> using __trait##_t = typename __trait<_Tp>::type;
#else
#define __CUKILN_T(__trait)
#endif
#if __cplusplus >= 201703L
#define __CUKILN_V(__trait, __parameters, ...) \
  template <__CUKILN_LIST __parameters>        \
  inline constexpr bool __trait##_v = __trait<__VA_ARGS__>::value;
#else
#define __CUKILN_V(__trait, __parameters, ...)
#endif
#define __CUKILN_LIST(...) __VA_ARGS__

// A trait that is a condition on `_Tp`, or on `_Tp` and `_Up`.
#define __CUKILN_TRAIT(__trait, ...)                                               \
  template <class _Tp> struct __trait : integral_constant<bool, (__VA_ARGS__)> {}; \
  __CUKILN_V(__trait, (class _Tp), _Tp)
#define __CUKILN_RELATION(__trait, ...)                                                       \
  template <class _Tp, class _Up> struct __trait : integral_constant<bool, (__VA_ARGS__)> {}; \
  __CUKILN_V(__trait, (class _Tp, class _Up), _Tp, _Up)

namespace std {

template <class _Tp, _Tp _Value> struct integral_constant {
  static constexpr _Tp value = _Value;
  using value_type = _Tp;
  using type = integral_constant;
  __device__ constexpr operator _Tp() const noexcept { return _Value; }
  __device__ constexpr _Tp operator()() const noexcept { return _Value; }
};
using true_type = integral_constant<bool, true>;
using false_type = integral_constant<bool, false>;

template <bool, class = void> struct enable_if {};
template <class _Tp> struct enable_if<true, _Tp> { using type = _Tp; };
template <bool, class _Tp, class> struct conditional { using type = _Tp; };
template <class _Tp, class _Up> struct conditional<false, _Tp, _Up> { using type = _Up; };

template <class...> using __if_valid = void;
template <class _Tp> struct __type_is { using type = _Tp; };

template <class _Tp> __device__ _Tp&& __value_of(int);
template <class _Tp> __device__ _Tp __value_of(long);
template <class _Tp> __device__ auto declval() noexcept -> decltype(std::__value_of<_Tp>(0));

template <class, class> struct is_same : false_type {};
template <class _Tp> struct is_same<_Tp, _Tp> : true_type {};
__CUKILN_V(is_same, (class _Tp, class _Up), _Tp, _Up)

template <bool...> struct __conditions;
template <bool... _Conditions>
struct __all_hold
    : is_same<__conditions<true, _Conditions...>, __conditions<_Conditions..., true>> {};

#if __cplusplus >= 201402L
template <bool _Condition, class _Tp = void>
using enable_if_t = typename enable_if<_Condition, _Tp>::type;
template <bool _Condition, class _Tp, class _Up>
using conditional_t = typename conditional<_Condition, _Tp, _Up>::type;
#endif

#if __cplusplus >= 201703L
template <class...> using void_t = void;
template <bool _Value> using bool_constant = integral_constant<bool, _Value>;
template <class...> struct conjunction : true_type {};
template <class _Tp> struct conjunction<_Tp> : _Tp {};
template <class _Tp, class... _Rest>
struct conjunction<_Tp, _Rest...>
    : conditional<bool(_Tp::value), conjunction<_Rest...>, _Tp>::type {};
template <class...> struct disjunction : false_type {};
template <class _Tp> struct disjunction<_Tp> : _Tp {};
template <class _Tp, class... _Rest>
struct disjunction<_Tp, _Rest...>
    : conditional<bool(_Tp::value), _Tp, disjunction<_Rest...>>::type {};
__CUKILN_V(conjunction, (class... _Ts), _Ts...)
__CUKILN_V(disjunction, (class... _Ts), _Ts...)
__CUKILN_TRAIT(negation, !bool(_Tp::value))
#endif

template <class _Tp> struct remove_cv { using type = _Tp; };
template <class _Tp> struct remove_cv<const _Tp> { using type = _Tp; };
template <class _Tp> struct remove_cv<volatile _Tp> { using type = _Tp; };
template <class _Tp> struct remove_cv<const volatile _Tp> { using type = _Tp; };
__CUKILN_T(remove_cv)

enum __type_kind {
  __other_kind,
  __void_kind,
  __null_kind,
  __integer_kind,
  __real_kind,
  __pointer_kind,
  __member_object_kind,
  __member_function_kind
};

template <class> struct __plain_kind { static constexpr __type_kind __kind = __other_kind; };
#define __CUKILN_KIND(__type, __value)             \
  struct __plain_kind<__type> {                    \
    static constexpr __type_kind __kind = __value; \
  }
template <> __CUKILN_KIND(void, __void_kind);
template <> __CUKILN_KIND(decltype(nullptr), __null_kind);
template <> __CUKILN_KIND(float, __real_kind);
template <> __CUKILN_KIND(double, __real_kind);
template <> __CUKILN_KIND(long double, __real_kind);
template <> __CUKILN_KIND(bool, __integer_kind);
template <> __CUKILN_KIND(char, __integer_kind);
template <> __CUKILN_KIND(signed char, __integer_kind);
template <> __CUKILN_KIND(unsigned char, __integer_kind);
template <> __CUKILN_KIND(wchar_t, __integer_kind);
template <> __CUKILN_KIND(char16_t, __integer_kind);
template <> __CUKILN_KIND(char32_t, __integer_kind);
template <> __CUKILN_KIND(short, __integer_kind);
template <> __CUKILN_KIND(unsigned short, __integer_kind);
template <> __CUKILN_KIND(int, __integer_kind);
template <> __CUKILN_KIND(unsigned, __integer_kind);
template <> __CUKILN_KIND(long, __integer_kind);
template <> __CUKILN_KIND(unsigned long, __integer_kind);
template <> __CUKILN_KIND(long long, __integer_kind);
template <> __CUKILN_KIND(unsigned long long, __integer_kind);
#ifdef __cpp_char8_t
template <> __CUKILN_KIND(char8_t, __integer_kind);
#endif
#if defined(__CUDACC_RTC_INT128__) && !defined(__STRICT_ANSI__)
template <> __CUKILN_KIND(__int128, __integer_kind);
template <> __CUKILN_KIND(unsigned __int128, __integer_kind);
#endif
template <class _Tp> __CUKILN_KIND(_Tp*, __pointer_kind);
template <class _Tp, class _Class>
__CUKILN_KIND(_Tp _Class::*, __is_function(_Tp) ? __member_function_kind : __member_object_kind);
#define __CUKILN_KIND_OF(__type) __plain_kind<typename remove_cv<__type>::type>::__kind

// A trait that holds for the types that a partial specialization matches.
#define __CUKILN_PATTERN(__trait, __pattern)                     \
  template <class> struct __trait : false_type {};               \
  template <class _Tp> struct __trait<__pattern> : true_type {}; \
  __CUKILN_V(__trait, (class _Tp), _Tp)
__CUKILN_PATTERN(is_const, const _Tp)
__CUKILN_PATTERN(is_volatile, volatile _Tp)
__CUKILN_PATTERN(is_lvalue_reference, _Tp&)
__CUKILN_PATTERN(is_rvalue_reference, _Tp&&)
__CUKILN_PATTERN(is_reference, _Tp&)
template <class _Tp> struct is_reference<_Tp&&> : true_type {};
__CUKILN_PATTERN(is_array, _Tp[])
template <class _Tp, size_t _Size> struct is_array<_Tp[_Size]> : true_type {};

__CUKILN_TRAIT(is_void, __CUKILN_KIND_OF(_Tp) == __void_kind)
__CUKILN_TRAIT(is_null_pointer, __CUKILN_KIND_OF(_Tp) == __null_kind)
__CUKILN_TRAIT(is_integral, __CUKILN_KIND_OF(_Tp) == __integer_kind)
__CUKILN_TRAIT(is_floating_point, __CUKILN_KIND_OF(_Tp) == __real_kind)
__CUKILN_TRAIT(is_pointer, __CUKILN_KIND_OF(_Tp) == __pointer_kind)
__CUKILN_TRAIT(is_member_object_pointer, __CUKILN_KIND_OF(_Tp) == __member_object_kind)
__CUKILN_TRAIT(is_member_function_pointer, __CUKILN_KIND_OF(_Tp) == __member_function_kind)
__CUKILN_TRAIT(is_member_pointer, __CUKILN_KIND_OF(_Tp) >= __member_object_kind)
__CUKILN_TRAIT(is_enum, __is_enum(_Tp))
__CUKILN_TRAIT(is_union, __is_union(_Tp))
__CUKILN_TRAIT(is_class, __is_class(_Tp))
__CUKILN_TRAIT(is_function, __is_function(_Tp))

// These build on the public traits, which some libraries specialize for their `half`.
__CUKILN_TRAIT(is_arithmetic, is_integral<_Tp>::value || is_floating_point<_Tp>::value)
__CUKILN_TRAIT(is_fundamental,
               is_arithmetic<_Tp>::value || is_void<_Tp>::value ||
                   is_null_pointer<_Tp>::value)
__CUKILN_TRAIT(is_compound, !is_fundamental<_Tp>::value)
__CUKILN_TRAIT(is_object,
               !__is_function(_Tp) && !is_reference<_Tp>::value && !is_void<_Tp>::value)
__CUKILN_TRAIT(is_scalar, is_arithmetic<_Tp>::value || __is_enum(_Tp) ||
                              is_null_pointer<_Tp>::value ||
                              __CUKILN_KIND_OF(_Tp) >= __pointer_kind)

template <class _Tp, bool = is_arithmetic<_Tp>::value> struct __has_sign : false_type {};
template <class _Tp> struct __has_sign<_Tp, true> : integral_constant<bool, !(_Tp(-1) > _Tp(0))> {};
__CUKILN_TRAIT(is_signed, __has_sign<_Tp>::value)
__CUKILN_TRAIT(is_unsigned, is_arithmetic<_Tp>::value && !is_signed<_Tp>::value)

// For GCC a class is trivial even if its default constructor is deleted, as with a `const` member.
#define __CUKILN_IS_TRIVIAL \
  (__is_trivial(_Tp) || (__is_trivially_copyable(_Tp) && __has_trivial_constructor(_Tp)))
__CUKILN_TRAIT(is_trivial, __CUKILN_IS_TRIVIAL)
__CUKILN_TRAIT(is_trivially_copyable, __is_trivially_copyable(_Tp))
__CUKILN_TRAIT(is_standard_layout, __is_standard_layout(_Tp))
// The layout of a class that holds a host type is unknown, so it is asked for only if it matters.
__CUKILN_TRAIT(is_pod,
               __is_standard_layout(typename conditional<__CUKILN_IS_TRIVIAL, _Tp, int&>::type))
__CUKILN_TRAIT(is_literal_type, __is_literal_type(_Tp))
__CUKILN_TRAIT(is_empty, __is_empty(_Tp))
__CUKILN_TRAIT(is_polymorphic, __is_polymorphic(_Tp))
__CUKILN_TRAIT(is_abstract, __is_abstract(_Tp))
__CUKILN_TRAIT(is_final, __is_final(_Tp))
__CUKILN_TRAIT(has_virtual_destructor, __has_virtual_destructor(_Tp))
__CUKILN_RELATION(is_base_of, __is_base_of(_Tp, _Up))

template <class _Tp> struct alignment_of : integral_constant<size_t, alignof(_Tp)> {};
template <class> struct rank : integral_constant<size_t, 0> {};
template <class _Tp> struct rank<_Tp[]> : integral_constant<size_t, rank<_Tp>::value + 1> {};
template <class _Tp, size_t _Size> struct rank<_Tp[_Size]> : rank<_Tp[]> {};
template <class, unsigned = 0> struct extent : integral_constant<size_t, 0> {};
template <class _Tp, unsigned _Axis>
struct extent<_Tp[], _Axis>
    : integral_constant<size_t, _Axis == 0 ? 0 : extent<_Tp, _Axis - 1>::value> {};
template <class _Tp, size_t _Size, unsigned _Axis>
struct extent<_Tp[_Size], _Axis>
    : integral_constant<size_t, _Axis == 0 ? _Size : extent<_Tp, _Axis - 1>::value> {};

#if __cplusplus >= 201703L
template <class _Tp> inline constexpr size_t alignment_of_v = alignment_of<_Tp>::value;
template <class _Tp> inline constexpr size_t rank_v = rank<_Tp>::value;
template <class _Tp, unsigned _Axis = 0>
inline constexpr size_t extent_v = extent<_Tp, _Axis>::value;
__CUKILN_TRAIT(is_aggregate, __is_aggregate(typename remove_cv<_Tp>::type))
__CUKILN_TRAIT(has_unique_object_representations,
               __has_unique_object_representations(typename remove_cv<_Tp>::type))
#endif

#if __cplusplus >= 202002L
__CUKILN_PATTERN(is_unbounded_array, _Tp[])
__CUKILN_TRAIT(is_bounded_array, extent<_Tp>::value != 0)
__device__ constexpr bool is_constant_evaluated() noexcept {
  return __builtin_is_constant_evaluated();
}
#endif

}  // namespace std

#endif
