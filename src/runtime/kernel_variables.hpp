#pragma once

#include <mutex>
#include <vector>

#include "runtime/shared_variable.hpp"

namespace cukiln::detail {

/// One module's copy of a variable, in one context.
struct BoundVariable {
  /// It guards the other two, and is the same for all of a program's variables in the context.
  std::mutex* mutex = nullptr;
  SharedVariable* variable = nullptr;
  VariableCopy* copy = nullptr;
  VariableRole role = VariableRole::reads;
};

/// The variables that one kernel can touch, in one context. Thread-safe.
class KernelVariables {
 public:
  void add(const BoundVariable& variable) { variables_.push_back(variable); }
  bool empty() const { return variables_.empty(); }

  /// Brings them up to date for a launch, or throws `ArgumentError` and changes nothing.
  /// The result is a lock to hold until the launch is queued.
  std::unique_lock<std::mutex> prepare(VariableAccess::Time time, CUstream stream) const;

  /// Whether a value may have to be copied between a launch of `earlier` and one of this kernel.
  bool takes_values_from(const KernelVariables& earlier) const;

 private:
  std::vector<BoundVariable> variables_;
};

}  // namespace cukiln::detail
