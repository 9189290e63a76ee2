// Finding the pointers that a launch is given.
#pragma once

#include <cstdint>
#include <cukiln/launch.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "request/type.hpp"

namespace cukiln::detail {

struct GivenPointer {
  /// As in `out` or `grid.cells`.
  std::string name;
  std::uint64_t address = 0;
  compile::Type element{};
  /// It is declared as a pointer. Otherwise it is only a word that may be an address.
  bool is_declared = true;
  bool is_const = false;
};

/// Those in the arguments, and in the variables that the kernel reads. Throws `ArgumentError` if
/// the kernel may write a variable, since the modules' copies of that can't be put back.
std::vector<GivenPointer> pointers_given_to(const Launch& launch);

/// The declared pointers in `bytes`, which are the elements that `array` points at.
std::vector<GivenPointer> pointers_inside(const GivenPointer& array, std::string_view bytes);

}  // namespace cukiln::detail
