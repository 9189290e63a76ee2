// The numbers of a job, and how they become the elements of an array.
#pragma once

#include <cstdint>
#include <cukiln/argument.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace cukiln::runner {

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

/// By NumPy's name or C's. Throws `ArgumentError`.
Scalar parse_dtype(std::string_view name);

/// An element's bits, in the low bytes. Throws `ArgumentError` if `dtype` can't hold the number.
std::uint64_t encode_element(const Number& number, Scalar dtype);
Number decode_element(std::uint64_t bits, Scalar dtype);
void append_element(std::string& bytes, const Number& number, Scalar dtype);

}  // namespace cukiln::runner
