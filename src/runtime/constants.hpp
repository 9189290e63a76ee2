#pragma once

#include <cstdint>
#include <cstring>
#include <cukiln/launch_config.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/artifact.hpp"

namespace cukiln::detail {

/// Which parts of a kernel's launches are constants: some arguments, and perhaps the block's shape.
class Constants {
 public:
  /// Their values in one launch, a word for each.
  using Key = std::vector<std::uint64_t>;

  /// `params` must outlive it. Throws `ArgumentError` for a name that no number among them has.
  Constants(std::string_view kernel, std::span<const compile::Param> params,
            const std::vector<std::string>& names);

  std::vector<std::string> names() const;
  bool has_block() const { return has_block_; }

  Key key_of(const Dim3& block, void** values) const;
  /// Of a variant's name that has these constants.
  Key key_in(std::string_view name) const;
  /// The variant of `kernel` with these values.
  std::string name_for(std::string kernel, const Key& key) const;

  std::uint64_t hash_of(const Dim3& block, void** values) const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    std::uint64_t hash = has_block_ ? word_of(block) * kOdd : 0;
    for (const Bound& bound : bound_) hash = (hash + bound.bits_in(values)) * kOdd;
    return hash;
  }

  bool matches(const Key& key, const Dim3& block, void** values) const {
    const std::uint64_t* word = key.data();
    for (const Bound& bound : bound_) {
      if (*word++ != bound.bits_in(values)) return false;
    }
    return !has_block_ || *word == word_of(block);
  }

 private:
  struct Bound {
    template <class Word>
    static std::uint64_t read(const void* value) {
      Word word = 0;
      std::memcpy(&word, value, sizeof word);
      return word;
    }

    std::uint64_t bits_in(void** values) const {
      const void* value = values[position];
      if (size == 4) return read<std::uint32_t>(value);
      if (size == 8) return read<std::uint64_t>(value);
      return size == 1 ? read<std::uint8_t>(value) : read<std::uint16_t>(value);
    }

    std::size_t position;
    std::size_t size;
  };

  /// Valid shapes have different words. A launch with any other is refused, whatever it matches.
  static std::uint64_t word_of(const Dim3& block) {
    return static_cast<std::uint64_t>(block.x) | static_cast<std::uint64_t>(block.y) << 16 |
           static_cast<std::uint64_t>(block.z) << 32;
  }

  std::vector<Bound> bound_;  // in the order of the parameters
  bool has_block_ = false;
  std::span<const compile::Param> params_;
};

}  // namespace cukiln::detail
