// What is known of the insides of the classes of `std` that device code doesn't have.
#pragma once

#include <cstdint>
#include <string_view>

namespace cukiln::source {

enum class HostFamily : std::uint8_t {
  other,  ///< Nothing is known of it.
  string,
  sequence,
  map_or_set,
  smart_pointer,
  function,
  exception,
  stream,
  shared_from_this,
  any,  ///< Such as `variant`, which a value of almost any class may convert to.
};

HostFamily family_of(std::string_view std_name);

/// False only if no class of the family has a public member of this name, in any dialect.
bool may_have_member(HostFamily family, std::string_view name);

}  // namespace cukiln::source
