// Parameters whose texts may use each other, and the values that those texts come to.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "tuning/assignments.hpp"
#include "tuning/expression/expression.hpp"

namespace cukiln::tuning {

struct WrittenParam {
  /// What a whole number becomes. An `integer` makes the parameters that it uses integers too.
  enum class Type : std::uint8_t { as_spelled, integer, real };

  std::string text;
  Type type = Type::as_spelled;
  /// Opens a message about it.
  std::string where{};
};

using WrittenParams = std::map<std::string, WrittenParam, std::less<>>;

/// With the texts that `settings` give. A setting for no parameter is ignored.
WrittenParams with_settings(WrittenParams params, const Assignments& settings);

/// Text that evaluates becomes a number, and the rest stays text. Throws `ArgumentError`.
Params resolve_params(WrittenParams params);

/// `name`, and the parameters that use it, directly or not.
std::set<std::string> users_of(const WrittenParams& params, const std::string& name);

}  // namespace cukiln::tuning
