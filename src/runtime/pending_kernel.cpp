#include "runtime/pending_kernel.hpp"

#include <cukiln/error.hpp>
#include <utility>

#include "runtime/access.hpp"
#include "runtime/typed_names.hpp"

namespace cukiln {
namespace detail {

PendingKernel::PendingKernel(std::shared_ptr<ProgramState> program, KernelNames names)
    : program_(std::move(program)), names_(std::move(names)) {
  const compile::Request request = program_->request_for({names_.plain});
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

std::shared_ptr<ModuleState> PendingKernel::finished_module() {
  if (const auto pending = current_request()) {
    auto module = program_->finish(pending);
    const std::lock_guard lock(mutex_);
    if (!module_) module_ = std::move(module);
  }
  return module_;
}

std::shared_ptr<PendingKernel> PendingKernel::typed_kernel() {
  if (names_.typed.empty()) return nullptr;
  std::unique_lock lock(mutex_);
  if (typed_) return typed_;
  lock.unlock();
  // A plain name that failed may be one whose `int` the template rejected, or that a pack lacks.
  try {
    if (!needs_typed_name(*finished_module(), names_)) return nullptr;
  } catch (const Error& error) {
    if (dynamic_cast<const CompileError*>(&error) == nullptr &&
        dynamic_cast<const UnavailableError*>(&error) == nullptr) {
      return nullptr;  // `get` meets this error again, and throws it
    }
  }
  const auto made = std::make_shared<PendingKernel>(program_, KernelNames{names_.typed, {}});
  lock.lock();
  if (!typed_) typed_ = made;
  auto typed = typed_;
  lock.unlock();
  if (typed != made) made->cancel();  // another thread was first
  return typed;
}

bool PendingKernel::is_ready() {
  if (const auto pending = current_request(); pending && !pending->done) return false;
  const auto typed = typed_kernel();
  return !typed || typed->is_ready();
}

std::shared_ptr<KernelState> PendingKernel::get() {
  if (const auto pending = current_request()) {
    program_->compiler().wait_for(pending, is_cancelled_);
    if (is_cancelled_) throw compile::cancellation_of(pending->request);
  }
  const auto typed = typed_kernel();
  if (!typed) return finished_module()->kernel(names_.plain);
  try {
    return typed->get();
  } catch (const CompileError&) {
    finished_module();  // if both names failed, the first error is the one to show
    throw;
  }
}

void PendingKernel::cancel() {
  std::unique_lock lock(mutex_);
  const auto pending = pending_;
  const bool is_over = module_ || pending->done;
  if (is_over ? is_cancelled_.load() : is_cancelled_.exchange(true)) return;
  lock.unlock();
  if (!is_over) {
    program_->compiler().withdraw(pending);
  } else if (const auto typed = typed_kernel()) {
    typed->cancel();
  }
}

}  // namespace detail

std::optional<Kernel> KernelFuture::try_get() const {
  return state_->is_ready() ? std::optional(get()) : std::nullopt;
}

Kernel KernelFuture::get() const { return detail::Access::make<Kernel>(state_->get()); }

void KernelFuture::cancel() const { state_->cancel(); }

}  // namespace cukiln
