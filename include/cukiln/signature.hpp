// The types of a launch's arguments as one number, so that a launch whose arguments have exactly
// the types of the parameters is checked with one comparison. It is not for direct use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/argument.hpp>
#include <type_traits>

namespace cukiln::detail {

/// A list of at most 10 numbers and pointers to numbers. Any other list equals no signature.
class Signature {
 public:
  template <class... Args>
  static constexpr Signature of() {
    Signature signature;
    (signature.add_type(static_cast<const Args*>(nullptr)), ...);
    return signature;
  }

  constexpr void add(Scalar scalar, bool is_pointer) {
    const bool fits = exists() && code_ >> 60 == 0 && scalar != Scalar::other;
    code_ = fits ? code_ << 6 | (is_pointer ? 32U : 0U) | static_cast<unsigned>(scalar) : 0;
  }

  constexpr bool exists() const { return code_ != 0; }
  /// `other` must exist.
  constexpr bool matches(Signature other) const { return code_ == other.code_; }

 private:
  template <class T>
  constexpr void add_type(const T* /*argument*/) {
    using Number = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_arithmetic_v<Number>) {
      add(scalar_of<Number>(), std::is_pointer_v<T>);
    } else {
      add(Scalar::other, false);
    }
  }

  template <class T>
  constexpr void add_type(const Buffer<T>* /*argument*/) {
    add_type(static_cast<T* const*>(nullptr));
  }

  std::uint64_t code_ = 1;  // six bits for each type follow this one
};

/// What the kernel receives for an argument that has a signature.
template <class T>
T passed_value(const T& value) {
  return value;
}

template <class T>
T* passed_value(const Buffer<T>& buffer) {
  return buffer.data();
}

}  // namespace cukiln::detail
