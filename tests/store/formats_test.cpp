#include <gtest/gtest.h>

#include <cukiln/error.hpp>
#include <random>

#include "common/expect.hpp"
#include "store/pack.hpp"
#include "store/redis_address.hpp"
#include "support/text.hpp"

namespace cukiln::store {
namespace {

TEST(PackFile, RoundTripsAndRefusesEveryFlippedBitAndCut) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    Pack pack;
    while (random() % 4 != 0)
      pack.entries[{random(), random()}] = std::string(random() % 50, static_cast<char>(random()));
    std::string bytes = seal_pack(pack);
    ASSERT_EQ(unseal_pack(bytes, "app.pack").entries, pack.entries);
    ASSERT_TRUE(test::throws<ArgumentError>(
        [&] { unseal_pack(bytes.substr(0, random() % bytes.size()), "app.pack"); }, {"app.pack"}));
    char& byte = bytes[random() % bytes.size()];
    byte = static_cast<char>(byte ^ (1 << random() % 8));
    ASSERT_TRUE(test::throws<ArgumentError>([&] { unseal_pack(bytes, "app.pack"); }, {"app.pack"}));
  }
}

TEST(RedisUrl, EachPartIsOptional) {
  const auto plain = RedisAddress::parse("redis://cache.local/").value();
  EXPECT_EQ(std::tie(plain.host, plain.port, plain.password, plain.database),
            std::make_tuple("cache.local", 6379, "", 0U));
  const auto full = RedisAddress::parse("redis://ann:p%40ss@[::1]:7000/3?expiry=60").value();
  EXPECT_EQ(
      std::tie(full.user, full.password, full.host, full.port, full.database, full.expiry_seconds),
      std::make_tuple("ann", "p@ss", "::1", 7000, 3U, 60U));
  EXPECT_EQ(RedisAddress::parse("redis://secret@host").value().password, "secret");
}

TEST(RedisUrl, AnyPasswordSurvivesTypedOrEscaped) {
  constexpr std::string_view kLetters = "ab1:@/?#=[] ";
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string password;
    std::string typed;
    for (auto length = random() % 10; length-- > 0;) {
      password += kLetters[random() % kLetters.size()];
      typed += random() % 2 == 0 ? formatted("%{:02X}", int{password.back()})
                                 : password.substr(password.size() - 1);
    }
    const auto address = RedisAddress::parse(formatted("redis://:{}@host:1/2", typed)).value();
    ASSERT_EQ(std::tie(address.password, address.host, address.port),
              std::make_tuple(password, "host", 1))
        << typed;
  }
}

TEST(RedisUrl, MistakesAreRefused) {
  for (const char* url :
       {"host", "rediss://host", "redis://", "redis://host:0", "redis://host:70000",
        "redis://host/db", "redis://host?ttl=1", "redis://host?expiry=soon", "redis://:password"}) {
    EXPECT_FALSE(RedisAddress::parse(url)) << url;
  }
}

}  // namespace
}  // namespace cukiln::store
