#include "runtime/variable_rule.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <cukiln/module.hpp>
#include <vector>

#include "request/names.hpp"
#include "runtime/argument_rule.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

using compile::Type;
using detail::ArgumentRule;

std::string label_of(const compile::Variable& variable) {
  return formatted("variable '{}'", detail::shortened(variable.name));
}

// A parameter that takes what one number or pointer of a variable does.
compile::Param param_like(const Type& element, std::string type) {
  compile::Param param{{}, std::move(type), element.size, compile::Param::Kind::number};
  param.scalar = element.scalar;
  if (element.leeway == Type::Leeway::sign) {
    param.kind = element.size == 8 ? compile::Param::Kind::word : compile::Param::Kind::integer;
  } else if (element.kind == Type::Kind::pointer) {
    param.kind = compile::Param::Kind::pointer;
    param.layout = element;
  }
  return param;
}

Argument number_of(Scalar scalar, std::uint64_t bits) {
  if (is_floating(scalar)) return decode_real(bits, scalar);
  const std::size_t unused = 64 - 8 * scalar_size(scalar);
  if (is_signed_integer(scalar)) return static_cast<std::int64_t>(bits << unused) >> unused;
  return bits;
}

std::uint64_t bits_at(const void* numbers, std::size_t index, std::size_t size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, static_cast<const std::byte*>(numbers) + index * size, size);
  return bits;
}

// A variable, and the host's array that it is copied to or from.
class Transfer {
 public:
  Transfer(const compile::Variable& variable, Type host, std::size_t host_bytes)
      : variable_(variable),
        device_(declared_type_of(variable)),
        host_(std::move(host)),
        bytes_(host_bytes) {}

  /// Whether both sides are as many numbers, of types that differ.
  bool needs_conversion() const {
    if (is_bytes() && bytes_ == variable_.size && bytes_ > 1) return false;
    return host_.kind == Type::Kind::number && device_.kind == Type::Kind::number &&
           bytes_ == count() * host_.size && detail::difference_of_elements(host_, device_);
  }

  void check_for_copy() const {
    if (bytes_ != variable_.size) refuse_size();
    if (is_bytes()) return;
    const auto why = detail::difference_of_elements(host_, device_);
    if (!why) return;
    throw ArgumentError(formatted(
        "{} is '{}', but the host has {}{}{}; make the types agree, or skip the check with bytes",
        label_of(variable_), detail::shortened(variable_.type), detail::phrase_for(host_),
        why->empty() ? "" : ": ", *why));
  }

  std::vector<std::byte> for_device(const void* host) const {
    const compile::Param param = param_like(device_, std::string(scalar_name(device_.scalar)));
    std::vector<std::byte> bytes(variable_.size);
    for (std::size_t at = 0; at < count(); ++at) {
      const Argument number = number_of(host_.scalar, bits_at(host, at, host_.size));
      std::uint64_t slot = 0;
      if (ArgumentRule::bind(param, number, slot) == nullptr)
        ArgumentRule::refuse(label_at(at), param, number);
      std::memcpy(&bytes[at * device_.size], &slot, device_.size);
    }
    return bytes;
  }

  std::vector<std::byte> for_host(const void* device) const {
    Scalar from = device_.scalar;
    if (device_.leeway == Type::Leeway::sign && is_signed_integer(host_.scalar) &&
        !is_signed_integer(from)) {
      constexpr int kToSigned = static_cast<int>(Scalar::uint8) - static_cast<int>(Scalar::int8);
      from = static_cast<Scalar>(static_cast<int>(from) - kToSigned);
    }
    std::vector<std::byte> bytes(bytes_);
    const std::string label = label_of(variable_);
    for (std::size_t at = 0; at < count(); ++at) {
      detail::convert_number(label, from, bits_at(device, at, device_.size), host_.scalar,
                             &bytes[at * host_.size]);
    }
    return bytes;
  }

 private:
  bool is_bytes() const { return host_.scalar == Scalar::int8 || host_.scalar == Scalar::uint8; }
  std::size_t count() const { return variable_.size / std::max<std::uint64_t>(device_.size, 1); }

  std::string label_at(std::size_t index) const {
    return count() == 1 ? label_of(variable_)
                        : formatted("element {} of {}", index, label_of(variable_));
  }

  [[noreturn]] void refuse_size() const {
    if (host_.kind == Type::Kind::number && device_.kind == Type::Kind::number) {
      throw ArgumentError(formatted("{} holds {} of {}, but the host has {} of {}",
                                    label_of(variable_), count(), scalar_name(device_.scalar),
                                    bytes_ / host_.size, scalar_name(host_.scalar)));
    }
    throw ArgumentError(formatted("{} has {} bytes, but the host data has {}", label_of(variable_),
                                  variable_.size, bytes_));
  }

  const compile::Variable& variable_;
  Type device_;
  Type host_;
  std::size_t bytes_;
};

