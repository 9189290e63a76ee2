// `Launcher`, the base of the Python class `Kernel`: what happens when a kernel is called.
#pragma once

#include <cukiln/launch.hpp>
#include <memory>
#include <optional>

#include "operands.hpp"

namespace cukiln::python {

/// A call of a kernel that was checked, and not made.
struct BoundLaunch {
  /// It keeps the arrays alive.
  nb::object arguments;
  std::unique_ptr<Operands> operands;
  Launch launch;
  std::optional<Dim3> problem;
};

/// Adds `Launcher`, `BoundLaunch` and `bind`.
void add_launching(nb::module_& module);

}  // namespace cukiln::python
