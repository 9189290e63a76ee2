#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace cukiln::compile {

/// The last few host types that a parameter accepted, so that a launch does not compare them again.
/// Each goes by a key that is not 0. Thread-safe. A copy starts empty.
class AcceptedTypes {
 public:
  AcceptedTypes() = default;
  AcceptedTypes(const AcceptedTypes& /*other*/) noexcept {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): forgetting is always right
  AcceptedTypes& operator=(const AcceptedTypes& /*other*/) noexcept {
    for (auto& key : keys_) key = 0;
    return *this;
  }
  ~AcceptedTypes() = default;

  bool has(std::uint64_t key) const {
    return key != 0 && std::ranges::any_of(keys_, [&](const auto& known) {
             return known.load(std::memory_order_relaxed) == key;
           });
  }

  void add(std::uint64_t key) const {
    for (auto& known : keys_) key = known.exchange(key, std::memory_order_relaxed);
  }

 private:
  mutable std::array<std::atomic<std::uint64_t>, 6> keys_{};
};

}  // namespace cukiln::compile
