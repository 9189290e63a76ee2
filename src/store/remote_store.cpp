#include "store/remote_store.hpp"

#include <condition_variable>
#include <random>
#include <utility>

#include "support/threads.hpp"

namespace cukiln::store {
namespace {

std::string name_of(const Digest& key) { return "cukiln:" + key.hex(); }

// A lease is short, and is renewed while its holder lives. So one that is interrupted or killed
// keeps the others waiting only briefly, however long a compile may take.
class Leases : public Turns {
 public:
  explicit Leases(RedisClient& client) : client_(client) {}

  ~Leases() override {
    {
      const std::lock_guard lock(mutex_);
      is_ending_ = true;
    }
    ending_.notify_all();
    if (renewer_.joinable()) renewer_.join();
    for (const auto& name : names_) {
      // One that has expired may be another's by now.
      if (client_.ask({"GET", name}).text == holder_) client_.ask({"DEL", name});
    }
  }

  bool try_take(const Digest& key) override {
    const std::string name = name_of(key) + ":lease";
    const auto kind = client_.ask({"SET", name, holder_, "NX", "EX", kTermSeconds}).kind;
    if (kind != RedisAnswer::Kind::value) return kind != RedisAnswer::Kind::nil;
    const std::lock_guard lock(mutex_);
    names_.push_back(name);
    if (!renewer_.joinable()) renewer_ = background_thread([this] { keep_renewing(); });
    return true;
  }

 private:
  static constexpr std::string_view kTermSeconds = "3";
  static constexpr std::chrono::seconds kRenewalPeriod{1};

  void keep_renewing() {
    std::unique_lock lock(mutex_);
    while (!ending_.wait_for(lock, kRenewalPeriod, [&] { return is_ending_; })) {
      for (const auto& name : names_) client_.ask({"EXPIRE", name, kTermSeconds});
    }
  }

  RedisClient& client_;
  const std::string holder_ = std::to_string(std::random_device()());
  std::mutex mutex_;
  std::condition_variable ending_;
  bool is_ending_ = false;
  std::vector<std::string> names_;
  std::thread renewer_;
};

}  // namespace

Lookup RemoteStore::get(const Digest& key) const {
  RedisAnswer entry = client_.ask({"GET", name_of(key)});
  if (entry.kind != RedisAnswer::Kind::value) return {Status::absent};
  if (expiry_seconds_ != 0) client_.ask({"EXPIRE", name_of(key), std::to_string(expiry_seconds_)});
  return unseal(key, std::move(entry.text));
}

void RemoteStore::put(const Digest& key, std::string_view payload) const {
  if (expiry_seconds_ == 0) {
    client_.ask({"SET", name_of(key), seal(key, payload)});
  } else {
    client_.ask({"SET", name_of(key), seal(key, payload), "EX", std::to_string(expiry_seconds_)});
  }
}

std::unique_ptr<Turns> RemoteStore::turns() const { return std::make_unique<Leases>(client_); }

}  // namespace cukiln::store
