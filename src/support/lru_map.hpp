#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <utility>

namespace cukiln {

/// A map that forgets its least recently used entries while it has more than `capacity` of them, or
/// they hold more than `max_bytes`. Not thread-safe.
template <class Key, class Value>
class LruMap {
 public:
  explicit LruMap(std::size_t capacity, std::uint64_t max_bytes = UINT64_MAX)
      : capacity_(capacity), max_bytes_(max_bytes) {}

  /// Counts as a use. Null if there is no such entry.
  Value* find(const Key& key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    order_.splice(order_.begin(), order_, found->second);
    return &found->second->value;
  }

  void put(const Key& key, Value value, std::uint64_t bytes = 0) {
    erase(key);
    if (bytes > max_bytes_) return;
    index_.emplace(key, order_.insert(order_.begin(), Item{key, std::move(value), bytes}));
    bytes_ += bytes;
    while (order_.size() > capacity_ || bytes_ > max_bytes_) erase(order_.back().key);
  }

  void erase(const Key& key) {
    if (auto node = index_.extract(key)) {
      bytes_ -= node.mapped()->bytes;
      order_.erase(node.mapped());
    }
  }

 private:
  struct Item {
    Key key;
    Value value;
    std::uint64_t bytes;
  };

  std::size_t capacity_;
  std::uint64_t max_bytes_;
  std::uint64_t bytes_ = 0;
  std::list<Item> order_;
  std::map<Key, typename std::list<Item>::iterator> index_;
};

}  // namespace cukiln
