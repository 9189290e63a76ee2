#pragma once

#include <cukiln/cukiln.h>

#include <array>
#include <cstddef>
#include <cukiln/argument.hpp>
#include <memory_resource>

namespace cukiln::capi {

/// Throws `ArgumentError`, which starts with `what`, for a number that is no `cukiln_scalar`.
Scalar scalar_from(cukiln_scalar scalar, const char* what);

/// Turns C's arguments into `Argument`s, whose layouts it holds. The arguments of any usual launch
/// fit inside it, so it allocates nothing.
class ArgumentReader {
 public:
  ArgumentReader() : memory_(stack_.data(), stack_.size()) {}

  Argument read(const cukiln_arg& arg);
  std::pmr::memory_resource& memory() { return memory_; }

 private:
  const Layout& read(const cukiln_layout* layout, int hops);

  alignas(Argument) std::array<std::byte, 8192> stack_;
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace cukiln::capi
