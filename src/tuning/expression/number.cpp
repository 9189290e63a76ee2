#include "tuning/expression/number.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace cukiln::tuning {
namespace {

std::optional<Number> whole_of(long double real) {
  if (real != std::trunc(real) || real < -0x1p63L || real >= 0x1p64L) return std::nullopt;
  return real < 0 ? Number(static_cast<std::int64_t>(real))
                  : integer(static_cast<std::uint64_t>(real));
}

}  // namespace

Number integer(std::uint64_t value) {
  if (std::in_range<std::int64_t>(value)) return static_cast<std::int64_t>(value);
  return value;
}

double as_real(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

std::optional<Number> as_whole(const Number& number) {
  const auto* real = std::get_if<double>(&number);
  return real != nullptr ? whole_of(*real) : number;
}

std::optional<Number> parse_real(std::string_view text) {
  const char* end = text.data() + text.size();
  double real = 0;
  const auto result = std::from_chars(text.data(), end, real);
  if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
  if (std::abs(real) < 0x1p53) return real;
  long double exact = 0;
  std::from_chars(text.data(), end, exact);
  return exact == real ? real : whole_of(exact).value_or(real);
}

std::string spelled(const Number& number) {
  auto text = std::visit([](auto value) { return formatted("{}", value); }, number);
  const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(number) && looks_whole ? text + ".0" : text;
}

}  // namespace cukiln::tuning