Type element_type(const Argument& first) {
  if (!ArgumentRule::is_pointer(first) || ArgumentRule::address_in(first) == nullptr)
    throw ArgumentError("a variable's data must be given by a pointer to its first element");
  return ArgumentRule::type_in(first);
}

}  // namespace

const compile::Variable& detail::variable_named(const ModuleState& module, std::string_view name) {
  if (!contains(name, "<")) return module.variable(name);
  const std::string wanted = compile::canonical_name(name);
  const std::string_view its_template = compile::without_template_arguments(wanted);
  const compile::Variable* alike = nullptr;
  int alike_count = 0;
  for (const compile::Variable& variable : module.artifact().variables) {
    if (variable.name == wanted || std::ranges::count(variable.requested_as, wanted) > 0)
      return variable;
    if (compile::without_template_arguments(variable.name) == its_template &&
        compile::plain_type_name(variable.name) == compile::plain_type_name(wanted)) {
      alike = &variable;
      ++alike_count;
    }
  }
  if (alike_count == 1) return *alike;
  try {
    return module.variable(name);
  } catch (const ArgumentError& error) {
    throw ArgumentError(
        formatted("{}; to instantiate it, name it in Program::module", error.what()));
  }
}

void detail::convert_number(std::string_view subject, Scalar from, std::uint64_t bits, Scalar to,
                            void* result) {
  if (to == Scalar::other || to > kLastScalar || is_complex(to))
    throw ArgumentError(formatted("{} can be read only as a real number", subject));
  const compile::Param param = param_like(compile::number_type(to), {});
  std::uint64_t slot = 0;
  const Argument number = number_of(from, bits);
  if (ArgumentRule::bind(param, number, slot) == nullptr) {
    throw ArgumentError(formatted("{} has {}, which can't be read as {}", subject,
                                  ArgumentRule::describe(number), scalar_name(to)));
  }
  std::memcpy(result, &slot, param.size);
}

void Module::check_variable(std::string_view name, Scalar element, std::size_t count) const {
  Transfer(detail::variable_named(*state_, name), compile::number_type(element),
           count * scalar_size(element))
      .check_for_copy();
}

void Module::check_variable(std::string_view name, const Layout& layout) const {
  Transfer(detail::variable_named(*state_, name), detail::described(layout), layout.size)
      .check_for_copy();
}

void Module::write_array(std::string_view name, const Argument& first, std::size_t bytes,
                         Stream stream) const {
  const compile::Variable& variable = detail::variable_named(*state_, name);
  const Transfer transfer(variable, bytes == 0 ? Type() : element_type(first), bytes);
  const auto* host = static_cast<const std::byte*>(ArgumentRule::address_in(first));
  if (transfer.needs_conversion())
    return state_->write(variable.name, transfer.for_device(host), stream);
  transfer.check_for_copy();
  state_->write(variable.name, {host, bytes}, stream);
}

void Module::read_array(std::string_view name, const Argument& first, std::size_t bytes,
                        Stream stream) const {
  const compile::Variable& variable = detail::variable_named(*state_, name);
  const Transfer transfer(variable, bytes == 0 ? Type() : element_type(first), bytes);
  auto* host = static_cast<std::byte*>(ArgumentRule::address_in(first));
  if (!transfer.needs_conversion()) {
    transfer.check_for_copy();
    return state_->read(variable.name, {host, bytes}, stream);
  }
  std::vector<std::byte> device(variable.size);
  state_->read(variable.name, device, stream);
  std::ranges::copy(transfer.for_host(device.data()), host);
}

void Module::write(std::string_view name, const Argument& value, Stream stream) const {
  const compile::Variable& variable = detail::variable_named(*state_, name);
  if (!ArgumentRule::is_number(value) && !ArgumentRule::is_pointer(value)) {
    Type host = ArgumentRule::type_in(value);
    const std::span bytes(static_cast<const std::byte*>(ArgumentRule::address_in(value)),
                          host.size);
    if (bytes.data() == nullptr) throw ArgumentError("the data is a struct at a null address");
    Transfer(variable, std::move(host), bytes.size()).check_for_copy();
    return state_->write(variable.name, bytes, stream);
  }

  const Type device = declared_type_of(variable);
  const bool is_one = device.kind == Type::Kind::number || device.kind == Type::Kind::pointer;
  if (!is_one || device.size != variable.size) {
    throw ArgumentError(formatted("{} has {} bytes, and does not take {}", label_of(variable),
                                  variable.size, ArgumentRule::describe(value)));
  }
  const compile::Param param = param_like(device, variable.type);
  std::uint64_t slot = 0;
  if (ArgumentRule::bind(param, value, slot) == nullptr)
    ArgumentRule::refuse(label_of(variable), param, value);
  state_->write(variable.name, std::as_bytes(std::span(&slot, 1)).first(variable.size), stream);
}

}  // namespace cukiln
