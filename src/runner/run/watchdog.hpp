#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <string>
#include <thread>

namespace cukiln::runner {

struct TimeLimit {
  std::chrono::duration<double> time = std::chrono::seconds(60);
  /// Called with a message, on another thread, while the kernel still runs. It must end the
  /// process: nothing else stops a kernel, and freeing memory or a module would wait for it.
  std::function<void(const std::string&)> on_expiry{};
};

/// Enforces a limit on the scope that it lives in.
class Watchdog {
 public:
  /// `subject` opens the message.
  Watchdog(const TimeLimit& limit, const std::string& subject);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

 private:
  std::promise<void> finished_;
  std::thread thread_;
};

}  // namespace cukiln::runner
