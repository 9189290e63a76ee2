#pragma once

#include <cukiln/log.hpp>
#include <memory>
#include <string_view>
#include <utility>

#include "support/text.hpp"
#include "support/threads.hpp"

namespace cukiln {

/// Writes to a callback or, with none, to standard error. It is thread-safe, never throws, and
/// leaves spdlog's registry alone.
class Logger {
 public:
  explicit Logger(LogLevel level = LogLevel::warning, LogCallback callback = {});
  ~Logger();

  template <class... Args>
  void debug(fmt::format_string<Args...> pattern, Args&&... args) const {
    if (level_ <= LogLevel::debug) {
      write(LogLevel::debug, formatted(pattern, std::forward<Args>(args)...));
    }
  }

  void write(LogLevel level, std::string_view message) const noexcept;
  void warn(std::string_view message) const { write(LogLevel::warning, message); }

 private:
  struct Console;

  LogLevel level_;
  LogCallback callback_;
  mutable PerProcessMutex mutex_;
  mutable std::unique_ptr<Console> console_;  // made at the first message
};

}  // namespace cukiln
