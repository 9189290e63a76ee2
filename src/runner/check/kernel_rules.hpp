// Which kernels get hooks, and how many registers those may take while each launch still fits.
#pragma once

#include <optional>
#include <vector>

#include "ptx/instrument/instrument.hpp"
#include "ptx/outline.hpp"
#include "runner/run/plan.hpp"

namespace cukiln::runner {

/// A rule for each of `entries`, which are those of the plan's own PTX. A kernel that `launches`
/// does not name gets no hooks, and so has no say in the shadow's size or in what is not checked.
ptx::KernelRules rules_for(const Plan& plan, const std::vector<ptx::Entry>& entries);

/// A function that is assembled apart from its callers, as when its address is taken, must keep to
/// the limit of every kernel. Nothing if no kernel has one.
std::optional<int> function_register_limit(const std::vector<ptx::Entry>& entries,
                                           const ptx::KernelRules& rules);

}  // namespace cukiln::runner
