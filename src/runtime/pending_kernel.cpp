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

// The compiler may log, so it is never called under the lock.
std::shared_ptr<compile::PendingRequest> PendingKernel::current_request() {
  std::unique_lock lock(mutex_);
  if (module_) return nullptr;
  auto pending = pending_;
  lock.unlock();
  if (is_cancelled_) throw compile::cancellation_of(pending->request);
  pending = program_->compiler().in_this_process(std::move(pending));
  lock.lock();
  return pending_ = pending;
}

bool PendingKernel::is_ready() {
  const auto pending = current_request();
  return !pending || pending->done;
}

std::shared_ptr<KernelState> PendingKernel::get() {
  if (const auto pending = current_request()) {
    program_->compiler().wait_for(pending, is_cancelled_);
    if (is_cancelled_) throw compile::cancellation_of(pending->request);
    auto module = program_->finish(pending);
    const std::lock_guard lock(mutex_);
    if (!module_) module_ = std::move(module);
  }
  return module_->kernel(name_);
}

void PendingKernel::cancel() {
  std::unique_lock lock(mutex_);
  if (module_ || pending_->done || is_cancelled_.exchange(true)) return;
  const auto pending = pending_;
  lock.unlock();
  program_->compiler().withdraw(pending);
}

}  // namespace detail

std::optional<Kernel> KernelFuture::try_get() const {
  return state_->is_ready() ? std::optional(get()) : std::nullopt;
}

Kernel KernelFuture::get() const { return detail::Access::make<Kernel>(state_->get()); }

void KernelFuture::cancel() const { state_->cancel(); }

}  // namespace cukiln
