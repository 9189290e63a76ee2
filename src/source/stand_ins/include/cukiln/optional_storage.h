// What `std::optional` holds. Each special member is trivial, or missing, where that of the value
// is.
#if !defined(__CUKILN_OPTIONAL_STORAGE_H) && __cplusplus >= 201703L
#define __CUKILN_OPTIONAL_STORAGE_H

namespace std {

#define __CUKILN_OPTIONAL_CELL(__is_trivial_value, __union_members, __members)        \
  template <class _Tp> struct __optional_cell<_Tp, __is_trivial_value> {              \
    union _Either {                                                                   \
      __device__ constexpr _Either() : __nothing() {}                                 \
      template <class... _Args>                                                       \
      __device__ constexpr _Either(in_place_t, _Args&&... __args)                     \
          : __value(static_cast<_Args&&>(__args)...) {}                               \
      __union_members                                                                 \
      char __nothing;                                                                 \
      _Tp __value;                                                                    \
    };                                                                                \
    __device__ constexpr __optional_cell() : __either(), __is_full(false) {}          \
    template <class... _Args>                                                         \
    __device__ constexpr __optional_cell(in_place_t, _Args&&... __args)               \
        : __either(in_place_t(), static_cast<_Args&&>(__args)...), __is_full(true) {} \
    __members                                                                         \
    _Either __either;                                                                 \
    bool __is_full;                                                                   \
  };

template <class _Tp, bool = is_trivially_destructible_v<_Tp>> struct __optional_cell;
__CUKILN_OPTIONAL_CELL(true, , )
__CUKILN_OPTIONAL_CELL(false,
    __device__ ~_Either() {}
    _Either(const _Either&) = default;
    _Either(_Either&&) = default;,
    __device__ ~__optional_cell() { if (__is_full) __either.__value.~_Tp(); })

template <class _Tp> struct __optional_value : __optional_cell<_Tp> {
  using __optional_cell<_Tp>::__optional_cell;

  __device__ constexpr void __clear() {
    if constexpr (!is_trivially_destructible_v<_Tp>) {
      if (this->__is_full) this->__either.__value.~_Tp();
    }
    this->__is_full = false;
  }

  /// The cell must be empty.
  template <class... _Args> __device__ constexpr void __fill(_Args&&... __args) {
    using _Either = typename __optional_cell<_Tp>::_Either;
    // Only an assignment can do this in a constant expression.
    if constexpr (is_trivially_copyable_v<_Tp> && is_trivially_move_assignable_v<_Either>) {
      this->__either = _Either(in_place_t(), static_cast<_Args&&>(__args)...);
    } else {
      ::new ((void*)__builtin_addressof(this->__either.__value))
          _Tp(static_cast<_Args&&>(__args)...);
    }
    this->__is_full = true;
  }

  template <class _Up> __device__ constexpr void __set(_Up&& __x) {
    if (this->__is_full) {
      this->__either.__value = static_cast<_Up&&>(__x);
    } else {
      __fill(static_cast<_Up&&>(__x));
    }
  }

  template <class _Other> __device__ constexpr void __fill_from(_Other&& __other) {
    if (__other.__is_full) __fill(static_cast<_Other&&>(__other).__either.__value);
  }
  template <class _Other> __device__ constexpr void __set_from(_Other&& __other) {
    if (__other.__is_full) {
      __set(static_cast<_Other&&>(__other).__either.__value);
    } else {
      __clear();
    }
  }
};

// A class that defines one special member by itself, and inherits the others.
#define __CUKILN_OPTIONAL_LAYER(__name, __copy, __move, __assign_copy, __assign_move)  \
  template <class _Tp, class _Base>                                                    \
  struct __name : _Base {                                                              \
    using _Base::_Base;                                                                \
    __name() = default;                                                                \
    __copy(__name(const __name& __x))                                                  \
    __move(__name(__name&& __x))                                                       \
    __assign_copy(__name& operator=(const __name& __x))                                \
    __assign_move(__name& operator=(__name&& __x))                                     \
  };
#define __CUKILN_INHERITED(__head) __head = default;
#define __CUKILN_OWN_COPY(__head) __device__ constexpr __head : _Base() { this->__fill_from(__x); }
#define __CUKILN_OWN_MOVE(__head)                                                      \
  __device__ constexpr __head noexcept(is_nothrow_move_constructible_v<_Tp>)           \
      : _Base() { this->__fill_from(std::move(__x)); }
#define __CUKILN_OWN_COPY_ASSIGNMENT(__head)                                           \
  __device__ constexpr __head { this->__set_from(__x); return *this; }
#define __CUKILN_OWN_MOVE_ASSIGNMENT(__head)                                           \
  __device__ constexpr __head noexcept(is_nothrow_move_constructible_v<_Tp> &&         \
                                       is_nothrow_move_assignable_v<_Tp>) {            \
    this->__set_from(std::move(__x));                                                  \
    return *this;                                                                      \
  }
__CUKILN_OPTIONAL_LAYER(__optional_copy, __CUKILN_OWN_COPY, __CUKILN_INHERITED, __CUKILN_INHERITED,
                        __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_move, __CUKILN_INHERITED, __CUKILN_OWN_MOVE, __CUKILN_INHERITED,
                        __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_copy_assignment, __CUKILN_INHERITED, __CUKILN_INHERITED,
                        __CUKILN_OWN_COPY_ASSIGNMENT, __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_move_assignment, __CUKILN_INHERITED, __CUKILN_INHERITED,
                        __CUKILN_INHERITED, __CUKILN_OWN_MOVE_ASSIGNMENT)

#define __CUKILN_DELETED(__head) __head = delete;
__CUKILN_OPTIONAL_LAYER(__optional_no_copy, __CUKILN_DELETED, __CUKILN_INHERITED,
                        __CUKILN_INHERITED, __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_no_move, __CUKILN_INHERITED, __CUKILN_DELETED,
                        __CUKILN_INHERITED, __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_no_copy_assignment, __CUKILN_INHERITED, __CUKILN_INHERITED,
                        __CUKILN_DELETED, __CUKILN_INHERITED)
__CUKILN_OPTIONAL_LAYER(__optional_no_move_assignment, __CUKILN_INHERITED, __CUKILN_INHERITED,
                        __CUKILN_INHERITED, __CUKILN_DELETED)

/// As libstdc++ does, it defines each member for which the union's is not enough, and then deletes
/// those that the value lacks.
template <class _Tp> struct __optional_layers {
  template <bool _Holds, template <class, class> class _Layer, class _Base>
  using _Unless = conditional_t<_Holds, _Base, _Layer<_Tp, _Base>>;
  static constexpr bool __copies = is_trivially_copy_constructible_v<_Tp>;
  static constexpr bool __moves = is_trivially_move_constructible_v<_Tp>;
  /// Its moves are deleted, so an optional is copied in their place.
  static constexpr bool __only_copies =
      is_copy_constructible_v<_Tp> && !is_move_constructible_v<_Tp>;
  using _Defined =
      _Unless<__only_copies || (__moves && is_trivially_move_assignable_v<_Tp>),
              __optional_move_assignment,
      _Unless<__copies && is_trivially_copy_assignable_v<_Tp>, __optional_copy_assignment,
      _Unless<__only_copies || __moves, __optional_move,
      _Unless<__copies, __optional_copy, __optional_value<_Tp>>>>>;
  using type =
      _Unless<is_move_constructible_v<_Tp> && is_move_assignable_v<_Tp>,
              __optional_no_move_assignment,
      _Unless<is_copy_constructible_v<_Tp> && is_copy_assignable_v<_Tp>,
              __optional_no_copy_assignment,
      _Unless<is_move_constructible_v<_Tp>, __optional_no_move,
      _Unless<is_copy_constructible_v<_Tp>, __optional_no_copy, _Defined>>>>;
};

}  // namespace std

#endif
