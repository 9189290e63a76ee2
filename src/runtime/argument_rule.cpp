#include "runtime/argument_rule.hpp"

#include <bit>
#include <cmath>
#include <cukiln/error.hpp>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

using ParamKind = compile::Param::Kind;

struct Integer {
  std::uint64_t bits;
  bool is_negative;

  std::uint64_t magnitude() const { return is_negative ? 0 - bits : bits; }
  bool fits_unsigned(std::uint64_t bytes) const {
    return !is_negative && static_cast<std::uint64_t>(std::bit_width(bits)) <= 8 * bytes;
  }
  bool fits_signed(std::uint64_t bytes) const {
    return static_cast<std::uint64_t>(std::bit_width(is_negative ? ~bits : bits)) < 8 * bytes;
  }
};

bool takes_integer(const compile::Param& param, Integer value, std::uint64_t& slot) {
  slot = value.bits;
  if (param.kind == ParamKind::integer || param.kind == ParamKind::word) {
    return value.fits_signed(param.size) || value.fits_unsigned(param.size);
  }
  if (param.kind != ParamKind::number) return false;
  if (param.scalar == Scalar::boolean) return value.bits <= 1;
  if (is_signed_integer(param.scalar)) return value.fits_signed(param.size);
  if (!is_floating(param.scalar)) return value.fits_unsigned(param.size);

  const std::uint64_t magnitude = value.magnitude();
  const int digits = 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude);
  const double real = (value.is_negative ? -1 : 1) * static_cast<double>(magnitude);
  slot = encode_real(real, param.scalar);
  return digits <= 53 && decode_real(slot, param.scalar) == real;
}

// It may be rounded, but not to infinity.
bool takes_real(const compile::Param& param, double value, std::uint64_t& slot) {
  if (param.kind != ParamKind::number || !is_floating(param.scalar)) return false;
  slot = encode_real(value, param.scalar);
  constexpr double kHeldByAll = 448;
  if (std::abs(value) <= kHeldByAll || std::isnan(value)) return true;
  const double held = decode_real(slot, param.scalar);
  return std::isfinite(held) || held == value;
}

// The host's `__half` and its kin are structs. A number with a layout is an enum.
bool takes_struct(const compile::Param& param) {
  if (param.kind == ParamKind::number)
    return (is_floating(param.scalar) && param.size <= 2) || param.layout.has_value();
  return param.kind != ParamKind::pointer;
}

}  // namespace

const void* ArgumentRule::convert(const compile::Param& param, const Argument& argument,
                                  std::uint64_t& slot) {
  const std::uint64_t bits = argument.bits_;
  slot = bits;
  bool accepted = false;
  switch (argument.kind_) {
    case Argument::Kind::bytes:
      return takes_struct(param) && argument.size_ == param.size ? address_in(argument) : nullptr;
    case Argument::Kind::typed_value:
    case Argument::Kind::layout_value:
      return takes_struct(param) && takes_type(param, argument) ? address_in(argument) : nullptr;
    case Argument::Kind::pointer:
    case Argument::Kind::typed_pointer:
    case Argument::Kind::layout_pointer:
      accepted = param.kind == ParamKind::pointer ? takes_type(param, argument)
                                                  : param.kind == ParamKind::word;
      break;
    case Argument::Kind::real:
      accepted = takes_real(param, std::bit_cast<double>(bits), slot);
      break;
    case Argument::Kind::signed_integer:
      accepted = takes_integer(param, {bits, static_cast<std::int64_t>(bits) < 0}, slot);
      break;
    case Argument::Kind::unsigned_integer:
      accepted = takes_integer(param, {bits, false}, slot);
      break;
    case Argument::Kind::unsigned_or_address:
      accepted = param.kind == ParamKind::pointer || takes_integer(param, {bits, false}, slot);
      break;
  }
  return accepted ? &slot : nullptr;
}

bool ArgumentRule::is_pointer(const Argument& argument) {
  return argument.kind_ >= Argument::Kind::pointer &&
         argument.kind_ <= Argument::Kind::layout_pointer;
}

