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

/// What an array holds at one index. Only a complex one has an imaginary part.
struct Element {
  Number real;
  Number imaginary{};
};

/// By NumPy's name or C's. Throws `ArgumentError`.
Scalar parse_dtype(std::string_view name);

/// A number's bits, in the low bytes; for a complex dtype, those of one part.
/// Throws `ArgumentError` if `dtype` can't hold the number.
std::uint64_t encode_number(const Number& number, Scalar dtype);
Number decode_number(std::uint64_t bits, Scalar dtype);

void append_element(std::string& bytes, const Element& element, Scalar dtype);
/// `bytes` has the size of the dtype.
Element element_from(std::string_view bytes, Scalar dtype);

}  // namespace cukiln::runner
