#pragma once

#include <string_view>

#include "tuning/expression/number.hpp"

namespace cukiln::tuning {

/// One of C's binary operators, or `ceil_div`, `min` or `max`. An operator that needs integers
/// also takes whole doubles. Throws `ArgumentError` for overflow and division by zero.
Number calculate(const Number& left, std::string_view operation, const Number& right);

/// One of `+`, `-`, `!` and `~`.
Number calculate(char operation, const Number& operand);

}  // namespace cukiln::tuning
