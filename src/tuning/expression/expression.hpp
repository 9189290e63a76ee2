// Expressions over a job's parameters: C's operators and precedence on 64-bit integers and doubles,
// with `ceil_div`, `min`, `max`, `true`, `false`, `inf` and `nan`.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "tuning/expression/number.hpp"

namespace cukiln::tuning {

/// The deepest that JSON, an expression or a chain of parameters may nest.
constexpr int kMaxDepth = 64;

/// A number, or text such as a type's name.
using ParamValue = std::variant<Number, std::string>;
using Params = std::map<std::string, ParamValue, std::less<>>;

/// Throws `ArgumentError`, also where C would overflow or divide by zero.
Number evaluate(std::string_view expression, const Params& params);

/// What `${expression}` stands for: the text of a parameter, or else a number.
std::string value_of(std::string_view expression, const Params& params);

/// Replaces each `${expression}` by its value, and `$${` by `${`. Throws `ArgumentError`.
std::string interpolate(std::string_view text, const Params& params);

}  // namespace cukiln::tuning
