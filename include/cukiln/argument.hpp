#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cukiln/layout.hpp>
#include <cukiln/template_argument.hpp>
#include <type_traits>

namespace cukiln {

template <class T>
class Buffer;

namespace detail {

struct ArgumentRule;

template <class T>
consteval Scalar scalar_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return Scalar::boolean;
  } else if constexpr (std::is_integral_v<T>) {
    const auto first = static_cast<int>(std::is_signed_v<T> ? Scalar::int8 : Scalar::uint8);
    return sizeof(T) > 8 ? Scalar::other : static_cast<Scalar>(first + std::countr_zero(sizeof(T)));
  } else if constexpr (std::is_same_v<T, float>) {
    return Scalar::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Scalar::float64;
  } else if constexpr (name_of<T>() == "__half") {
    return Scalar::float16;
  } else if constexpr (name_of<T>() == "__nv_bfloat16") {
    return Scalar::bfloat16;
  } else {
    return Scalar::other;
  }
}

}  // namespace detail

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
      using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
      kind_ = Kind::pointer;
      element_ = detail::scalar_of<Element>();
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
      *this = bytes(&value, sizeof value);
      element_ = detail::scalar_of<T>();
    }
  }

  template <class T>
  Argument(const Buffer<T>& buffer) : Argument(buffer.data()) {}

  /// A device pointer whose element type is known only at run time.
  static Argument pointer(const void* address, Scalar element) {
    return {Kind::pointer, element, 0, reinterpret_cast<std::uintptr_t>(address)};
  }

  /// A struct whose members are known only at run time. `layout` must outlive the argument too.
  static Argument record(const void* data, const Layout& layout) {
    return bytes(data, layout.size);
  }

  /// A struct, given as its bytes. Only its size is checked.
  static Argument bytes(const void* data, std::size_t size) {
    return {Kind::bytes, Scalar::other, size, reinterpret_cast<std::uintptr_t>(data)};
  }

 private:
  friend struct detail::ArgumentRule;

  // `CUdeviceptr` is `unsigned long long`, so that type may be a number or an address.
  enum class Kind : std::uint8_t {
    signed_integer,
    unsigned_integer,
    unsigned_or_address,
    real,
    pointer,
    bytes,
  };

  Argument(Kind kind, Scalar element, std::size_t size, std::uint64_t bits)
      : kind_(kind), element_(element), size_(size), bits_(bits) {}

  Kind kind_ = Kind::pointer;
  Scalar element_ = Scalar::other;
  std::size_t size_ = 0;
  std::uint64_t bits_ = 0;
};

}  // namespace cukiln
