#include "element.hpp"

#include <cukiln/error.hpp>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

Scalar known_scalar(std::string_view dtype) {
  const Scalar scalar = scalar_named(dtype);
  if (scalar == Scalar::other) throw ArgumentError(formatted("kernels have no dtype {}", dtype));
  return scalar;
}

}  // namespace

Scalar scalar_named(std::string_view dtype) {
  for (int at = 1; at <= static_cast<int>(kLastScalar); ++at) {
    if (scalar_name(static_cast<Scalar>(at)) == dtype) return static_cast<Scalar>(at);
  }
  return Scalar::other;
}

Element::Element(const std::string& dtype)
    : scalar_(known_scalar(dtype)),
      members_{{.scalar = scalar_}},
      layout_{scalar_size(scalar_), members_} {}

Element::Element(std::size_t size, const std::vector<Field>& fields) {
  for (const auto& [offset, dtype, count] : fields) {
    members_.push_back(dtype.empty()
                           ? Member{offset, Member::Kind::bytes, Scalar::other, count}
                           : Member{offset, Member::Kind::number, known_scalar(dtype), count});
  }
  layout_ = {size, members_};
}

Argument Element::pointer(const void* address) const {
  return scalar_ == Scalar::other ? Argument::pointer(address, layout_)
                                  : Argument::pointer(address, scalar_);
}

}  // namespace cukiln::python
