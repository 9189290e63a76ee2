// <optional>. Where libstdc++ would throw, this traps.
#if !defined(__CUKILN_OPTIONAL_H) && __cplusplus >= 201703L
#define __CUKILN_OPTIONAL_H

#include "optional_storage.h"

#if __cplusplus >= 202002L
#define __cpp_lib_optional 202106L
#else
#define __cpp_lib_optional 201606L
#endif

namespace std {

struct nullopt_t {
  enum class _Tag {};
  __device__ constexpr explicit nullopt_t(_Tag) {}
};
inline constexpr nullopt_t nullopt{nullopt_t::_Tag()};

template <class _Tp> class optional;
template <class _Tp> struct __is_std_optional : false_type {};
template <class _Tp> struct __is_std_optional<optional<_Tp>> : true_type {};

template <class _Tp> class optional {
  template <class _Up>
  static constexpr bool __is_value =
      !is_same_v<__bare_type<_Up>, optional> && !is_same_v<__bare_type<_Up>, in_place_t>;
  /// Whether another optional is unwrapped, and not taken as the value.
  template <class _Up>
  using _Unwraps =
      conjunction<negation<is_same<_Tp, _Up>>, negation<is_constructible<_Tp, optional<_Up>&>>,
                  negation<is_constructible<_Tp, optional<_Up>>>>;

 public:
  using value_type = _Tp;

  __device__ constexpr optional() noexcept {}
  __device__ constexpr optional(nullopt_t) noexcept {}
  template <class... _Args, __CUKILN_IF(is_constructible_v<_Tp, _Args...>)>
  __device__ constexpr explicit optional(in_place_t, _Args&&... __args)
      : __cell(in_place_t(), static_cast<_Args&&>(__args)...) {}
  __CUKILN_CONSTRUCTOR((class _Up = _Tp, __CUKILN_IF(__is_value<_Up>)),
      (is_constructible_v<_Tp, _Up>), (is_convertible_v<_Up, _Tp>),
      optional(_Up&& __x) : __cell(in_place_t(), static_cast<_Up&&>(__x)) {})
  __CUKILN_CONSTRUCTOR((class _Up, __CUKILN_IF(_Unwraps<_Up>::value)),
      (is_constructible_v<_Tp, const _Up&>), (is_convertible_v<const _Up&, _Tp>),
      optional(const optional<_Up>& __x) { if (__x) __cell.__fill(*__x); })
  __CUKILN_CONSTRUCTOR((class _Up, __CUKILN_IF(_Unwraps<_Up>::value)),
      (is_constructible_v<_Tp, _Up>), (is_convertible_v<_Up, _Tp>),
      optional(optional<_Up>&& __x) { if (__x) __cell.__fill(*std::move(__x)); })

  __device__ constexpr optional& operator=(nullopt_t) noexcept {
    reset();
    return *this;
  }
  // A scalar goes through a temporary, so that `x = {}` empties.
  template <class _Up = _Tp,
            __CUKILN_IF(__is_value<_Up> && !(is_scalar_v<_Tp> && is_same_v<_Tp, decay_t<_Up>>)),
            __CUKILN_IF(is_constructible_v<_Tp, _Up> && is_assignable_v<_Tp&, _Up>)>
  __device__ constexpr optional& operator=(_Up&& __x) {
    __cell.__set(static_cast<_Up&&>(__x));
    return *this;
  }

  template <class... _Args> __device__ constexpr _Tp& emplace(_Args&&... __args) {
    reset();
    __cell.__fill(static_cast<_Args&&>(__args)...);
    return **this;
  }
  __device__ constexpr void reset() noexcept { __cell.__clear(); }
  __device__ constexpr void swap(optional& __other) {
    if (has_value() && __other.has_value()) {
      std::__swap_values(**this, *__other);
    } else if (has_value()) {
      __other.emplace(std::move(**this));
      reset();
    } else if (__other.has_value()) {
      __other.swap(*this);
    }
  }

  __device__ constexpr bool has_value() const noexcept { return __cell.__is_full; }
  __device__ constexpr explicit operator bool() const noexcept { return __cell.__is_full; }
  __device__ constexpr _Tp* operator->() noexcept { return __builtin_addressof(**this); }
  __device__ constexpr const _Tp* operator->() const noexcept {
    return __builtin_addressof(**this);
  }

#define __CUKILN_OPTIONAL_ACCESS(__cv, __ref)                              \
  __device__ constexpr __cv _Tp __ref operator*() __cv __ref noexcept {    \
    return static_cast<__cv _Tp __ref>(__cell.__either.__value);           \
  }                                                                        \
  __device__ constexpr __cv _Tp __ref value() __cv __ref {                 \
    if (!has_value()) __trap();                                            \
    return static_cast<__cv _Tp __ref>(__cell.__either.__value);           \
  }
  __CUKILN_FOR_EACH_REFERENCE(__CUKILN_OPTIONAL_ACCESS)

  template <class _Up> __device__ constexpr _Tp value_or(_Up&& __other) const& {
    return has_value() ? **this : static_cast<_Tp>(static_cast<_Up&&>(__other));
  }
  template <class _Up> __device__ constexpr _Tp value_or(_Up&& __other) && {
    return has_value() ? std::move(**this) : static_cast<_Tp>(static_cast<_Up&&>(__other));
  }

 private:
  // A member and not a base, so that a derived class doesn't reuse its padding.
  typename __optional_layers<_Tp>::type __cell;
};

template <class _Tp> optional(_Tp) -> optional<_Tp>;

template <class _Tp> __device__ constexpr optional<decay_t<_Tp>> make_optional(_Tp&& __x) {
  return optional<decay_t<_Tp>>(static_cast<_Tp&&>(__x));
}
template <class _Tp, class... _Args>
__device__ constexpr optional<_Tp> make_optional(_Args&&... __args) {
  return optional<_Tp>(in_place_t(), static_cast<_Args&&>(__args)...);
}
template <class _Tp, __CUKILN_IF(is_move_constructible_v<_Tp> && is_swappable_v<_Tp>)>
__device__ constexpr void swap(optional<_Tp>& __x, optional<_Tp>& __y) noexcept(
    is_nothrow_move_constructible_v<_Tp> && is_nothrow_swappable_v<_Tp>) {
  __x.swap(__y);
}
template <class _Tp, __CUKILN_IF(!(is_move_constructible_v<_Tp> && is_swappable_v<_Tp>))>
void swap(optional<_Tp>&, optional<_Tp>&) = delete;

// An empty optional comes before any value.
#define __CUKILN_OPTIONAL_COMPARISON(__op)                                                        \
  template <class _Tp, class _Up>                                                                 \
  __device__ constexpr bool operator __op(const optional<_Tp>& __x, const optional<_Up>& __y) {   \
    return __x && __y ? bool(*__x __op *__y) : bool(__x) __op bool(__y);                          \
  }                                                                                               \
  template <class _Tp>                                                                            \
  __device__ constexpr bool operator __op(const optional<_Tp>& __x, nullopt_t) noexcept {         \
    return int(bool(__x)) __op 0;                                                                 \
  }                                                                                               \
  template <class _Tp>                                                                            \
  __device__ constexpr bool operator __op(nullopt_t, const optional<_Tp>& __y) noexcept {         \
    return 0 __op int(bool(__y));                                                                 \
  }                                                                                               \
  template <class _Tp, class _Up, __CUKILN_IF(!__is_std_optional<_Up>::value)>                    \
  __device__ constexpr auto operator __op(const optional<_Tp>& __x, const _Up& __y)               \
      -> decltype(bool(*__x __op __y)) {                                                          \
    return __x ? bool(*__x __op __y) : 0 __op 1;                                                  \
  }                                                                                               \
  template <class _Tp, class _Up, __CUKILN_IF(!__is_std_optional<_Tp>::value)>                    \
  __device__ constexpr auto operator __op(const _Tp& __x, const optional<_Up>& __y)               \
      -> decltype(bool(__x __op *__y)) {                                                          \
    return __y ? bool(__x __op *__y) : 1 __op 0;                                                  \
  }
__CUKILN_OPTIONAL_COMPARISON(==)
__CUKILN_OPTIONAL_COMPARISON(!=)
__CUKILN_OPTIONAL_COMPARISON(<)
__CUKILN_OPTIONAL_COMPARISON(>)
__CUKILN_OPTIONAL_COMPARISON(<=)
__CUKILN_OPTIONAL_COMPARISON(>=)

}  // namespace std

#endif
