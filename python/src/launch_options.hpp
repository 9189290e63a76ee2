#pragma once

#include <cukiln/kernel.hpp>
#include <optional>

#include "operands.hpp"

namespace cukiln::python {

/// The keyword arguments of a launch.
class LaunchOptions {
 public:
  /// As a vectorcall has them: `names` is a tuple, or null. Throws `ArgumentError`.
  LaunchOptions(PyObject* const* values, PyObject* names);

  const std::optional<Stream>& stream() const { return stream_; }
  const std::optional<Dim3>& problem() const { return problem_; }
  /// Adds what the kernel and its arguments decide. Their GPU must be current. It needs no GIL.
  const LaunchConfig& config_for(const Kernel& kernel, const Operands& operands);

 private:
  void set(PyObject* name, nb::handle value);

  LaunchConfig config_;
  bool has_grid_ = false;
  bool has_block_ = false;
  std::optional<Dim3> problem_;
  std::optional<Stream> stream_;
};

/// From an integer, or one to three of them. Throws `ArgumentError`.
Dim3 shape_from(nb::handle value, const char* name);
/// From a handle, or any framework's stream. Nothing for `None`.
std::optional<Stream> stream_from(nb::handle value);

}  // namespace cukiln::python
