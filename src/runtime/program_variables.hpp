#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runtime/services.hpp"
#include "runtime/shared_variable.hpp"

namespace cukiln::detail {

/// A program's variables in one context.
struct ContextVariables {
  /// Held from a variable's `check` until the work is queued, so that both happen in one order.
  std::mutex mutex;
  /// By name and size.
  std::map<std::pair<std::string, std::size_t>, SharedVariable> variables;
};

/// What the modules of one program share. It keeps the images with copies loaded. Thread-safe.
class ProgramVariables {
 public:
  explicit ProgramVariables(std::shared_ptr<Services> services) : services_(std::move(services)) {}

  ContextVariables& in(driver::ContextId context) {
    const std::lock_guard lock(mutex_);
    return contexts_[context];
  }

 private:
  std::shared_ptr<Services> services_;  // first, since the images need it to the last
  ForkSafeMutex mutex_;
  std::map<driver::ContextId, ContextVariables> contexts_;
};

}  // namespace cukiln::detail
