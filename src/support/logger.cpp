#define FMT_HEADER_ONLY
#define SPDLOG_FMT_EXTERNAL 1
#include "support/logger.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <array>

namespace cukiln {

struct Logger::Console {
  Console() {
    logger.set_pattern("cukiln: %^%l%$: %v");
    logger.set_level(spdlog::level::debug);
  }

  spdlog::logger logger{"cukiln", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>()};
};

Logger::Logger(LogLevel level, LogCallback callback)
    : level_(level), callback_(std::move(callback)) {}

Logger::~Logger() = default;

void Logger::write(LogLevel level, std::string_view message) const noexcept try {
  if (level < level_) return;
  const std::lock_guard lock(mutex_);
  if (callback_) return callback_(level, message);
  constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                               spdlog::level::err};
  if (!console_) console_ = std::make_unique<Console>();
  console_->logger.log(kLevels.at(static_cast<std::size_t>(level)),
                       spdlog::string_view_t(message.data(), message.size()));
} catch (...) {
  // A host's failing callback must not end a compile that other threads wait for.
}

}  // namespace cukiln
