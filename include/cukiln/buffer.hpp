#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <span>
#include <type_traits>
#include <vector>

namespace cukiln {

/// Waits for a stream's work. A kernel's fault surfaces here as a `DriverError`.
CUKILN_API void synchronize(Stream stream = nullptr);

namespace detail {

class CUKILN_API Allocation {
 public:
  Allocation() = default;
  Allocation(std::size_t count, std::size_t element_size);
  Allocation(Allocation&& other) noexcept;
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  void* data() const noexcept { return data_; }
  std::size_t size() const noexcept { return size_; }
  void* element(std::size_t offset, std::size_t element_size) const;
  void upload(std::span<const std::byte> host, Stream stream);
  void download(std::span<std::byte> host, Stream stream) const;

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::uint64_t id_ = 0;
};

}  // namespace detail

/// Owns device memory in the context that was current when it was made.
/// Copies follow the work queued on their stream, cover the whole buffer, and return when done.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "device memory holds trivially copyable types");

 public:
  Buffer() = default;
  /// The elements start uninitialized.
  explicit Buffer(std::size_t count) : memory_(count, sizeof(T)) {}
  explicit Buffer(std::span<const T> host) : Buffer(host.size()) { upload(host); }

  /// A device address.
  T* data() const noexcept { return static_cast<T*>(memory_.data()); }
  /// The address of an element, or of the end. Throws `ArgumentError` past that.
  T* data(std::size_t offset) const { return static_cast<T*>(memory_.element(offset, sizeof(T))); }
  std::size_t size() const noexcept { return memory_.size() / sizeof(T); }

  void upload(std::span<const T> host, Stream stream = nullptr) {
    memory_.upload(std::as_bytes(host), stream);
  }

  void download(std::span<T> host, Stream stream = nullptr) const {
    memory_.download(std::as_writable_bytes(host), stream);
  }

  std::vector<T> download(Stream stream = nullptr) const {
    if constexpr (std::is_same_v<T, bool>) {  // std::vector<bool> packs its elements into bits
      std::vector<unsigned char> bytes(size());
      memory_.download(std::as_writable_bytes(std::span(bytes)), stream);
      return {bytes.begin(), bytes.end()};
    } else {
      std::vector<T> host(size());
      download(host, stream);
      return host;
    }
  }

 private:
  detail::Allocation memory_;
};

}  // namespace cukiln
