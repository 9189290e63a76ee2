// The places in a type that may hold a pointer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "request/type.hpp"

namespace cukiln::reach {

constexpr std::uint64_t kWordBytes = sizeof(std::uint64_t);

struct Slot {
  std::uint64_t offset = 0;
  /// Null unless the type declares a pointer there.
  const compile::Type* target = nullptr;
  /// As in `.rows.out`.
  std::string member;
};

/// An unchecked type with no size.
const compile::Type& unknown_type();

/// Those of one element, in order of offset. An element of unknown size is one word.
std::vector<Slot> slots_of(const compile::Type& type);
std::uint64_t stride_of(const compile::Type& type);

}  // namespace cukiln::reach