// 0 for a host's type that has not been described yet.
std::uint64_t ArgumentRule::type_key(const Argument& argument) {
  switch (argument.kind_) {
    case Argument::Kind::pointer:
      return static_cast<std::uint64_t>(argument.element_) + 1;
    case Argument::Kind::typed_pointer:
    case Argument::Kind::typed_value:
      return reinterpret_cast<std::uintptr_t>(known_description(*argument.type_));
    default:
      return key_of(*argument.layout_);
  }
}

bool ArgumentRule::takes_type(const compile::Param& param, const Argument& argument) {
  if (param.accepted.has(type_key(argument))) return true;
  if (difference(param, argument)) return false;
  param.accepted.add(type_key(argument));
  return true;
}

compile::Type ArgumentRule::type_in(const Argument& argument) {
  switch (argument.kind_) {
    case Argument::Kind::pointer:
      return compile::number_type(argument.element_);
    case Argument::Kind::typed_pointer:
    case Argument::Kind::typed_value:
      return described(*argument.type_);
    case Argument::Kind::layout_pointer:
    case Argument::Kind::layout_value:
      return described(*argument.layout_);
    default:
      return {.size = argument.size_};
  }
}

Difference ArgumentRule::difference(const compile::Param& param, const Argument& argument) {
  const compile::Type host = type_in(argument);
  const compile::Type device = compile::declared_type_of(param);
  if (!is_pointer(argument)) {
    return host.size == param.size ? difference_of_values(host, device) : Difference("");
  }
  const bool has_target = device.kind == compile::Type::Kind::pointer && !device.parts.empty();
  return has_target ? difference_of_elements(host, device.parts[0]) : Difference();
}

std::string ArgumentRule::describe(const Argument& argument) {
  if (argument.kind_ == Argument::Kind::real) {
    return formatted("the floating-point value {}", std::bit_cast<double>(argument.bits_));
  }
  if (argument.kind_ == Argument::Kind::signed_integer) {
    return formatted("the integer {}", static_cast<std::int64_t>(argument.bits_));
  }
  if (is_number(argument)) return formatted("the integer {}", argument.bits_);

  const compile::Type type = type_in(argument);
  if (is_pointer(argument)) {
    if (argument.element_ != Scalar::other)
      return formatted("a pointer to {}", scalar_name(argument.element_));
    const bool is_null = type.kind == compile::Type::Kind::unchecked && argument.bits_ == 0;
    return is_null ? "null" : phrase_for(compile::pointer_type(type));
  }
  if (argument.bits_ == 0) return "a struct at a null address";
  if (type.kind == compile::Type::Kind::number) return formatted("a {} value", phrase_for(type));
  return type.name.empty() ? phrase_for(type)
                           : formatted("{} of {} bytes", phrase_for(type), type.size);
}

void ArgumentRule::refuse(std::string_view kernel, const compile::Param& param,
                          std::size_t position, const Argument& argument) {
  refuse(formatted("{} of {}", param_label(param, position), shortened(kernel)), param, argument);
}

void ArgumentRule::refuse(std::string_view subject, const compile::Param& param,
                          const Argument& argument) {
  const bool show_size = param.kind == ParamKind::record && !param.type.ends_with(" bytes");
  std::string message =
      formatted("{} is '{}'{}, but got {}", subject, shortened(param.type),
                show_size ? formatted(" of {} bytes", param.size) : "", describe(argument));
  const bool was_compared = is_pointer(argument) ? param.kind == ParamKind::pointer
                                                 : !is_number(argument) && takes_struct(param);
  if (const auto why = was_compared ? difference(param, argument) : Difference();
      why && !why->empty()) {
    message += formatted(": {}; make the types agree, or skip the check with {}", *why,
                         is_pointer(argument) ? "void*" : "Argument::bytes");
  }
  throw ArgumentError(message);
}

std::string param_label(const compile::Param& param, std::size_t position) {
  return param.name.empty() ? formatted("parameter {}", position)
                            : formatted("parameter '{}'", param.name);
}

}  // namespace cukiln::detail
