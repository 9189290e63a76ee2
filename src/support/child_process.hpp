#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace cukiln {

/// Whole messages over a socket. A peer that has gone raises no SIGPIPE.
class Channel {
 public:
  explicit Channel(FileDescriptor socket) : socket_(std::move(socket)) {}

  /// False once the peer has gone.
  bool send(std::string_view message) const;
  /// Nothing once the peer has gone, or if it announces more than `limit` bytes.
  std::optional<std::string> receive(std::size_t limit = std::string::npos) const;
  /// Whether a message, or the peer's end, came within `timeout`.
  bool wait(std::chrono::milliseconds timeout) const;
  bool wait_for_hang_up(std::chrono::milliseconds timeout) const;

 private:
  FileDescriptor socket_;
};

/// A program that we started and talk to. It has a process group of its own, so a Ctrl-C that the
/// host chooses to survive does not reach it.
class ChildProcess {
 public:
  /// Throws `std::system_error`. The child keeps our standard error, and no other descriptor.
  explicit ChildProcess(const std::vector<std::string>& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { stop(); }

  const Channel& channel() const { return channel_; }
  std::uint64_t resident_bytes() const;

  /// Kills the child if it still runs, and says how it ended, as in `Segmentation fault`.
  std::string stop();

 private:
  pid_t pid_ = 0;
  Channel channel_;
};

/// The child's end. From this call on, the process exits as soon as its parent has gone,
/// after a call of `before_exit` on another thread.
const Channel& channel_to_parent(void (*before_exit)() = nullptr);

}  // namespace cukiln
