#include "tuning/expression/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <cukiln/error.hpp>
#include <limits>
#include <optional>

#include "support/text.hpp"

namespace cukiln::tuning {
namespace {

// Wide enough that no operation on two signed 64-bit integers overflows it.
__extension__ using Wide = __int128;

constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
constexpr auto kMost = std::numeric_limits<std::int64_t>::max();

Number truth(bool value) { return std::int64_t{value ? 1 : 0}; }

Wide integer_operand(const Number& number, std::string_view operation) {
  const auto whole = as_whole(number);
  if (!whole || !std::holds_alternative<std::int64_t>(*whole)) {
    throw ArgumentError(
        formatted("'{}' needs signed 64-bit integers, and got {}", operation, spelled(number)));
  }
  return std::get<std::int64_t>(*whole);
}

template <class T>
std::optional<bool> compare(T a, std::string_view operation, T b) {
  if (operation == "<") return a < b;
  if (operation == ">") return a > b;
  if (operation == "<=") return a <= b;
  if (operation == ">=") return a >= b;
  if (operation == "==") return a == b;
  if (operation == "!=") return a != b;
  if (operation == "&&") return a != 0 && b != 0;
  if (operation == "||") return a != 0 || b != 0;
  return std::nullopt;
}

template <class T>
std::optional<T> combine(T a, std::string_view operation, T b) {
  if (b == 0 && (operation == "/" || operation == "%" || operation == "ceil_div")) {
    throw ArgumentError("division by zero");
  }
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*") return a * b;
  if (operation == "/") return a / b;
  if (operation == "min") return std::min(a, b);
  if (operation == "max") return std::max(a, b);
  return std::nullopt;
}

Wide combine_integers(Wide a, std::string_view operation, Wide b) {
  if (const auto result = combine(a, operation, b)) return *result;
  if (operation == "%") return a % b;
  if (operation == "ceil_div") return a / b + (a % b != 0 && (a < 0) == (b < 0) ? 1 : 0);
  if (operation == "&") return a & b;
  if (operation == "|") return a | b;
  if (operation == "^") return a ^ b;
  if (b < 0 || b > 63) throw ArgumentError("a shift must be by 0 to 63 bits");
  return operation == "<<" ? a << b : a >> b;
}

}  // namespace

Number calculate(const Number& left, std::string_view operation, const Number& right) {
  const auto overflow = [&](std::string_view type) {
    return ArgumentError(
        formatted("{} {} {} overflows {}", spelled(left), operation, spelled(right), type));
  };
  if (std::holds_alternative<double>(left) || std::holds_alternative<double>(right)) {
    const double a = as_real(left);
    const double b = as_real(right);
    if (const auto result = compare(a, operation, b)) return truth(*result);
    if (const auto result = combine(a, operation, b)) {
      if (std::isinf(*result) && std::isfinite(a) && std::isfinite(b)) throw overflow("a double");
      return *result;
    }
  }
  const Wide a = integer_operand(left, operation);
  const Wide b = integer_operand(right, operation);
  if (const auto result = compare(a, operation, b)) return truth(*result);
  const Wide result = combine_integers(a, operation, b);
  if (result < kLeast || result > kMost) throw overflow("a signed 64-bit integer");
  return static_cast<std::int64_t>(result);
}

Number calculate(char operation, const Number& operand) {
  if (operation == '+') return operand;
  if (operation == '!') return truth(as_real(operand) == 0);
  if (operation == '~') return static_cast<std::int64_t>(~integer_operand(operand, "~"));
  if (const auto* real = std::get_if<double>(&operand)) return -*real;
  if (operand == integer(std::uint64_t{1} << 63)) return kLeast;
  return calculate(std::int64_t{0}, "-", operand);
}

}  // namespace cukiln::tuning
