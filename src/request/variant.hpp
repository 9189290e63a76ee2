// A variant is a kernel in which some arguments are constants. Its name says which, as in
// `blur<float>[width=2048, gain=0x3f800000, blockDim=256x1x1]`, so it is requested, cached and
// packed like any other.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::compile {

/// Stands for the block's shape among the names of parameters.
constexpr std::string_view kBlockName = "blockDim";
/// In the C++ name of a variant, this and a digest of its constants follow the kernel's.
constexpr std::string_view kVariantMark = "__specialized_";

struct Variant {
  enum class Notation : std::uint8_t { decimal, signed_decimal, hexadecimal };

  struct Value {
    std::string param;
    /// The parameter takes as many of the low bytes as it has. The worker refuses what is more.
    std::uint64_t bits = 0;
    Notation notation = Notation::decimal;

    friend bool operator==(const Value&, const Value&) = default;
  };

  /// Of a name for which `is_variant` holds. Throws `ArgumentError` if it is malformed.
  static Variant parse(std::string_view name);
  /// Canonical, if `kernel` is.
  std::string name() const;

  std::string kernel;
  std::vector<Value> values{};
  std::optional<std::array<std::uint64_t, 3>> block{};

  friend bool operator==(const Variant&, const Variant&) = default;
};

inline bool is_variant(std::string_view name) { return name.ends_with(']'); }

/// The name of the kernel that a variant is made from. Any other name comes back as it is.
inline std::string_view generic_name(std::string_view name) {
  return is_variant(name) ? name.substr(0, name.rfind('[')) : name;
}

}  // namespace cukiln::compile
