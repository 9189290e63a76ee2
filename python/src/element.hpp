#pragma once

#include <cstddef>
#include <cukiln/argument.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cukiln::python {

/// By NumPy's name. `Scalar::other` if there is none of that name.
Scalar scalar_named(std::string_view dtype);

/// A NumPy dtype, as the argument check needs it: a number, or a struct.
class Element {
 public:
  /// The offset, the dtype's name and the length. With no name, it is so many unchecked bytes.
  using Field = std::tuple<std::size_t, std::string, std::size_t>;

  /// Both throw `ArgumentError` for a dtype that kernels don't have.
  explicit Element(const std::string& dtype);
  Element(std::size_t size, const std::vector<Field>& fields);
  Element(const Element&) = delete;
  Element& operator=(const Element&) = delete;

  /// `Scalar::other` for a struct.
  Scalar scalar() const { return scalar_; }
  const Layout& layout() const { return layout_; }
  Argument pointer(const void* address) const;

 private:
  Scalar scalar_ = Scalar::other;
  std::vector<Member> members_;
  Layout layout_;
};

}  // namespace cukiln::python
