// The keys of a Redis server.
//
//   cukiln:<32 digits>         an envelope
//   cukiln:<32 digits>:lease   who is making that entry
#pragma once

#include <cstdint>

#include "store/redis_client.hpp"
#include "store/store.hpp"

namespace cukiln::store {

/// A store in Redis or Valkey. Only threads that block SIGPIPE may use it.
class RemoteStore : public Store {
 public:
  RemoteStore(const RedisAddress& address, const Logger& log)
      : client_(address, log), expiry_seconds_(address.expiry_seconds) {}

  Lookup get(const Digest& key) const override;
  void put(const Digest& key, std::string_view payload) const override;
  std::unique_ptr<Turns> turns() const override;

 private:
  mutable RedisClient client_;
  std::uint64_t expiry_seconds_;
};

}  // namespace cukiln::store
