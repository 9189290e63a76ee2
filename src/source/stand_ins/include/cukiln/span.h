// <span>
#if !defined(__CUKILN_SPAN_H) && __cplusplus >= 202002L
#define __CUKILN_SPAN_H

#include "array.h"
#include "byte.h"

#define __cpp_lib_span 202002L

namespace std {

inline constexpr size_t dynamic_extent = size_t(-1);

/// The address, and then the size unless the type has it.
template <class _Tp, size_t _Extent> struct __span_bounds {
  __device__ constexpr __span_bounds(_Tp* __start, size_t) : __start(__start) {}
  _Tp* __start;
  static constexpr size_t __size = _Extent;
};
template <class _Tp> struct __span_bounds<_Tp, dynamic_extent> {
  __device__ constexpr __span_bounds(_Tp* __start, size_t __size)
      : __start(__start), __size(__size) {}
  _Tp* __start;
  size_t __size;
};

template <class _Tp, size_t _Extent = dynamic_extent> class span;

/// The size of a range, if its type has it.
template <class _Range> struct __extent_of : integral_constant<size_t, dynamic_extent> {};
template <class _Tp, size_t _Size>
struct __extent_of<_Tp[_Size]> : integral_constant<size_t, _Size> {};
template <class _Tp, size_t _Size>
struct __extent_of<array<_Tp, _Size>> : integral_constant<size_t, _Size> {};
template <class _Tp, size_t _Size>
struct __extent_of<span<_Tp, _Size>> : integral_constant<size_t, _Size> {};
template <class _Range>
using __element_in = remove_pointer_t<decltype(std::data(std::declval<_Range&>()))>;

template <class _Tp, size_t _Extent> class span {
  static constexpr bool __is_fixed = _Extent != dynamic_extent;

 public:
  using element_type = _Tp;
  using value_type = remove_cv_t<_Tp>;
  using size_type = size_t;
  using difference_type = ptrdiff_t;
  using pointer = _Tp*;
  using const_pointer = const _Tp*;
  using reference = _Tp&;
  using const_reference = const _Tp&;
  using iterator = _Tp*;
  using reverse_iterator = std::reverse_iterator<_Tp*>;
  static constexpr size_t extent = _Extent;

  template <size_t _Size = _Extent, __CUKILN_IF(_Size == 0 || _Size == dynamic_extent)>
  __device__ constexpr span() noexcept : __bounds(nullptr, 0) {}
  __device__ constexpr explicit(__is_fixed) span(_Tp* __start, size_t __size) noexcept
      : __bounds(__start, __size) {}
  template <class _End, __CUKILN_IF(is_pointer_v<_End>)>
  __device__ constexpr explicit(__is_fixed) span(_Tp* __start, _End __end) noexcept
      : __bounds(__start, __end - __start) {}
  template <class _Range, size_t _Size = __extent_of<remove_cvref_t<_Range>>::value,
            __CUKILN_IF(is_convertible_v<__element_in<_Range> (*)[], _Tp (*)[]> &&
                        (!__is_fixed || _Size == dynamic_extent || _Size == _Extent))>
  __device__ constexpr explicit(__is_fixed && _Size == dynamic_extent)
      span(_Range&& __range) noexcept
      : __bounds(std::data(__range), std::size(__range)) {}

  __device__ constexpr _Tp* data() const noexcept { return __bounds.__start; }
  __device__ constexpr size_t size() const noexcept { return __bounds.__size; }
  __device__ constexpr size_t size_bytes() const noexcept { return size() * sizeof(_Tp); }
  __device__ constexpr bool empty() const noexcept { return size() == 0; }
  __device__ constexpr _Tp& operator[](size_t __i) const noexcept { return data()[__i]; }
  __device__ constexpr _Tp& front() const noexcept { return data()[0]; }
  __device__ constexpr _Tp& back() const noexcept { return data()[size() - 1]; }
  __device__ constexpr iterator begin() const noexcept { return data(); }
  __device__ constexpr iterator end() const noexcept { return data() + size(); }
  __device__ constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  __device__ constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  __device__ constexpr span<_Tp> first(size_t __count) const noexcept { return {data(), __count}; }
  __device__ constexpr span<_Tp> last(size_t __count) const noexcept {
    return {end() - __count, __count};
  }
  __device__ constexpr span<_Tp> subspan(size_t __offset,
                                         size_t __count = dynamic_extent) const noexcept {
    return {data() + __offset, __count == dynamic_extent ? size() - __offset : __count};
  }
  template <size_t _Count> __device__ constexpr auto first() const noexcept {
    return span<_Tp, _Count>(data(), _Count);
  }
  template <size_t _Count> __device__ constexpr auto last() const noexcept {
    return span<_Tp, _Count>(end() - _Count, _Count);
  }
  template <size_t _Offset, size_t _Count = dynamic_extent>
  __device__ constexpr auto subspan() const noexcept {
    return span < _Tp, _Count == dynamic_extent && __is_fixed ? _Extent - _Offset
                                                              : _Count > (subspan(_Offset, _Count));
  }

 private:
  __span_bounds<_Tp, _Extent> __bounds;
};

template <class _Tp, class _End> span(_Tp*, _End) -> span<_Tp>;
template <class _Range>
span(_Range&&) -> span<__element_in<_Range>, __extent_of<remove_cvref_t<_Range>>::value>;

#define __CUKILN_AS_BYTES(__name, __byte)                                                        \
  template <class _Tp, size_t _Extent> __device__ auto __name(span<_Tp, _Extent> __x) noexcept { \
    return span < __byte, _Extent == dynamic_extent                                              \
                              ? _Extent                                                          \
                              : _Extent * sizeof(_Tp) >                                          \
                                    (reinterpret_cast<__byte*>(__x.data()), __x.size_bytes());   \
  }
__CUKILN_AS_BYTES(as_bytes, const byte)
__CUKILN_AS_BYTES(as_writable_bytes, byte)

}  // namespace std

#endif
