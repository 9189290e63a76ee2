// <string_view>, for `char`. As in libstdc++, the size comes before the address.
#if !defined(__CUKILN_STRING_VIEW_H) && __cplusplus >= 201703L
#define __CUKILN_STRING_VIEW_H

#include "range_access.h"

#define __cpp_lib_string_view 201803L

namespace std {

template <class _Char> struct char_traits;

template <class _Char, class _Traits = char_traits<_Char>> class basic_string_view {
  static_assert(is_same_v<_Char, char> && is_same_v<_Traits, char_traits<char>>,
                "device code has only std::string_view");

 public:
  using value_type = _Char;
  using size_type = size_t;
  using iterator = const _Char*;
  using const_iterator = const _Char*;
  static constexpr size_t npos = size_t(-1);

  __device__ constexpr basic_string_view() noexcept : __size_(0), __start_(nullptr) {}
  __device__ constexpr basic_string_view(const _Char* __text, size_t __size) noexcept
      : __size_(__size), __start_(__text) {}
  __device__ constexpr basic_string_view(const _Char* __text) noexcept
      : __size_(__builtin_strlen(__text)), __start_(__text) {}

  __device__ constexpr const _Char* data() const noexcept { return __start_; }
  __device__ constexpr size_t size() const noexcept { return __size_; }
  __device__ constexpr size_t length() const noexcept { return __size_; }
  __device__ constexpr bool empty() const noexcept { return __size_ == 0; }
  __device__ constexpr iterator begin() const noexcept { return __start_; }
  __device__ constexpr iterator end() const noexcept { return __start_ + __size_; }
  __device__ constexpr const _Char& operator[](size_t __i) const noexcept { return __start_[__i]; }
  __device__ constexpr const _Char& front() const noexcept { return __start_[0]; }
  __device__ constexpr const _Char& back() const noexcept { return __start_[__size_ - 1]; }
  __device__ constexpr void remove_prefix(size_t __count) noexcept { *this = substr(__count); }
  __device__ constexpr void remove_suffix(size_t __count) noexcept { __size_ -= __count; }

  __device__ constexpr basic_string_view substr(size_t __at = 0, size_t __count = npos) const {
    if (__at > __size_) __trap();
    return {__start_ + __at, __count < __size_ - __at ? __count : __size_ - __at};
  }

  __device__ constexpr int compare(basic_string_view __other) const noexcept {
    for (size_t __i = 0; __i < __size_ && __i < __other.__size_; ++__i) {
      if (__start_[__i] != __other[__i])
        return (unsigned char)__start_[__i] < (unsigned char)__other[__i] ? -1 : 1;
    }
    return int(__size_ - __other.__size_);
  }

  __device__ constexpr size_t find(basic_string_view __part, size_t __at = 0) const noexcept {
    for (; __at <= __size_; ++__at) {
      if (substr(__at, __part.__size_) == __part) return __at;
    }
    return npos;
  }
  __device__ constexpr size_t find(_Char __c, size_t __at = 0) const noexcept {
    return find(basic_string_view(&__c, 1), __at);
  }

#if __cplusplus >= 202002L
  __device__ constexpr bool starts_with(basic_string_view __part) const noexcept {
    return substr(0, __part.__size_) == __part;
  }
  __device__ constexpr bool ends_with(basic_string_view __part) const noexcept {
    return __part.__size_ <= __size_ && substr(__size_ - __part.__size_) == __part;
  }
#endif

#define __CUKILN_TEXT_COMPARISON(__op)                                                            \
  friend __device__ constexpr bool operator __op(basic_string_view __x, basic_string_view __y) {  \
    return __x.compare(__y) __op 0;                                                               \
  }
  __CUKILN_TEXT_COMPARISON(==)
  __CUKILN_TEXT_COMPARISON(!=)
  __CUKILN_TEXT_COMPARISON(<)
  __CUKILN_TEXT_COMPARISON(>)
  __CUKILN_TEXT_COMPARISON(<=)
  __CUKILN_TEXT_COMPARISON(>=)

 private:
  size_t __size_;
  const _Char* __start_;
};

using string_view = basic_string_view<char>;

}  // namespace std

#endif
