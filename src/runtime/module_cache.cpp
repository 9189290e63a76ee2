#include "runtime/module_cache.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace cukiln::detail {

std::shared_ptr<ModuleState> ModuleCache::find(ProgramId program, const compile::Request& request) {
  const std::lock_guard lock(mutex_);
  const auto found = slots_.find({program, request.key});
  if (found == slots_.end()) return nullptr;
  found->second.last_use = ++clock_;
  return found->second.module;
}

std::shared_ptr<ModuleState> ModuleCache::add(ProgramId program, const compile::Request& request,
                                              const compile::Served& served) {
  auto module = std::make_shared<ModuleState>(services_, variables_of(program), request, served);
  const std::string log = module->log();
  bool is_news = false;
  {
    const std::lock_guard lock(mutex_);
    const auto [slot, is_new] =
        slots_.try_emplace({program, request.key}, Slot{module, nullptr, ++clock_});
    module = slot->second.module;
    if (is_new) maybe_idle_bytes_ += compile::bytes_held(module->artifact());
    trim();
    is_news = !log.empty() && logged_.find(digest_of(log)) == nullptr;
    if (is_news) logged_.put(digest_of(log), true);
  }
  if (is_news) services_->compiler.log().warn(formatted("{}:\n{}", request.label(), log));
  return module;
}

std::shared_ptr<ProgramVariables> ModuleCache::variables_of(ProgramId program) {
  const std::lock_guard lock(mutex_);
  auto& variables = variables_[program];
  if (!variables) variables = std::make_shared<ProgramVariables>(services_);
  return variables;
}

void ModuleCache::forget(ProgramId program) {
  std::vector<Slots::node_type> dropped;  // both are destroyed after the lock is released
  decltype(variables_)::node_type variables;
  const std::lock_guard lock(mutex_);
  variables = variables_.extract(program);
  for (auto slot = slots_.lower_bound({program, {}});
       slot != slots_.end() && slot->first.first == program;) {
    const Slot& ended = dropped.emplace_back(slots_.extract(slot++)).mapped();
    if (ended.was_in_use) --in_use_;
    for (auto& code : ended.module->shared_code()) {
      if (ended.was_in_use) maybe_idle_bytes_ += compile::bytes_held(code->artifact());
      Slot& kept = slots_[{kEnded, code->artifact().id}];
      kept.code = std::move(code);
      kept.last_use = std::max(kept.last_use, ended.last_use);
    }
  }
  if (dropped.empty()) return;
  index_.erase(program);
  trim();
}

// When a limit may have been passed, this keeps the most recently used idle slots, up to three
// quarters of each limit.
void ModuleCache::trim() {
  if (slots_.size() - in_use_ <= capacity_ && maybe_idle_bytes_ <= max_bytes_) return;
  // Emptying the index frees its references, and sends the next use of each kernel through `find`,
  // which is how uses are noticed without slowing the fast path.
  index_.clear();
  std::vector<Slots::iterator> idle;
  in_use_ = 0;
  maybe_idle_bytes_ = 0;
  for (auto slot = slots_.begin(); slot != slots_.end(); ++slot) {
    const bool is_newest = slot->second.last_use == clock_;  // its caller may drop it at once
    slot->second.was_in_use = !slot->second.is_idle() && !is_newest;
    if (slot->second.is_idle()) {
      idle.push_back(slot);
    } else if (is_newest) {
      maybe_idle_bytes_ = compile::bytes_held(slot->second.artifact());
    } else {
      ++in_use_;
    }
  }
  std::ranges::sort(idle, std::greater(), [](auto slot) { return slot->second.last_use; });

  std::set<Digest> counted;  // the modules of a batch share one artifact
  std::size_t kept = 0;
  for (; kept < std::min(idle.size(), capacity_ / 4 * 3); ++kept) {
    const compile::Artifact& artifact = idle[kept]->second.artifact();
    const std::uint64_t more =
        counted.insert(artifact.id).second ? compile::bytes_held(artifact) : 0;
    if (maybe_idle_bytes_ + more > max_bytes_ / 4 * 3) break;
    maybe_idle_bytes_ += more;
  }
  for (std::size_t at = kept; at < idle.size(); ++at) slots_.erase(idle[at]);
}

}  // namespace cukiln::detail
