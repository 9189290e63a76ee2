// The results of `<=>`.
#if !defined(__CUKILN_COMPARE_H) && __cplusplus >= 202002L
#define __CUKILN_COMPARE_H

namespace std {

/// The literal 0 with which a result is compared.
struct __literal_zero {
  __device__ constexpr __literal_zero(__literal_zero*) noexcept {}
};

// The value is -1, 0 or 1, or 2 for unordered, as the compiler expects. It uses the constants
// without naming them, so the constructor names them, or they would be left out as unused.
#define __CUKILN_ORDER_TEST(__type, __op, __mirrored, __test)                                     \
  friend __device__ constexpr bool operator __op(__type __x, __literal_zero) noexcept {           \
    return __test;                                                                                \
  }                                                                                               \
  friend __device__ constexpr bool operator __mirrored(__literal_zero, __type __x) noexcept {     \
    return __test;                                                                                \
  }
#define __CUKILN_ORDER(__type, __other)                                                           \
  signed char __order;                                                                            \
  __device__ constexpr explicit __type(int __value) noexcept : __order(__value) {                 \
    (void)sizeof(less == equivalent || greater == __other);                                       \
  }                                                                                               \
  static const __type less;                                                                       \
  static const __type equivalent;                                                                 \
  static const __type greater;                                                                    \
  friend __device__ constexpr bool operator==(__type __x, __type __y) noexcept {                  \
    return __x.__order == __y.__order;                                                            \
  }                                                                                               \
  __CUKILN_ORDER_TEST(__type, ==, ==, __x.__order == 0)                                           \
  __CUKILN_ORDER_TEST(__type, <, >, __x.__order == -1)                                            \
  __CUKILN_ORDER_TEST(__type, >, <, __x.__order == 1)                                             \
  __CUKILN_ORDER_TEST(__type, <=, >=, __x.__order <= 0)                                           \
  __CUKILN_ORDER_TEST(__type, >=, <=, __x.__order == 0 || __x.__order == 1)                       \
  friend __device__ constexpr __type operator<=>(__type __x, __literal_zero) noexcept {           \
    return __x;                                                                                   \
  }                                                                                               \
  friend __device__ constexpr __type operator<=>(__literal_zero, __type __x) noexcept {           \
    return __type(__x.__order == 2 ? 2 : -__x.__order);                                           \
  }
#define __CUKILN_ORDER_VALUES(__type)                                                             \
  inline constexpr __type __type::less{-1};                                                       \
  inline constexpr __type __type::equivalent{0};                                                  \
  inline constexpr __type __type::greater{1};

struct partial_ordering {
  __CUKILN_ORDER(partial_ordering, unordered)
  static const partial_ordering unordered;
};
__CUKILN_ORDER_VALUES(partial_ordering)
inline constexpr partial_ordering partial_ordering::unordered{2};

struct weak_ordering {
  __CUKILN_ORDER(weak_ordering, less)
  __device__ constexpr operator partial_ordering() const noexcept {
    return partial_ordering(__order);
  }
};
__CUKILN_ORDER_VALUES(weak_ordering)

struct strong_ordering {
  __CUKILN_ORDER(strong_ordering, equal)
  static const strong_ordering equal;
  __device__ constexpr operator partial_ordering() const noexcept {
    return partial_ordering(__order);
  }
  __device__ constexpr operator weak_ordering() const noexcept { return weak_ordering(__order); }
};
__CUKILN_ORDER_VALUES(strong_ordering)
inline constexpr strong_ordering strong_ordering::equal{0};

}  // namespace std

#endif
