// The function objects of <functional>, which every container brings along.
#if !defined(__CUKILN_FUNCTORS_H) && __cplusplus >= 201103L
#define __CUKILN_FUNCTORS_H

namespace std {

template <class _Argument, class _Result> struct unary_function {
  using argument_type = _Argument;
  using result_type = _Result;
};
template <class _First, class _Second, class _Result> struct binary_function {
  using first_argument_type = _First;
  using second_argument_type = _Second;
  using result_type = _Result;
};

#define __CUKILN_BINARY_FUNCTOR(__name, __op, __result)                                          \
  template <class _Tp = void>                                                                    \
  struct __name : binary_function<_Tp, _Tp, __result> {                                          \
    __device__ constexpr __result operator()(const _Tp& __x, const _Tp& __y) const {             \
      return __x __op __y;                                                                       \
    }                                                                                            \
  };                                                                                             \
  template <>                                                                                    \
  struct __name<void> {                                                                          \
    using is_transparent = void;                                                                 \
    template <class _Tp, class _Up>                                                              \
    __device__ constexpr auto operator()(_Tp&& __x, _Up&& __y) const                             \
        __CUKILN_RETURNS(static_cast<_Tp&&>(__x) __op static_cast<_Up&&>(__y))                   \
  };
#define __CUKILN_UNARY_FUNCTOR(__name, __op, __result)                                           \
  template <class _Tp = void>                                                                    \
  struct __name : unary_function<_Tp, __result> {                                                \
    __device__ constexpr __result operator()(const _Tp& __x) const { return __op __x; }          \
  };                                                                                             \
  template <>                                                                                    \
  struct __name<void> {                                                                          \
    using is_transparent = void;                                                                 \
    template <class _Tp>                                                                         \
    __device__ constexpr auto operator()(_Tp&& __x) const                                        \
        __CUKILN_RETURNS(__op static_cast<_Tp&&>(__x))                                           \
  };

__CUKILN_BINARY_FUNCTOR(plus, +, _Tp)
__CUKILN_BINARY_FUNCTOR(minus, -, _Tp)
__CUKILN_BINARY_FUNCTOR(multiplies, *, _Tp)
__CUKILN_BINARY_FUNCTOR(divides, /, _Tp)
__CUKILN_BINARY_FUNCTOR(modulus, %, _Tp)
__CUKILN_BINARY_FUNCTOR(bit_and, &, _Tp)
__CUKILN_BINARY_FUNCTOR(bit_or, |, _Tp)
__CUKILN_BINARY_FUNCTOR(bit_xor, ^, _Tp)
__CUKILN_BINARY_FUNCTOR(equal_to, ==, bool)
__CUKILN_BINARY_FUNCTOR(not_equal_to, !=, bool)
__CUKILN_BINARY_FUNCTOR(less, <, bool)
__CUKILN_BINARY_FUNCTOR(greater, >, bool)
__CUKILN_BINARY_FUNCTOR(less_equal, <=, bool)
__CUKILN_BINARY_FUNCTOR(greater_equal, >=, bool)
__CUKILN_BINARY_FUNCTOR(logical_and, &&, bool)
__CUKILN_BINARY_FUNCTOR(logical_or, ||, bool)
__CUKILN_UNARY_FUNCTOR(negate, -, _Tp)
__CUKILN_UNARY_FUNCTOR(bit_not, ~, _Tp)
__CUKILN_UNARY_FUNCTOR(logical_not, !, bool)

template <class _Tp> class reference_wrapper {
 public:
  using type = _Tp;
  __device__ constexpr reference_wrapper(_Tp& __target) noexcept
      : __target_(__builtin_addressof(__target)) {}
  reference_wrapper(_Tp&&) = delete;
  __device__ constexpr _Tp& get() const noexcept { return *__target_; }
  __device__ constexpr operator _Tp&() const noexcept { return *__target_; }
  template <class... _Args>
  __device__ constexpr typename __call_result<void, _Tp&, _Args...>::type operator()(
      _Args&&... __args) const {
    return std::__call_with(*__target_, static_cast<_Args&&>(__args)...);
  }

 private:
  _Tp* __target_;
};

template <class _Tp> __device__ constexpr reference_wrapper<_Tp> ref(_Tp& __x) noexcept {
  return __x;
}
template <class _Tp>
__device__ constexpr reference_wrapper<_Tp> ref(reference_wrapper<_Tp> __x) noexcept {
  return __x;
}
template <class _Tp>
__device__ constexpr reference_wrapper<const _Tp> cref(const _Tp& __x) noexcept {
  return __x;
}
template <class _Tp>
__device__ constexpr reference_wrapper<const _Tp> cref(reference_wrapper<_Tp> __x) noexcept {
  return __x.get();
}

}  // namespace std

#endif
