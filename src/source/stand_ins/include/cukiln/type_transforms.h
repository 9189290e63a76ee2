// <type_traits>: the traits that give a type.
#if !defined(__CUKILN_TYPE_TRANSFORMS_H) && __cplusplus >= 201103L
#define __CUKILN_TYPE_TRANSFORMS_H

// A trait that gives `_Tp`, less the pattern if it matches.
#define __CUKILN_REMOVAL(__trait, __pattern)                            \
  template <class _Tp> struct __trait { using type = _Tp; };            \
  template <class _Tp> struct __trait<__pattern> { using type = _Tp; }; \
  __CUKILN_T(__trait)
#define __CUKILN_TRANSFORM(__trait, ...)                             \
  template <class _Tp> struct __trait { using type = __VA_ARGS__; }; \
  __CUKILN_T(__trait)

namespace std {

__CUKILN_REMOVAL(remove_const, const _Tp)
__CUKILN_REMOVAL(remove_volatile, volatile _Tp)
__CUKILN_REMOVAL(remove_reference, _Tp&)
template <class _Tp> struct remove_reference<_Tp&&> { using type = _Tp; };
__CUKILN_REMOVAL(remove_extent, _Tp[])
template <class _Tp, size_t _Size> struct remove_extent<_Tp[_Size]> { using type = _Tp; };
__CUKILN_REMOVAL(remove_pointer, _Tp*)
template <class _Tp> struct remove_pointer<_Tp* const> { using type = _Tp; };
template <class _Tp> struct remove_pointer<_Tp* volatile> { using type = _Tp; };
template <class _Tp> struct remove_pointer<_Tp* const volatile> { using type = _Tp; };
__CUKILN_TRANSFORM(remove_all_extents, _Tp)
template <class _Tp> struct remove_all_extents<_Tp[]> : remove_all_extents<_Tp> {};
template <class _Tp, size_t _Size>
struct remove_all_extents<_Tp[_Size]> : remove_all_extents<_Tp> {};

template <class _Tp>
using __bare_type = typename remove_cv<typename remove_reference<_Tp>::type>::type;

/// `void` and functions with qualifiers can't be referred to.
template <class _Tp, class = void> struct __referring_to {
  using __lvalue = _Tp;
  using __rvalue = _Tp;
  using __pointer =
      typename conditional<is_void<_Tp>::value,
                           typename conditional<is_void<_Tp>::value, _Tp, void>::type*, _Tp>::type;
};
template <class _Tp> struct __referring_to<_Tp, __if_valid<_Tp&>> {
  using __lvalue = _Tp&;
  using __rvalue = _Tp&&;
  using __pointer = typename remove_reference<_Tp>::type*;
};

__CUKILN_TRANSFORM(add_const, const _Tp)
__CUKILN_TRANSFORM(add_volatile, volatile _Tp)
__CUKILN_TRANSFORM(add_cv, const volatile _Tp)
__CUKILN_TRANSFORM(add_lvalue_reference, typename __referring_to<_Tp>::__lvalue)
__CUKILN_TRANSFORM(add_rvalue_reference, typename __referring_to<_Tp>::__rvalue)
__CUKILN_TRANSFORM(add_pointer, typename __referring_to<_Tp>::__pointer)

template <class _Tp, bool = __is_function(_Tp)> struct __decayed : remove_cv<_Tp> {};
template <class _Tp> struct __decayed<_Tp, true> : add_pointer<_Tp> {};
template <class _Tp> struct __decayed<_Tp[], false> { using type = _Tp*; };
template <class _Tp, size_t _Size> struct __decayed<_Tp[_Size], false> { using type = _Tp*; };
__CUKILN_TRANSFORM(decay, typename __decayed<typename remove_reference<_Tp>::type>::type)

template <class _From, class _To> struct __with_cv_of { using type = _To; };
template <class _From, class _To> struct __with_cv_of<const _From, _To> { using type = const _To; };
template <class _From, class _To> struct __with_cv_of<volatile _From, _To> {
  using type = volatile _To;
};
template <class _From, class _To> struct __with_cv_of<const volatile _From, _To> {
  using type = const volatile _To;
};

/// The integers of a size. `long long` is the only one that is not the first of its size.
template <size_t _Size, bool _IsLongLong> struct __integers_of;
#define __CUKILN_INTEGERS_OF(__type, __is_long_long)                 \
  template <> struct __integers_of<sizeof(__type), __is_long_long> { \
    using __with_sign = signed __type;                               \
    using __without_sign = unsigned __type;                          \
  }
__CUKILN_INTEGERS_OF(char, false);
__CUKILN_INTEGERS_OF(short, false);
__CUKILN_INTEGERS_OF(int, false);
__CUKILN_INTEGERS_OF(long, false);
__CUKILN_INTEGERS_OF(long long, true);
#ifdef __CUDACC_RTC_INT128__
__CUKILN_INTEGERS_OF(__int128, false);
#endif

template <class _Tp>
struct __integers_like : __integers_of<sizeof(_Tp), is_same<_Tp, long long>::value ||
                                                        is_same<_Tp, unsigned long long>::value> {
  static_assert((is_integral<_Tp>::value || __is_enum(_Tp)) && !is_same<_Tp, bool>::value,
                "make_signed and make_unsigned take an integer or an enum");
};
__CUKILN_TRANSFORM(
    make_signed,
    typename __with_cv_of<
        _Tp, typename __integers_like<typename remove_cv<_Tp>::type>::__with_sign>::type)
__CUKILN_TRANSFORM(
    make_unsigned,
    typename __with_cv_of<
        _Tp, typename __integers_like<typename remove_cv<_Tp>::type>::__without_sign>::type)

// An enum that names no type and has no negative value is unsigned for GCC, and signed for NVRTC.
// Only an enum that names its type can be initialized from a number in braces, and NVRTC's
// bit-fields are signed only if the enum has a negative value.
template <class _Enum, class = void> struct __names_its_type : false_type {};
template <class _Enum>
struct __names_its_type<_Enum, __if_valid<decltype(_Enum{0})>> : true_type {};
template <class _Enum, class = void> struct __is_unscoped : false_type {};
template <class _Enum>
struct __is_unscoped<_Enum, __if_valid<decltype(true ? _Enum() : 0)>> : true_type {};
template <class _Enum> struct __enum_bits { _Enum __bits : 8 * sizeof(_Enum) - 1; };

template <class _Enum, class _Integer = __underlying_type(_Enum),
          bool = is_signed<_Integer>::value && sizeof(_Enum) >= 4 && __is_unscoped<_Enum>::value &&
                 !__names_its_type<_Enum>::value>
struct __gcc_underlying_type {
  using type = _Integer;
};
template <class _Enum, class _Integer> struct __gcc_underlying_type<_Enum, _Integer, true> {
  static constexpr bool __has_negative = _Integer(__enum_bits<_Enum>{_Enum(-1)}.__bits) < 0;
  static_assert(__has_negative || __cplusplus >= 201703L,
                "std::underlying_type of this enum needs -std=c++17 or later, or an enum class");
  using type =
      typename conditional<__has_negative, _Integer, typename make_unsigned<_Integer>::type>::type;
};

template <class _Tp, bool = __is_enum(_Tp)> struct __underlying_type_if_enum {};
template <class _Tp>
struct __underlying_type_if_enum<_Tp, true> : __gcc_underlying_type<typename remove_cv<_Tp>::type> {
};
template <class _Tp> struct underlying_type : __underlying_type_if_enum<_Tp> {};
__CUKILN_T(underlying_type)

template <size_t _Size, size_t _Align = 16> struct aligned_storage {
  union type {
    alignas(_Align) unsigned char __bytes[_Size];
  };
};

__device__ constexpr size_t __largest_size(size_t __x) { return __x; }
template <class... _Rest>
__device__ constexpr size_t __largest_size(size_t __x, size_t __y, _Rest... __rest) {
  return std::__largest_size(__x < __y ? __y : __x, __rest...);
}
template <size_t _Size, class... _Ts> struct aligned_union {
  static constexpr size_t alignment_value = std::__largest_size(alignof(_Ts)...);
  using type =
      typename aligned_storage<std::__largest_size(_Size, sizeof(_Ts)...), alignment_value>::type;
};

template <class... _Ts> struct common_type {};
template <class _Tp, class _Up>
using __either_type =
    typename decay<decltype(true ? std::declval<_Tp>() : std::declval<_Up>())>::type;
template <class _Tp, class _Up, class = void> struct __common_of_constants {};
template <class _Tp, class _Up>
struct __common_of_constants<_Tp, _Up, __if_valid<__either_type<const _Tp&, const _Up&>>> {
  using type = __either_type<const _Tp&, const _Up&>;
};
template <class _Tp, class _Up, class = void>
struct __common_of_decayed : __common_of_constants<_Tp, _Up> {};
template <class _Tp, class _Up>
struct __common_of_decayed<_Tp, _Up, __if_valid<__either_type<_Tp, _Up>>> {
  using type = __either_type<_Tp, _Up>;
};
template <class _Void, class _Common, class... _Rest> struct __common_of_many {};
template <class _Common, class... _Rest>
struct __common_of_many<__if_valid<typename _Common::type>, _Common, _Rest...>
    : common_type<typename _Common::type, _Rest...> {};

template <class _Tp> struct common_type<_Tp> : common_type<_Tp, _Tp> {};
template <class _Tp, class _Up>
struct common_type<_Tp, _Up>
    : conditional<is_same<_Tp, typename decay<_Tp>::type>::value &&
                      is_same<_Up, typename decay<_Up>::type>::value,
                  __common_of_decayed<_Tp, _Up>,
                  common_type<typename decay<_Tp>::type, typename decay<_Up>::type>>::type {};
template <class _Tp, class _Up, class _Vp, class... _Rest>
struct common_type<_Tp, _Up, _Vp, _Rest...>
    : __common_of_many<void, common_type<_Tp, _Up>, _Vp, _Rest...> {};

#if __cplusplus >= 201402L
template <size_t _Size, size_t _Align = 16>
using aligned_storage_t = typename aligned_storage<_Size, _Align>::type;
template <size_t _Size, class... _Ts>
using aligned_union_t = typename aligned_union<_Size, _Ts...>::type;
template <class... _Ts> using common_type_t = typename common_type<_Ts...>::type;
#endif

template <class _Tp> class reference_wrapper;
template <class _Tp> struct __unwrapped { using type = _Tp; };
template <class _Tp> struct __unwrapped<reference_wrapper<_Tp>> { using type = _Tp&; };
template <class _Tp> using __stored_type = typename __unwrapped<typename decay<_Tp>::type>::type;

#if __cplusplus >= 202002L
__CUKILN_TRANSFORM(type_identity, _Tp)
__CUKILN_TRANSFORM(remove_cvref, __bare_type<_Tp>)
__CUKILN_TRANSFORM(unwrap_reference, typename __unwrapped<_Tp>::type)
__CUKILN_TRANSFORM(unwrap_ref_decay, __stored_type<_Tp>)
#endif

}  // namespace std

#endif
