#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cukiln/host_type.hpp>
#include <cukiln/layout.hpp>
#include <type_traits>

namespace cukiln {

template <class T>
class Buffer;

namespace detail {
struct ArgumentRule;
}

/// One argument of a kernel, with what the check needs to know of its type.
/// Numbers and pointers are copied. A struct is only referred to, and must outlive the argument.
class Argument {
 public:
  template <class T>
  Argument(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      *this = Argument(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_null_pointer_v<T>) {
      *this = pointer(nullptr, Scalar::other);
    } else if constexpr (std::is_pointer_v<T>) {
      point_at<std::remove_cv_t<std::remove_pointer_t<T>>>();
      bits_ = reinterpret_cast<std::uintptr_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      kind_ = Kind::real;
      bits_ = std::bit_cast<std::uint64_t>(static_cast<double>(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
      kind_ = std::is_same_v<T, unsigned long long> ? Kind::unsigned_or_address
              : std::is_signed_v<T>                 ? Kind::signed_integer
                                                    : Kind::unsigned_integer;
      bits_ = static_cast<std::uint64_t>(+value);
    } else {
      static_assert(!std::is_array_v<T>, "a host array is no kernel argument: use a Buffer");
      static_assert(std::is_trivially_copyable_v<T>,
                    "a kernel argument must be trivially copyable");
      kind_ = Kind::typed_value;
      type_ = detail::host_type_of<std::remove_cv_t<T>, detail::kHops>();
      bits_ = reinterpret_cast<std::uintptr_t>(__builtin_addressof(value));
    }
  }

  template <class T>
  Argument(const Buffer<T>& buffer) : Argument(buffer.data()) {}

  /// A device pointer whose element type is known only at run time.
  static Argument pointer(const void* address, Scalar element) {
    Argument argument(Kind::pointer, address);
    argument.element_ = element;
    return argument;
  }

  /// A device pointer to structs whose members are known only at run time.
  /// `element` must outlive the argument.
  static Argument pointer(const void* address, const Layout& element) {
    Argument argument(Kind::layout_pointer, address);
    argument.layout_ = &element;
    return argument;
  }

  /// A struct whose members are known only at run time. `layout` must outlive the argument too.
  static Argument record(const void* data, const Layout& layout) {
    Argument argument(Kind::layout_value, data);
    argument.layout_ = &layout;
    return argument;
  }

  /// A struct, given as its bytes. Only its size is checked.
  static Argument bytes(const void* data, std::size_t size) {
    Argument argument(Kind::bytes, data);
    argument.size_ = size;
    return argument;
  }

 private:
  friend struct detail::ArgumentRule;

  enum class Kind : std::uint8_t {
    signed_integer,
    unsigned_integer,
    unsigned_or_address,  // `CUdeviceptr` is `unsigned long long`
    real,
    pointer,  // to `element_`
    typed_pointer,
    layout_pointer,
    bytes,
    typed_value,
    layout_value,
  };

  Argument(Kind kind, const void* address)
      : kind_(kind), bits_(reinterpret_cast<std::uintptr_t>(address)) {}

  template <class Element>
  void point_at() {
    if constexpr (detail::scalar_of<Element>() != Scalar::other) {
      element_ = detail::scalar_of<Element>();
    } else {
      type_ = detail::target_type_of<Element, detail::kHops>();
      if (type_ != nullptr) kind_ = Kind::typed_pointer;
    }
  }

  Kind kind_ = Kind::pointer;
  Scalar element_ = Scalar::other;
  union {
    std::size_t size_ = 0;
    detail::HostType* type_;
    const Layout* layout_;
  };
  std::uint64_t bits_ = 0;
};

}  // namespace cukiln
