#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>

namespace cukiln {

/// A mutex that `fork` waits for, so that a child never inherits it locked. Hold it briefly, and
/// never across a log message or a host's callback: those may wait for the thread that forks.
class ForkSafeMutex {
 public:
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
};

/// A mutex that `fork` does not wait for, and that is free in the child whoever held it. It suits
/// code that may block, and that leaves nothing of ours half changed.
class PerProcessMutex {
 public:
  void lock();
  void unlock();

 private:
  std::atomic<pid_t> holder_ = 0;
};

/// Starts a thread with every signal blocked, so that the host's handlers stay on its own threads.
std::thread background_thread(std::function<void()> body);

/// Runs `body` to its end on a stack that suits a compiler, and passes on what it throws.
void run_on_large_stack(const std::function<void()>& body);

}  // namespace cukiln
