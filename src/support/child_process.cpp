#include "support/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

#include "support/text.hpp"
#include "support/threads.hpp"

namespace cukiln {
namespace {

using namespace std::chrono_literals;

constexpr int kChildSocket = 3;

bool send_all(int socket, const void* data, std::size_t size) {
  for (const char* next = static_cast<const char*>(data); size > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::send(socket, next, size, MSG_NOSIGNAL));
    if (count < 0) return false;
    next += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

bool receive_all(int socket, void* data, std::size_t size) {
  for (char* next = static_cast<char*>(data); size > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::recv(socket, next, size, 0));
    if (count <= 0) return false;
    next += count;
    size -= static_cast<std::size_t>(count);
  }
  return true;
}

bool wait_for(int socket, short events, std::chrono::milliseconds timeout) {
  pollfd request{socket, events, 0};
  return ::poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

// In a host that has closed a standard stream, what is printed to it must not reach the socket.
FileDescriptor past_standard_streams(FileDescriptor socket) {
  if (socket.get() > STDERR_FILENO) return socket;
  FileDescriptor moved(::fcntl(socket.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  if (!moved) throw_errno("cannot open a socket");
  return moved;
}

// Starts the program, and returns our end of its socket.
FileDescriptor spawn(const std::vector<std::string>& command, pid_t& pid) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot start " + command.front());
  }
  FileDescriptor ours(ends[0]);
  const FileDescriptor theirs = past_standard_streams(FileDescriptor(ends[1]));
  ours = past_standard_streams(std::move(ours));

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawn_file_actions_adddup2(&files, theirs.get(), kChildSocket);
  ::posix_spawn_file_actions_addclosefrom_np(&files, kChildSocket + 1);
  ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

  // A background process group that writes to a terminal may be stopped by SIGTTOU.
  sigset_t blocked;
  ::sigemptyset(&blocked);
  ::sigaddset(&blocked, SIGTTOU);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &blocked);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const auto& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);
  const int error = ::posix_spawn(&pid, argv[0], &files, &attributes, argv.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
  }
  return ours;
}

}  // namespace

bool Channel::send(std::string_view message) const {
  const std::uint64_t size = message.size();
  return send_all(socket_.get(), &size, sizeof size) &&
         send_all(socket_.get(), message.data(), size);
}

std::optional<std::string> Channel::receive(std::size_t limit) const {
  std::uint64_t size = 0;
  if (!receive_all(socket_.get(), &size, sizeof size) || size > limit) return std::nullopt;
  std::string message(size, '\0');
  if (!receive_all(socket_.get(), message.data(), size)) return std::nullopt;
  return message;
}

bool Channel::wait(std::chrono::milliseconds timeout) const {
  return wait_for(socket_.get(), POLLIN, timeout);
}

bool Channel::wait_for_hang_up(std::chrono::milliseconds timeout) const {
  return wait_for(socket_.get(), POLLRDHUP, timeout);
}

ChildProcess::ChildProcess(const std::vector<std::string>& command)
    : channel_(spawn(command, pid_)) {}

std::uint64_t ChildProcess::resident_bytes() const {
  const std::string statm = read_file(formatted("/proc/{}/statm", pid_)).value_or("");
  const auto pages = split(statm, ' ');
  if (pages.size() < 2) return 0;
  return parse_unsigned(pages[1]).value_or(0) * static_cast<std::uint64_t>(::getpagesize());
}

std::string ChildProcess::stop() {
  const pid_t pid = std::exchange(pid_, 0);
  if (pid == 0) return {};
  // A host that reaps children may have freed the number of a dead one for another process.
  if (!channel_.wait_for_hang_up(0ms)) ::kill(pid, SIGKILL);
  int status = 0;
  if (TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0)) != pid) return "cause unknown";
  if (WIFEXITED(status)) return formatted("exit status {}", WEXITSTATUS(status));
  return ::strsignal(WTERMSIG(status));
}

const Channel& channel_to_parent(void (*before_exit)()) {
  static const auto* const channel = [&] {
    const auto* made = new Channel(FileDescriptor(kChildSocket));  // outlives the thread below
    // PR_SET_PDEATHSIG follows the thread that started us, not its process. And a fork of the
    // parent may hold the socket open, so the parent's number is watched too.
    background_thread([made, before_exit, parent = ::getppid()] {
      while (!made->wait_for_hang_up(200ms) && ::getppid() == parent) {
      }
      if (before_exit != nullptr) before_exit();
      ::_exit(0);
    }).detach();
    return made;
  }();
  return *channel;
}

}  // namespace cukiln
