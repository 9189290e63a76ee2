// The host's types, in the form in which they are compared with the device's.
#pragma once

#include <atomic>
#include <cstdint>
#include <cukiln/host_type.hpp>
#include <cukiln/layout.hpp>

#include "request/type.hpp"

namespace cukiln::detail {

/// Null until `described` has been called for it.
inline const compile::Type* known_description(HostType& type) {
  return static_cast<const compile::Type*>(
      std::atomic_ref(type.description).load(std::memory_order_acquire));
}

/// It is made once and never freed, so its address stands for the type, even after a `dlclose`.
const compile::Type& described(HostType& type);

/// Throws `ArgumentError` for members that overlap, or lie outside the struct.
compile::Type described(const Layout& layout);

/// The same for layouts of the same contents, and no address. It allocates nothing.
std::uint64_t key_of(const Layout& layout);

}  // namespace cukiln::detail
