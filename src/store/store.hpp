#pragma once

#include <memory>
#include <string_view>

#include "store/envelope.hpp"
#include "support/digest.hpp"

namespace cukiln::store {

/// The right to make some entries, so that of many processes only one does. All the turns taken are
/// given back when this is destroyed, or soon after its process dies.
class Turns {
 public:
  virtual ~Turns() = default;

  /// False while another has the turn. In a store that can't be used, everyone has it.
  virtual bool try_take(const Digest& key) = 0;
};

/// Checked bytes by digest, which many processes may share. It is thread-safe, and its faults never
/// reach the caller: the first is a warning, and each is a miss.
class Store {
 public:
  virtual ~Store() = default;

  virtual Lookup get(const Digest& key) const = 0;
  virtual void put(const Digest& key, std::string_view payload) const = 0;
  /// With none taken yet. Null if nobody can be kept waiting.
  virtual std::unique_ptr<Turns> turns() const = 0;
};

}  // namespace cukiln::store
