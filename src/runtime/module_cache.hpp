#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "runtime/kernel_index.hpp"
#include "runtime/module_state.hpp"
#include "support/lru_map.hpp"

namespace cukiln::detail {

/// The modules of all of a `Jit`'s programs. It is bounded in number and in bytes, but keeps any
/// module that has a handle or holds state. Thread-safe, and no call waits for a compile.
class ModuleCache {
 public:
  ModuleCache(std::shared_ptr<Services> services, std::size_t capacity, std::uint64_t max_bytes)
      : services_(std::move(services)),
        capacity_(capacity),
        max_bytes_(max_bytes),
        index_(4 * std::min<std::size_t>(capacity, 1 << 24) + 64) {}

  /// It loses the kernels of every module that is dropped.
  KernelIndex& index() { return index_; }

  std::shared_ptr<ModuleState> find(ProgramId program, const compile::Request& request);
  /// Returns the module that is there already, if another thread came first.
  std::shared_ptr<ModuleState> add(ProgramId program, const compile::Request& request,
                                   const compile::Served& served);

  /// Drops an ended program's modules, and with them its sources. Their code is left to age, since
  /// it is loaded already and can serve a later program.
  void forget(ProgramId program);

 private:
  /// A module, by its program and its request's key. Or only code, by `kEnded` and its artifact's
  /// id.
  struct Slot {
    const compile::Artifact& artifact() const {
      return module ? module->artifact() : code->artifact();
    }
    bool is_idle() const { return !module || (module.use_count() == 1 && !module->holds_state()); }

    std::shared_ptr<ModuleState> module;
    std::shared_ptr<Image> code;
    std::uint64_t last_use = 0;
    bool was_in_use = false;  // at the last `trim`
  };
  using Slots = std::map<std::pair<ProgramId, Digest>, Slot>;
  static constexpr ProgramId kEnded = 0;

  std::shared_ptr<ProgramVariables> variables_of(ProgramId program);
  void trim();

  std::shared_ptr<Services> services_;
  std::size_t capacity_;
  std::uint64_t max_bytes_;
  KernelIndex index_;
  ForkSafeMutex mutex_;
  Slots slots_;
  std::map<ProgramId, std::shared_ptr<ProgramVariables>> variables_;
  std::uint64_t clock_ = 0;
  std::size_t in_use_ = 0;              // slots, as of the last `trim`
  std::uint64_t maybe_idle_bytes_ = 0;  // of the idle slots then, and of all that came since
  LruMap<Digest, bool> logged_{256};    // artifacts whose warnings have been shown
};

}  // namespace cukiln::detail
