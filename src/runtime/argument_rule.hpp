// The one rule for what a parameter accepts, from C++, C and job files alike.
#pragma once

#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cukiln/argument.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "request/artifact.hpp"
#include "runtime/host_types.hpp"
#include "runtime/type_match.hpp"

namespace cukiln::detail {

struct ArgumentRule {
  /// Where the bytes of the parameter's value are: in `slot`, or in the caller's struct.
  /// Null if the parameter does not accept the argument. Throws `ArgumentError` for a bad `Layout`.
  static const void* bind(const compile::Param& param, const Argument& argument,
                          std::uint64_t& slot) {
    // The commonest cases are decided here, where they can be inlined into a launch.
    if (argument.kind_ == Argument::Kind::pointer && param.kind == compile::Param::Kind::pointer &&
        argument.element_ == param.scalar) {
      slot = argument.bits_;
      return &slot;
    }
    if (param.kind == compile::Param::Kind::number) {
      if (argument.kind_ == Argument::Kind::signed_integer && param.scalar == Scalar::int32 &&
          std::in_range<std::int32_t>(static_cast<std::int64_t>(argument.bits_))) {
        slot = argument.bits_;
        return &slot;
      }
      const auto real = std::bit_cast<double>(argument.bits_);
      if (argument.kind_ == Argument::Kind::real && param.scalar == Scalar::float32 &&
          std::abs(real) <= FLT_MAX) {
        slot = std::bit_cast<std::uint32_t>(static_cast<float>(real));
        return &slot;
      }
    }
    return convert(param, argument, slot);
  }

  /// Throws the `ArgumentError` for an argument that `bind` refused.
  [[noreturn]] static void refuse(std::string_view kernel, const compile::Param& param,
                                  std::size_t position, const Argument& argument);
  /// The same, where `subject` is the parameter, as in `variable 'gain'`.
  [[noreturn]] static void refuse(std::string_view subject, const compile::Param& param,
                                  const Argument& argument);

  /// As in `the integer 3`.
  static std::string describe(const Argument& argument);
  static bool is_pointer(const Argument& argument);
  /// Of a pointer's target or of a struct.
  static void* address_in(const Argument& argument) {
    return reinterpret_cast<void*>(argument.bits_);
  }
  /// The type of what lies at that address.
  static compile::Type type_in(const Argument& argument);
  static bool is_number(const Argument& argument) { return argument.kind_ <= Argument::Kind::real; }

 private:
  static const void* convert(const compile::Param& param, const Argument& argument,
                             std::uint64_t& slot);
  /// For a pointer or a struct. The parameter remembers what it accepted.
  static bool takes_type(const compile::Param& param, const Argument& argument);
  static std::uint64_t type_key(const Argument& argument);
  static Difference difference(const compile::Param& param, const Argument& argument);
};

/// As in `parameter 'x'`, or `parameter 2` if it has no name.
std::string param_label(const compile::Param& param, std::size_t position);

}  // namespace cukiln::detail
