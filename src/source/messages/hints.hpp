// Notes that say what to do about an error. They only explain: none changes what is compiled.
#pragma once

#include <string>
#include <vector>

#include "source/device_code.hpp"
#include "source/messages/diagnostics.hpp"
#include "source/read/source_files.hpp"

namespace cukiln::source {

/// For the common mistakes in `asm` statements, and for what NVRTC lacks.
std::string hints_at_limits(const DeviceCode& device, const SourceFiles& files,
                            const std::vector<Diagnostic>& log);

/// For errors that come from device code using something of the host's. `unresolved` has the plain
/// names, as in `ns::f`, of the functions that are called and have no code.
std::string hints_at_host_code(const DeviceCode& device, const SourceFiles& files,
                               const std::vector<Diagnostic>& log,
                               const std::vector<std::string>& unresolved);

}  // namespace cukiln::source
