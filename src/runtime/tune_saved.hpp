#pragma once

#include <cukiln/buffer.hpp>
#include <functional>
#include <map>
#include <span>
#include <string>

#include "driver/allocation.hpp"

namespace cukiln::detail {

/// Copies of device memory on the host, to restore it from. Copies follow the work on the stream.
class SavedRanges {
 public:
  struct Saved {
    driver::AddressRange range;
    std::string initial;
    /// What the default configuration leaves. Empty if it is `initial`.
    std::string expected{};
    bool is_changed = false;
    /// Of `initial`, once that has to be restored.
    Buffer<char> device_copy{};
  };

  explicit SavedRanges(Stream stream) : stream_(stream) {}

  /// Ranges that overlap become one, so that each byte has one initial and one expected value.
  void add(driver::AddressRange range);

  /// Calls `visit` with each range and a copy of what it holds now.
  void inspect(const std::function<void(Saved&, std::span<char> now)>& visit);
  /// Queues copies that undo the changes that `inspect` last saw.
  void queue_restore();
  /// Gives every range its initial contents, and waits. It allocates nothing.
  void put_back();

 private:
  std::span<char> contents_now(Saved& saved);

  Stream stream_;
  /// By the address where each ends.
  std::map<std::uint64_t, Saved> ranges_;
  /// As long as the longest range.
  std::string downloaded_;
};

}  // namespace cukiln::detail
