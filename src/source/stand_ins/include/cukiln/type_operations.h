// <type_traits>: whether a type can be made, assigned, converted, swapped or called.
#if !defined(__CUKILN_TYPE_OPERATIONS_H) && __cplusplus >= 201103L
#define __CUKILN_TYPE_OPERATIONS_H

#define __CUKILN_CONST_LVALUE typename __referring_to<const _Tp>::__lvalue
#define __CUKILN_LVALUE typename __referring_to<_Tp>::__lvalue
#define __CUKILN_RVALUE typename __referring_to<_Tp>::__rvalue

// The traits with one prefix: `is`, `is_trivially` or `is_nothrow`.
#define __CUKILN_OPERATIONS(__is)                                                                  \
  template <class _Tp, class... _Args>                                                             \
  struct __is##_constructible : integral_constant<bool, __##__is##_constructible(_Tp, _Args...)> { \
  };                                                                                               \
  __CUKILN_V(__is##_constructible, (class _Tp, class... _Args), _Tp, _Args...)                     \
  __CUKILN_TRAIT(__is##_default_constructible, __##__is##_constructible(_Tp))                      \
  __CUKILN_TRAIT(__is##_copy_constructible, __##__is##_constructible(_Tp, __CUKILN_CONST_LVALUE))  \
  __CUKILN_TRAIT(__is##_move_constructible, __##__is##_constructible(_Tp, __CUKILN_RVALUE))        \
  __CUKILN_RELATION(__is##_assignable, __##__is##_assignable(_Tp, _Up))                            \
  __CUKILN_TRAIT(__is##_copy_assignable,                                                           \
                 __##__is##_assignable(__CUKILN_LVALUE, __CUKILN_CONST_LVALUE))                    \
  __CUKILN_TRAIT(__is##_move_assignable, __##__is##_assignable(__CUKILN_LVALUE, __CUKILN_RVALUE))  \
  __CUKILN_TRAIT(__is##_destructible, __##__is##_destructible(_Tp))

// The rest of a function that returns one expression, with its type and whether it throws.
#define __CUKILN_RETURNS(...) \
  noexcept(noexcept(__VA_ARGS__))->decltype(__VA_ARGS__) { return __VA_ARGS__; }

namespace std {

__CUKILN_OPERATIONS(is)
__CUKILN_OPERATIONS(is_trivially)
__CUKILN_OPERATIONS(is_nothrow)

template <class _Tp> __device__ void __accept_as(_Tp) noexcept;
template <class _From, class _To, class = void> struct __conversion {
  static constexpr bool __exists = is_void<_From>::value && is_void<_To>::value;
  using __is_nothrow = integral_constant<bool, __exists>;
};
template <class _From, class _To>
struct __conversion<_From, _To, decltype(std::__accept_as<_To>(std::declval<_From>()))> {
  static constexpr bool __exists = !is_array<_To>::value && !__is_function(_To);
  struct __is_nothrow
      : integral_constant<bool,
                          __exists && noexcept(std::__accept_as<_To>(std::declval<_From>()))> {};
};
__CUKILN_RELATION(is_convertible, __conversion<_Tp, _Up>::__exists)
#if __cplusplus >= 202002L
__CUKILN_RELATION(is_nothrow_convertible, __conversion<_Tp, _Up>::__is_nothrow::value)
#endif

// `move` and `forward` are built into NVRTC.
template <class _Tp>
__CUKILN_FUNCTION
    typename enable_if<is_move_constructible<_Tp>::value && is_move_assignable<_Tp>::value>::type
    swap(_Tp& __x, _Tp& __y) noexcept(
        is_nothrow_move_constructible<_Tp>::value && is_nothrow_move_assignable<_Tp>::value) {
  _Tp __old = static_cast<_Tp&&>(__x);
  __x = static_cast<_Tp&&>(__y);
  __y = static_cast<_Tp&&>(__old);
}
template <class _Tp, size_t _Size>
__CUKILN_FUNCTION void swap(_Tp (&__x)[_Size], _Tp (&__y)[_Size]) noexcept(
    is_nothrow_move_constructible<typename remove_all_extents<_Tp>::type>::value) {
  for (size_t __i = 0; __i < _Size; ++__i) swap(__x[__i], __y[__i]);
}

/// Swaps with the type's own `swap`, where a member of that name would hide it.
template <class _Tp, class _Up>
__CUKILN_FUNCTION auto __swap_values(_Tp&& __x, _Up&& __y)
    __CUKILN_RETURNS(swap(static_cast<_Tp&&>(__x), static_cast<_Up&&>(__y)))

template <class _Tp, class _Up, class = void> struct __swapping {
  static constexpr bool __exists = false, __is_nothrow = false;
};
template <class _Tp, class _Up>
struct __swapping<
    _Tp, _Up, __if_valid<decltype(std::__swap_values(std::declval<_Tp>(), std::declval<_Up>()))>> {
  static constexpr bool __exists = true;
  static constexpr bool __is_nothrow =
      noexcept(std::__swap_values(std::declval<_Tp>(), std::declval<_Up>()));
};
template <class... _Ts> struct __swapping_all {
  static constexpr bool __exists = __all_hold<__swapping<_Ts&, _Ts&>::__exists...>::value;
  static constexpr bool __is_nothrow = __all_hold<__swapping<_Ts&, _Ts&>::__is_nothrow...>::value;
};

#if __cplusplus >= 201703L
__CUKILN_RELATION(is_swappable_with,
                  __swapping<_Tp, _Up>::__exists && __swapping<_Up, _Tp>::__exists)
__CUKILN_RELATION(is_nothrow_swappable_with,
                  __swapping<_Tp, _Up>::__is_nothrow && __swapping<_Up, _Tp>::__is_nothrow)
__CUKILN_TRAIT(is_swappable, __swapping<__CUKILN_LVALUE, __CUKILN_LVALUE>::__exists)
__CUKILN_TRAIT(is_nothrow_swappable,
               __swapping<__CUKILN_LVALUE, __CUKILN_LVALUE>::__is_nothrow)
#endif

/// The object whose member is meant: the argument, what it refers to, or what it points to.
template <class _Class, class _Tp,
          __CUKILN_IF(is_same<_Class, __bare_type<_Tp>>::value ||
                      is_base_of<_Class, __bare_type<_Tp>>::value)>
__device__ constexpr _Tp&& __object_of(_Tp&& __object, int) noexcept {
  return static_cast<_Tp&&>(__object);
}
template <class _Class, class _Tp>
__device__ constexpr _Tp& __object_of(reference_wrapper<_Tp> __reference, int) noexcept {
  return __reference.get();
}
template <class _Class, class _Tp>
__device__ constexpr auto __object_of(_Tp&& __pointer, long)
    __CUKILN_RETURNS(*static_cast<_Tp&&>(__pointer))

template <class _Function, class... _Args>
__device__ constexpr auto __call_with(_Function&& __function, _Args&&... __args)
    __CUKILN_RETURNS(static_cast<_Function&&>(__function)(static_cast<_Args&&>(__args)...))

template <class _Member, class _Class, class _Tp, class... _Args,
          __CUKILN_IF(is_function<_Member>::value)>
__device__ constexpr auto __call_with(_Member _Class::*__member, _Tp&& __object, _Args&&... __args)
    __CUKILN_RETURNS((std::__object_of<_Class>(static_cast<_Tp&&>(__object), 0).*
                      __member)(static_cast<_Args&&>(__args)...))

template <class _Member, class _Class, class _Tp, __CUKILN_IF(!is_function<_Member>::value)>
__device__ constexpr auto __call_with(_Member _Class::*__member, _Tp&& __object) noexcept
    -> decltype(std::__object_of<_Class>(static_cast<_Tp&&>(__object), 0).*__member)&& {
  return std::__object_of<_Class>(static_cast<_Tp&&>(__object), 0).*__member;
}

template <class _Void, class... _Call> struct __call_result {};
template <class... _Call>
struct __call_result<__if_valid<decltype(std::__call_with(std::declval<_Call>()...))>, _Call...> {
  using type = decltype(std::__call_with(std::declval<_Call>()...));
};

template <class> struct result_of;
template <class _Function, class... _Args>
struct result_of<_Function(_Args...)> : __call_result<void, _Function, _Args...> {};
__CUKILN_T(result_of)

#if __cplusplus >= 201703L
template <class _Function, class... _Args>
struct invoke_result : __call_result<void, _Function, _Args...> {};
template <class _Function, class... _Args>
using invoke_result_t = typename invoke_result<_Function, _Args...>::type;

template <class _Void, class _Result, class... _Call> struct __calling {
  static constexpr bool __exists = false, __is_nothrow = false;
};
template <class _Result, class... _Call>
struct __calling<__if_valid<typename __call_result<void, _Call...>::type>, _Result, _Call...> {
  using __converting = __conversion<typename __call_result<void, _Call...>::type, _Result>;
  static constexpr bool __exists = is_void<_Result>::value || __converting::__exists;
  static constexpr bool __is_nothrow =
      noexcept(std::__call_with(std::declval<_Call>()...)) &&
      (is_void<_Result>::value || __converting::__is_nothrow::value);
};

#define __CUKILN_INVOCABLE(__trait, __answer)                                                     \
  template <class _Function, class... _Args>                                                      \
  struct __trait : bool_constant<__calling<void, void, _Function, _Args...>::__answer> {};        \
  template <class _Result, class _Function, class... _Args>                                       \
  struct __trait##_r : bool_constant<__calling<void, _Result, _Function, _Args...>::__answer> {}; \
  __CUKILN_V(__trait, (class _Function, class... _Args), _Function, _Args...)                     \
  __CUKILN_V(__trait##_r, (class _Result, class _Function, class... _Args), _Result, _Function,   \
             _Args...)
__CUKILN_INVOCABLE(is_invocable, __exists)
__CUKILN_INVOCABLE(is_nothrow_invocable, __is_nothrow)
#endif

}  // namespace std

#endif
