#pragma once

#include <functional>
#include <optional>

namespace cukiln::compile {

/// The major version of CUDA that the driver supports, as in 12. Nothing if there is no driver, or
/// if its library is not loaded yet and `may_load` is false.
using DriverVersion = std::function<std::optional<int>(bool may_load)>;

/// Asks this machine's driver. That never initializes CUDA, so it needs no GPU and a child that is
/// forked later can still use one.
DriverVersion installed_driver_version();

}  // namespace cukiln::compile
