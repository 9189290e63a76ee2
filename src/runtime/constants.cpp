#include "runtime/constants.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "request/variant.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

// An element of a pack is called `args[0]`, and has no name in the source.
bool can_be_constant(const compile::Param& param) {
  using Kind = compile::Param::Kind;
  return (param.kind == Kind::number || param.kind == Kind::integer) && param.size <= 8 &&
         !param.name.empty() && !param.name.ends_with(']');
}

[[noreturn]] void refuse_constant(std::string_view kernel, std::span<const compile::Param> params,
                                  std::string_view why) {
  std::vector<std::string> possible;
  for (const compile::Param& param : params) {
    if (can_be_constant(param)) possible.push_back(param.name);
  }
  possible.emplace_back(compile::kBlockName);
  throw ArgumentError(formatted("cannot specialize {}: {}; it can be specialized on {}", kernel,
                                why, joined(possible)));
}

}  // namespace

Constants::Constants(std::string_view kernel, std::span<const compile::Param> params,
                     const std::vector<std::string>& names)
    : params_(params) {
  for (const std::string& name : names) {
    const auto param = std::ranges::find(params, name, &compile::Param::name);
    if (param == params.end() && name == compile::kBlockName) {
      has_block_ = true;
    } else if (param == params.end() || name.empty()) {
      refuse_constant(kernel, params, formatted("it has no parameter '{}'", name));
    } else if (name.ends_with(']')) {
      refuse_constant(kernel, params, formatted("'{}' is part of a parameter pack", name));
    } else if (!can_be_constant(*param)) {
      refuse_constant(kernel, params,
                      formatted("parameter '{}' is '{}', and only an integer, a bool, an enum or a "
                                "floating-point value can be a constant",
                                name, param->type));
    }
  }
  for (std::size_t at = 0; at < params.size(); ++at) {
    if (std::ranges::count(names, params[at].name) > 0) bound_.push_back({at, params[at].size});
  }
}

std::vector<std::string> Constants::names() const {
  std::vector<std::string> names;
  names.reserve(bound_.size() + 1);
  for (const Bound& bound : bound_) names.push_back(params_[bound.position].name);
  if (has_block_) names.emplace_back(compile::kBlockName);
  return names;
}

Constants::Key Constants::key_of(const Dim3& block, void** values) const {
  Key key;
  key.reserve(bound_.size() + 1);
  for (const Bound& bound : bound_) key.push_back(bound.bits_in(values));
  if (has_block_) key.push_back(word_of(block));
  return key;
}

Constants::Key Constants::key_in(std::string_view name) const {
  auto variant = compile::Variant::parse(name);
  std::vector<void*> values(params_.size());
  for (const Bound& bound : bound_) {
    for (auto& value : variant.values) {
      if (value.param == params_[bound.position].name) values[bound.position] = &value.bits;
    }
  }
  const auto [x, y, z] = variant.block.value_or(std::array<std::uint64_t, 3>{});
  return key_of({x, y, z}, values.data());
}

std::string Constants::name_for(std::string kernel, const Key& key) const {
  using Notation = compile::Variant::Notation;
  compile::Variant variant{std::move(kernel)};
  for (std::size_t at = 0; at < bound_.size(); ++at) {
    const compile::Param& param = params_[bound_[at].position];
    compile::Variant::Value value{param.name, key[at]};
    if (is_floating(param.scalar)) {
      value.notation = Notation::hexadecimal;
    } else if (is_signed_integer(param.scalar)) {
      const std::uint64_t sign = std::uint64_t{1} << (8 * param.size - 1);
      value.bits = (value.bits ^ sign) - sign;
      value.notation = Notation::signed_decimal;
    }
    variant.values.push_back(std::move(value));
  }
  if (has_block_) {
    const std::uint64_t word = key.back();
    variant.block = std::array<std::uint64_t, 3>{word & 0xFFFF, word >> 16 & 0xFFFF, word >> 32};
  }
  return variant.name();
}

}  // namespace cukiln::detail
