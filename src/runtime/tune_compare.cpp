#include "runtime/tune_compare.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "tuning/compare.hpp"
#include "tuning/real_of.hpp"

namespace cukiln::detail {
namespace {

/// One floating-point member in each element of an array.
struct RealColumn {
  std::size_t offset;
  std::size_t stride;
  Scalar scalar;

  std::size_t place_of(long long n) const { return offset + static_cast<std::size_t>(n) * stride; }

  tuning::device::Value value_in(std::string_view bytes, long long n) const {
    if (float value = 0; scalar == Scalar::float32) {  // the usual case, and much quicker
      std::memcpy(&value, bytes.data() + place_of(n), sizeof value);
      return {value};
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data() + place_of(n), scalar_size(scalar));
    return {decode_real(bits, scalar)};
  }
};

void add_real_columns(const compile::Type& type, std::size_t offset, std::size_t stride,
                      std::vector<RealColumn>& columns) {
  if (type.kind == compile::Type::Kind::number && is_floating(type.scalar))
    columns.push_back({offset, stride, type.scalar});
  if (!type.has_members()) return;
  for (const compile::Type& part : type.parts) {
    for (std::size_t n = 0; n < part.count; ++n) {
      add_real_columns(part, offset + part.offset + n * part.size, stride, columns);
    }
  }
}

// Each number that matches is given the expected bits. It stops at the first that does not.
std::optional<std::size_t> level_matching_numbers(std::string& got, std::string_view expected,
                                                  const RealColumn& column) {
  const auto count = static_cast<long long>(got.size() / column.stride);
  const auto wanted = [&](long long n) { return column.value_in(expected, n); };
  const tuning::device::Real real = tuning::real_of(column.scalar);
  tuning::device::Survey survey;
  for (long long n = 0; n < count; ++n) {
    add_to_survey(survey, real, column.value_in(got, n), wanted(n));
  }
  const tuning::device::Rule rule = default_rule(real, survey);
  for (long long n = 0; n < count; ++n) {
    const std::size_t at = column.place_of(n);
    if (!matches(rule, column.value_in(got, n), wanted, count, n)) return at;
    std::memcpy(got.data() + at, expected.data() + at, scalar_size(column.scalar));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> find_mismatch(std::string_view got, std::string_view expected,
                                         const compile::Type& element) {
  if (got == expected) return std::nullopt;
  std::vector<RealColumn> columns;
  if (element.size > 0) add_real_columns(element, 0, element.size, columns);
  std::string levelled(got);
  for (const RealColumn& column : columns) {
    if (const auto at = level_matching_numbers(levelled, expected, column)) return at;
  }
  const auto differing = std::ranges::mismatch(levelled, expected).in1;
  if (differing == levelled.end()) return std::nullopt;
  return static_cast<std::size_t>(differing - levelled.begin());
}

}  // namespace cukiln::detail
