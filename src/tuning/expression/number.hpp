#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace cukiln::tuning {

/// An integer is unsigned only if it is too large to be signed.
using Number = std::variant<std::int64_t, std::uint64_t, double>;

Number integer(std::uint64_t value);
double as_real(const Number& number);
/// An integer as it is, and `1e6` or `256.0` as the integer that it stands for.
std::optional<Number> as_whole(const Number& number);
/// Nothing unless all of `text` is a floating-point literal in range. One that a 64-bit integer
/// holds and a double does not, as `9007199254740993.0`, comes back as that integer.
std::optional<Number> parse_real(std::string_view text);
/// The shortest text that reads back as the same value and kind: `2`, `2.0`, `nan`.
std::string spelled(const Number& number);

}  // namespace cukiln::tuning
