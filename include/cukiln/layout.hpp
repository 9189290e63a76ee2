// The members of a struct, for callers who know them only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace cukiln {

/// The type of a number, by NumPy's name. As what a pointer points at, `other` matches everything.
enum class Scalar : std::uint8_t {
  other,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  float8_e4m3fn,
  float8_e5m2,
  /// Two `float32`: it matches `float2`, `cuComplex` and `complex<float>`.
  complex64,
  complex128,
};

struct Layout;

/// A number, a pointer or an array of them. A nested struct is listed as its own members.
struct Member {
  enum class Kind : std::uint8_t {
    number,   ///< Of the type `scalar`.
    pointer,  ///< To `pointee` if that is set, and otherwise to `scalar`.
    bytes,    ///< `count` bytes that are not checked, such as a tensor map.
  };

  /// In bytes, from the start of the outermost struct.
  std::size_t offset = 0;
  Kind kind = Kind::number;
  Scalar scalar = Scalar::other;
  /// The length of an array.
  std::size_t count = 1;
  const Layout* pointee = nullptr;
};

/// A struct, to be compared with the kernel's by the kinds and offsets of its members.
struct Layout {
  std::size_t size = 0;
  /// In order of offset, and not overlapping. What they leave out must be padding in the kernel's.
  std::span<const Member> members;
};

}  // namespace cukiln
