#pragma once

#include <cstdint>

#include "ptx/instrument/instrument.hpp"
#include "runner/device/check_layout.hpp"

namespace cukiln::runner {

constexpr std::uint64_t kMostCheckedThreads = std::uint64_t{1} << 36;

/// A granule is as wide as the module's narrowest write, up to 4 bytes.
int granule_shift_for(const ptx::Instrumented& code);

/// Shares out a cell's 64 bits. The thread gets what it needs, and then the writer unless that
/// would starve the rest. The value and the clocks that the launch can advance share what is left.
device::StampLayout stamp_layout_for(const ptx::Instrumented& code, std::uint64_t threads,
                                     bool is_cooperative);

}  // namespace cukiln::runner
