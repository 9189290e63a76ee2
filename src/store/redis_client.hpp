#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/redis_connection.hpp"
#include "support/logger.hpp"

namespace cukiln::store {

struct RedisAnswer {
  enum class Kind {
    value,
    nil,
    refused,  ///< The server answered with an error, as a replica or a full one does to a write.
    unreachable,  ///< There is no connection, so the server is left alone for a while.
  };

  Kind kind = Kind::unreachable;
  /// The value, or what went wrong.
  std::string text{};
};

/// Commands to a server that may come and go. It connects when it has to, and its first fault is a
/// warning. It is thread-safe, but only for threads that block SIGPIPE.
class RedisClient {
 public:
  using Command = std::vector<std::string_view>;

  RedisClient(RedisAddress address, const Logger& log);

  RedisAnswer ask(const Command& command);

 private:
  RedisAnswer ask_or_reconnect(const Command& command);
  RedisAnswer ask_once(const Command& command);

  const RedisAddress address_;
  const Logger& log_;
  std::atomic<bool> warned_ = false;
  std::mutex mutex_;
  std::optional<RedisConnection> connection_;
  std::chrono::steady_clock::time_point paused_until_;
};

}  // namespace cukiln::store
