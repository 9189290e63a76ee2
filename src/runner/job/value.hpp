// The numbers of a job, and how they become the elements of an array.
#pragma once

#include <cstdint>
#include <cukiln/argument.hpp>
#include <string>
#include <string_view>

#include "tuning/expression/number.hpp"

namespace cukiln::runner {

using tuning::as_real;
using tuning::as_whole;
using tuning::integer;
using tuning::Number;
using tuning::spelled;

/// By NumPy's name or C's. Throws `ArgumentError`.
Scalar parse_dtype(std::string_view name);

/// An element's bits, in the low bytes. Throws `ArgumentError` if `dtype` can't hold the number.
std::uint64_t encode_element(const Number& number, Scalar dtype);
Number decode_element(std::uint64_t bits, Scalar dtype);
void append_element(std::string& bytes, const Number& number, Scalar dtype);

}  // namespace cukiln::runner
