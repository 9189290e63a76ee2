#include "store/redis_client.hpp"

#include <utility>

namespace cukiln::store {
namespace {

constexpr std::chrono::seconds kPauseAfterFault(60);

}  // namespace

RedisClient::RedisClient(RedisAddress address, const Logger& log)
    : address_(std::move(address)), log_(log) {}

RedisAnswer RedisClient::ask(const Command& command) {
  std::unique_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < paused_until_) return {RedisAnswer::Kind::unreachable};
  RedisAnswer answer = ask_or_reconnect(command);
  if (answer.kind == RedisAnswer::Kind::value || answer.kind == RedisAnswer::Kind::nil)
    return answer;

  // A server that refuses only writes still has hits to give.
  const bool can_read = answer.kind == RedisAnswer::Kind::refused && command.front() != "GET";
  if (!can_read) {
    connection_.reset();
    paused_until_ = std::chrono::steady_clock::now() + kPauseAfterFault;
  }
  lock.unlock();
  const std::string cache = formatted("the remote cache at {}:{}", address_.host, address_.port);
  log_.write(warned_.exchange(true) ? LogLevel::debug : LogLevel::warning,
             can_read ? formatted("not writing to {}: {}", cache, answer.text)
                      : formatted("not using {} for {} s: {}", cache, kPauseAfterFault.count(),
                                  answer.text));
  return answer;
}

// Servers, proxies and firewalls drop idle connections, so only the failure of a new connection
// shows that the server is down.
RedisAnswer RedisClient::ask_or_reconnect(const Command& command) {
  if (connection_) {
    RedisAnswer answer = ask_once(command);
    if (answer.kind != RedisAnswer::Kind::unreachable) return answer;
  }
  try {
    connection_.emplace(address_);
  } catch (const UnavailableError& error) {
    return {RedisAnswer::Kind::unreachable, error.what()};
  }
  return ask_once(command);
}

RedisAnswer RedisClient::ask_once(const Command& command) try {
  auto text = connection_.value().ask(command);
  if (!text) return {RedisAnswer::Kind::nil};
  return {RedisAnswer::Kind::value, std::move(*text)};
} catch (const RedisRefusal& error) {
  return {RedisAnswer::Kind::refused, error.what()};
} catch (const UnavailableError& error) {
  return {RedisAnswer::Kind::unreachable, error.what()};
}

}  // namespace cukiln::store
