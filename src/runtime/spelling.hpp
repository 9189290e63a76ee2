// A kernel's name with its template arguments: as C++ text, and as a key that is cheaper to make.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <cukiln/template_argument.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::detail {

/// The canonical names of one kernel.
struct KernelNames {
  /// With bare integers, as in `fill<7>`. It is the name unless the template has an `auto`.
  std::string plain;
  /// With their types, as in `fill<7ul>`. Empty if that is the same.
  std::string typed;
};

/// Words that are collected on the stack while they are few, and hashed as they come.
class LookupKey {
 public:
  void add(std::uint64_t word) {
    hash_ = (std::rotl(hash_, 23) ^ word) * 0x9e3779b97f4a7c15;
    if (size_ < small_.size()) {
      small_[size_] = word;
    } else {
      spill(word);
    }
    ++size_;
  }

  // A short text shares one word with its size. Two loads that overlap save a loop over the bytes.
  void add(std::string_view text) {
    const std::size_t size = text.size();
    const auto load = [&](auto word, std::size_t at) {
      std::memcpy(&word, text.data() + at, sizeof word);
      return std::uint64_t{word};
    };
    std::uint64_t last = 0;
    if (size >= 8) {
      add(size << 8 | 8);
      for (std::size_t at = 0; at + 8 < size; at += 8) add(load(std::uint64_t(), at));
      last = load(std::uint64_t(), size - 8);
    } else if (size >= 4) {
      last = load(std::uint32_t(), 0) | load(std::uint32_t(), size - 4) << 8 * (size - 4);
      last = last << 8 | size;
    } else {
      for (const char c : text) last = last << 8 | static_cast<unsigned char>(c);
      last = last << 8 | size;
    }
    add(last);
  }

  /// `tag` tells the value's type from others of its alternative.
  void add(const TemplateValue& value, std::uint64_t tag) {
    add(tag << 3 | value.index());
    std::visit(
        [&](auto held) {
          if constexpr (std::is_floating_point_v<decltype(held)>) {
            add(std::bit_cast<std::uint64_t>(double{held}));
          } else if constexpr (std::is_integral_v<decltype(held)>) {
            add(static_cast<std::uint64_t>(held));
          } else {
            add(held);
          }
        },
        value);
  }

  std::uint64_t hash() const { return hash_; }
  std::span<const std::uint64_t> words() const {
    return {size_ <= small_.size() ? small_.data() : large_.data(), size_};
  }

 private:
  void spill(std::uint64_t word);

  std::array<std::uint64_t, 64> small_;
  std::size_t size_ = 0;
  std::uint64_t hash_ = 0;
  std::vector<std::uint64_t> large_;
};

struct Spelling {
  /// Throws `ArgumentError` for a value that C++ has no literal for.
  static KernelNames names_of(std::string_view name, std::span<const TemplateArgument> args);

  static void add_to(LookupKey& key, const TemplateArgument& argument) {
    // An integer type always has the same name, but another enum may come to lie at its address.
    const bool is_enum = argument.type_ != nullptr && argument.type_->is_enum;
    key.add(argument.value_, is_enum ? 1 : reinterpret_cast<std::uintptr_t>(argument.type_));
    if (is_enum) key.add(argument.type_->name);
  }
};

}  // namespace cukiln::detail
