// <iterator>. The tags and `iterator_traits` are libcu++'s, as its own are the host's under nvcc.
#if !defined(__CUKILN_ITERATOR_H) && __cplusplus >= 201103L
#define __CUKILN_ITERATOR_H

namespace std {

template <class _Iterator>
using __iterated_type = __bare_type<decltype(*std::declval<_Iterator&>())>;

template <class _Iterator, class = void> struct __difference_of { using type = ptrdiff_t; };
template <class _Iterator>
struct __difference_of<_Iterator, __if_valid<typename _Iterator::difference_type>> {
  using type = typename _Iterator::difference_type;
};
template <class _Iterator> using __iterator_difference = typename __difference_of<_Iterator>::type;

template <class _Iterator, class = void> struct __can_jump : false_type {};
template <class _Iterator>
struct __can_jump<_Iterator,
                  __if_valid<decltype(std::declval<_Iterator&>() +=
                                      std::declval<_Iterator&>() - std::declval<_Iterator&>())>>
    : true_type {};
template <class _Iterator>
__CUKILN_FUNCTION auto __step_back(_Iterator& __at, int) -> decltype(void(--__at)) {
  --__at;
}
template <class _Iterator> __CUKILN_FUNCTION void __step_back(_Iterator&, long) {}

template <class _Iterator, __CUKILN_IF(__can_jump<_Iterator>::value)>
__CUKILN_FUNCTION __iterator_difference<_Iterator> distance(_Iterator __first, _Iterator __last) {
  return __last - __first;
}
template <class _Iterator, __CUKILN_IF(!__can_jump<_Iterator>::value),
          class = __iterated_type<_Iterator>>
__CUKILN_FUNCTION __iterator_difference<_Iterator> distance(_Iterator __first, _Iterator __last) {
  __iterator_difference<_Iterator> __count = 0;
  for (; __first != __last; ++__first) ++__count;
  return __count;
}

template <class _Iterator, class _Count, __CUKILN_IF(__can_jump<_Iterator>::value)>
__CUKILN_FUNCTION void advance(_Iterator& __at, _Count __count) {
  __at += __iterator_difference<_Iterator>(__count);
}
template <class _Iterator, class _Count, __CUKILN_IF(!__can_jump<_Iterator>::value),
          class = __iterated_type<_Iterator>>
__CUKILN_FUNCTION void advance(_Iterator& __at, _Count __count) {
  __iterator_difference<_Iterator> __left = __count;
  for (; __left > 0; --__left) ++__at;
  for (; __left < 0; ++__left) std::__step_back(__at, 0);
}
template <class _Iterator, class = __iterated_type<_Iterator>>
__CUKILN_FUNCTION _Iterator next(_Iterator __at, __iterator_difference<_Iterator> __count = 1) {
  std::advance(__at, __count);
  return __at;
}
template <class _Iterator, class = __iterated_type<_Iterator>>
__CUKILN_FUNCTION _Iterator prev(_Iterator __at, __iterator_difference<_Iterator> __count = 1) {
  std::advance(__at, -__count);
  return __at;
}

template <class _Category, class _Tp, class _Difference = ptrdiff_t, class _Pointer = _Tp*,
          class _Reference = _Tp&>
struct iterator {
  using iterator_category = _Category;
  using value_type = _Tp;
  using difference_type = _Difference;
  using pointer = _Pointer;
  using reference = _Reference;
};

template <class _Iterator> class reverse_iterator {
 public:
  using iterator_type = _Iterator;
  using value_type = __iterated_type<_Iterator>;
  using difference_type = __iterator_difference<_Iterator>;
  using reference = decltype(*std::declval<_Iterator&>());
  using pointer = typename add_pointer<reference>::type;

  __device__ constexpr reverse_iterator() : current() {}
  __device__ constexpr explicit reverse_iterator(_Iterator __base) : current(__base) {}
  template <class _Other>
  __device__ constexpr reverse_iterator(const reverse_iterator<_Other>& __x)
      : current(__x.base()) {}

  __device__ constexpr _Iterator base() const { return current; }
  __CUKILN_FUNCTION reference operator*() const { return *std::prev(current); }
  __CUKILN_FUNCTION pointer operator->() const { return std::addressof(**this); }
  __CUKILN_FUNCTION reference operator[](difference_type __n) const { return *(*this + __n); }
  __CUKILN_FUNCTION reverse_iterator& operator++() {
    --current;
    return *this;
  }
  __CUKILN_FUNCTION reverse_iterator& operator--() {
    ++current;
    return *this;
  }
  __CUKILN_FUNCTION reverse_iterator operator++(int) { return reverse_iterator(current--); }
  __CUKILN_FUNCTION reverse_iterator operator--(int) { return reverse_iterator(current++); }
  __CUKILN_FUNCTION reverse_iterator& operator+=(difference_type __n) {
    current -= __n;
    return *this;
  }
  __CUKILN_FUNCTION reverse_iterator& operator-=(difference_type __n) {
    current += __n;
    return *this;
  }
  __CUKILN_FUNCTION reverse_iterator operator+(difference_type __n) const {
    return reverse_iterator(current - __n);
  }
  __CUKILN_FUNCTION reverse_iterator operator-(difference_type __n) const {
    return reverse_iterator(current + __n);
  }
  __CUKILN_FUNCTION difference_type operator-(const reverse_iterator& __x) const {
    return __x.current - current;
  }
  __CUKILN_FUNCTION bool operator==(const reverse_iterator& __x) const {
    return current == __x.current;
  }
  __CUKILN_FUNCTION bool operator!=(const reverse_iterator& __x) const {
    return current != __x.current;
  }
  __CUKILN_FUNCTION bool operator<(const reverse_iterator& __x) const {
    return current > __x.current;
  }
  __CUKILN_FUNCTION bool operator>(const reverse_iterator& __x) const {
    return current < __x.current;
  }
  __CUKILN_FUNCTION bool operator<=(const reverse_iterator& __x) const {
    return current >= __x.current;
  }
  __CUKILN_FUNCTION bool operator>=(const reverse_iterator& __x) const {
    return current <= __x.current;
  }

 protected:
  _Iterator current;
};

template <class _Iterator>
__device__ constexpr reverse_iterator<_Iterator> make_reverse_iterator(_Iterator __base) {
  return reverse_iterator<_Iterator>(__base);
}

}  // namespace std

#endif
