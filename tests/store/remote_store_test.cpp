#include "store/remote_store.hpp"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "support/child_process.hpp"

namespace cukiln::store {
namespace {

int free_loopback_port() {
  const FileDescriptor probe(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (::bind(probe.get(), any, size) != 0 || ::getsockname(probe.get(), any, &size) != 0) {
    throw_errno("cannot find a free port");
  }
  return ntohs(address.sin_port);
}

// A Redis server of the test's own, on the loopback interface.
class Remote : public testing::Test {
 protected:
  void SetUp() override {
#ifndef CUKILN_HAS_HIREDIS
    GTEST_SKIP() << "needs Redis and hiredis";
#endif
    std::signal(SIGPIPE, SIG_IGN);
    while (!admin) {
      if (server.channel().wait_for_hang_up(std::chrono::milliseconds(20))) {
        ASSERT_EQ(server.stop(), "exit status 127");
        GTEST_SKIP() << "needs Redis and hiredis";
      }
      try {
        admin = std::make_unique<RedisConnection>(address);
      } catch (const UnavailableError& error) {
        ASSERT_TRUE(contains(error.what(), "refused")) << error.what();
      }
    }
  }

  int seconds_left_of_lease() const {
    const auto left =
        admin->ask({"EVAL", "return tostring(redis.call('TTL', KEYS[1]))", "1", lease});
    return std::stoi(left.value_or("none"));
  }

  const Digest entry = digest_of("entry");
  const std::string lease = "cukiln:" + entry.hex() + ":lease";
  const RedisAddress address{"127.0.0.1", free_loopback_port(), "", ""};
  ChildProcess server{{"/usr/bin/env", "redis-server", "--bind", address.host, "--port",
                       std::to_string(address.port), "--save", ""}};
  std::unique_ptr<RedisConnection> admin;
  std::vector<std::string> warnings;
  Logger log{LogLevel::warning,
             [this](LogLevel, std::string_view text) { warnings.emplace_back(text); }};
  RemoteStore store{address, log};
};

TEST_F(Remote, ClosedConnectionIsReopened) {
  store.put(entry, "payload");
  admin->ask({"CLIENT", "KILL", "TYPE", "normal"});
  EXPECT_EQ(store.get(entry).payload, "payload");
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Remote, DeadServerIsAMissAndGivesEveryoneTheTurn) {
  store.put(entry, "payload");
  server.stop();
  EXPECT_EQ(store.get(entry).status, Status::absent);
  EXPECT_TRUE(store.turns()->try_take(entry));
  EXPECT_EQ(warnings.size(), 1U);
}

TEST_F(Remote, LeaseIsShortAndIsRenewedUntilItIsGivenBack) {
  auto first = store.turns();
  ASSERT_TRUE(first->try_take(entry));
  EXPECT_FALSE(store.turns()->try_take(entry));
  admin->ask({"PERSIST", lease});
  for (int tries = 0; tries < 3000 && seconds_left_of_lease() == -1; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_GE(seconds_left_of_lease(), 0);
  EXPECT_LE(seconds_left_of_lease(), 3);
  first.reset();
  EXPECT_TRUE(store.turns()->try_take(entry));
}

}  // namespace
}  // namespace cukiln::store
