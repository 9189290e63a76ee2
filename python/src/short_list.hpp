#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace cukiln::python {

/// Uninitialized room for a list with an item for each argument. A usual call allocates nothing.
template <class T>
class ShortList {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  explicit ShortList(std::size_t capacity)
      : large_(capacity > kUsual ? new Slot[capacity] : nullptr),
        items_(reinterpret_cast<T*>(large_ ? large_.get() : small_.data())) {}
  ShortList(const ShortList&) = delete;
  ShortList& operator=(const ShortList&) = delete;

  T& operator[](std::size_t at) { return items_[at]; }
  std::span<const T> first(std::size_t count) const { return {items_, count}; }

 private:
  static constexpr std::size_t kUsual = 32;
  struct alignas(T) Slot {
    std::array<std::byte, sizeof(T)> bytes;
  };

  std::array<Slot, kUsual> small_;
  std::unique_ptr<Slot[]> large_;
  T* items_;
};

}  // namespace cukiln::python
