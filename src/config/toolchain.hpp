#pragma once

#include <string>

#include "config/driver_version.hpp"
#include "config/settings.hpp"
#include "request/toolchain.hpp"

namespace cukiln::compile {

/// Looks in toolkit, conda and pip layouts, and loads none of their libraries. It passes over an
/// NVRTC whose code the driver can't run, if there is an older one whose code it can.
Toolchain find_toolchain(const Settings& settings,
                         const DriverVersion& driver = installed_driver_version());

/// What to tell someone for whom `find_toolchain` found no NVRTC.
std::string missing_nvrtc_advice(const Settings& settings);

}  // namespace cukiln::compile
