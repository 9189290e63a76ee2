#include "runtime/pending_kernel.hpp"

#include <utility>

#include "runtime/access.hpp"

namespace cukiln {
namespace detail {

PendingKernel::PendingKernel(std::shared_ptr<ProgramState> program, std::string name)
    : program_(std::move(program)), name_(std::move(name)) {
  const compile::Request request = program_->request_for({name_});
  module_ = program_->find(request);
  if (!module_)
    pending_ = program_->compiler().start({request}, compile::Priority::background).front();
}

// Both calls may log, so they work without the lock.
bool PendingKernel::is_ready() {
  std::unique_lock lock(mutex_);
  if (module_) return true;
  auto pending = pending_;
  lock.unlock();
  pending = program_->compiler().in_this_process(std::move(pending));
  lock.lock();
  pending_ = pending;
  return pending->done;
}

std::shared_ptr<KernelState> PendingKernel::get() {
  std::unique_lock lock(mutex_);
  if (!module_) {
    const auto pending = pending_;
    lock.unlock();
    auto module = program_->finish(pending);
    lock.lock();
    module_ = std::move(module);
  }
  return module_->kernel(name_);
}

}  // namespace detail

std::optional<Kernel> KernelFuture::try_get() const {
  return state_->is_ready() ? std::optional(get()) : std::nullopt;
}

Kernel KernelFuture::get() const { return detail::Access::make<Kernel>(state_->get()); }

}  // namespace cukiln
