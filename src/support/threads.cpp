#include "support/threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <memory>
#include <system_error>
#include <utility>

namespace cukiln {
namespace {

// Every held ForkSafeMutex is a reader, and a fork is the writer. Readers have priority, which
// lets one thread hold several mutexes.
pthread_rwlock_t first_gate = PTHREAD_RWLOCK_INITIALIZER;
pthread_rwlock_t* fork_gate = &first_gate;

// A child can't unlock the gate, whose writer is a thread of its parent.
void replace_fork_gate() { fork_gate = new pthread_rwlock_t PTHREAD_RWLOCK_INITIALIZER; }

}  // namespace

void ForkSafeMutex::lock() {
  [[maybe_unused]] static const int registered =
      ::pthread_atfork([] { ::pthread_rwlock_wrlock(fork_gate); },
                       [] { ::pthread_rwlock_unlock(fork_gate); }, replace_fork_gate);
  ::pthread_rwlock_rdlock(fork_gate);
  mutex_.lock();
}

void ForkSafeMutex::unlock() {
  mutex_.unlock();
  ::pthread_rwlock_unlock(fork_gate);
}

void PerProcessMutex::lock() {
  const pid_t process = ::getpid();
  while (holder_.exchange(process) == process) holder_.wait(process);
}

void PerProcessMutex::unlock() {
  holder_ = 0;
  holder_.notify_all();
}

std::thread background_thread(std::function<void()> body) {
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const auto restore = [](sigset_t* mask) { ::pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<sigset_t, decltype(restore)> restorer(&before, restore);
  return std::thread(std::move(body));
}

void run_on_large_stack(const std::function<void()>& body) {
  // In NVRTC, 180 nested templates overflow 512 KiB. Untouched pages cost nothing.
  constexpr std::size_t kStackBytes = std::size_t{256} << 20;
  std::packaged_task<void()> task(body);
  const auto start = [](void* argument) -> void* {
    (*static_cast<std::packaged_task<void()>*>(argument))();
    return nullptr;
  };
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread{};
  const int error = ::pthread_create(&thread, &attributes, start, &task);
  ::pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  ::pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace cukiln
