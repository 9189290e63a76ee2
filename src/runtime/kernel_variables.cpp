#include "runtime/kernel_variables.hpp"

#include <algorithm>

namespace cukiln::detail {

std::unique_lock<std::mutex> KernelVariables::prepare(VariableAccess::Time time,
                                                      CUstream stream) const {
  if (empty()) return {};
  std::unique_lock lock(*variables_.front().mutex);
  for (const auto& it : variables_) it.variable->check(*it.copy, {it.role, time, stream});
  for (const auto& it : variables_) it.variable->prepare(*it.copy, {it.role, time, stream});
  return lock;
}

bool KernelVariables::takes_values_from(const KernelVariables& earlier) const {
  return std::ranges::any_of(variables_, [&](const BoundVariable& ours) {
    return std::ranges::any_of(earlier.variables_, [&](const BoundVariable& theirs) {
      return ours.variable == theirs.variable && ours.copy != theirs.copy &&
             sees_writes(ours.role, theirs.role);
    });
  });
}

}  // namespace cukiln::detail
