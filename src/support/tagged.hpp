// Values as bytes that outlast a release, in the wire format of Protocol Buffers.
//
//   bool, unsigned, int   a varint
//   enum                  its place in `Tags<T>::kValues`, as a varint
//   string, Digest        bytes
//   struct                a message of what `Tags<T>::list` names
//   vector                its field, once for each element
//   optional              its field, if there is a value
//
// A member that is zero or empty is left out, and a reader skips the tags that it does not know.
// So a new member changes neither old files nor old keys, if its default is zero or empty.
#pragma once

// A static link would merge our copy with a host's other version, so ours has another name.
#define protozero cukiln_protozero

#include <algorithm>
#include <cstdint>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace cukiln {

/// For a struct, `static void list(auto field, auto& it)` calls `field(TAG, it.member)` for each
/// stored member. For an enum, `kValues` is an array of its values. Neither is ever renumbered.
template <class T>
struct Tags;

template <class T>
std::string to_tagged(const T& value);

namespace tagged {

template <class T>
constexpr bool kIsText = std::is_convertible_v<T, std::string_view>;
template <class T>
constexpr bool kIsOptional = requires(T value) {
  value.has_value();
};
template <class T>
constexpr bool kIsList = requires(T value) {
  value.emplace_back();
};

template <class T>
void put(protozero::pbf_writer& out, std::uint32_t tag, const T& value, bool keeps_zero) {
  if constexpr (std::is_enum_v<T>) {
    const auto& values = Tags<T>::kValues;
    const auto* found = std::ranges::find(values, value);
    if (found == values.end()) throw std::logic_error("an enum's value is missing from its Tags");
    put(out, tag, found - values.begin(), keeps_zero);
  } else if constexpr (std::is_integral_v<T>) {
    if (keeps_zero || value != T{}) out.add_uint64(tag, static_cast<std::uint64_t>(value));
  } else if constexpr (kIsText<T>) {
    if (keeps_zero || !value.empty()) out.add_bytes(tag, value.data(), value.size());
  } else if constexpr (std::is_same_v<T, Digest>) {
    out.add_bytes(tag, encode(value));
  } else if constexpr (kIsOptional<T>) {
    if (value) put(out, tag, *value, true);
  } else if constexpr (kIsList<T>) {
    for (const auto& element : value) put(out, tag, element, true);
  } else {
    put(out, tag, to_tagged(value), keeps_zero);
  }
}

template <class T>
bool take_message(std::string_view bytes, T& value);

template <class T>
bool take(protozero::pbf_reader& in, T& value) {
  if constexpr (kIsOptional<T>) {
    value = typename T::value_type{};
    return take(in, *value);
  } else if constexpr (kIsList<T>) {
    return take(in, value.emplace_back());
  } else if constexpr (std::is_scalar_v<T>) {
    if (in.wire_type() != protozero::pbf_wire_type::varint) return false;
    const std::uint64_t number = in.get_uint64();
    if constexpr (std::is_enum_v<T>) {
      if (number >= Tags<T>::kValues.size()) return false;
      value = Tags<T>::kValues[number];
    } else {
      value = static_cast<T>(number);
    }
    return true;
  } else {
    if (in.wire_type() != protozero::pbf_wire_type::length_delimited) return false;
    const auto view = in.get_view();
    std::string_view bytes(view.data(), view.size());
    if constexpr (kIsText<T>) {
      value = bytes;
      return true;
    } else if constexpr (std::is_same_v<T, Digest>) {
      return encoding::take(bytes, value) && bytes.empty();
    } else {
      return take_message(bytes, value);
    }
  }
}

template <class T>
bool take_message(std::string_view bytes, T& value) {
  for (protozero::pbf_reader in(bytes.data(), bytes.size()); in.next();) {
    std::optional<bool> is_taken;
    Tags<T>::list(
        [&, tag = in.tag()](std::uint32_t its_tag, auto& member) {
          if (its_tag == tag) is_taken = take(in, member);
        },
        value);
    if (!is_taken) in.skip();
    if (is_taken == false) return false;
  }
  return true;
}

}  // namespace tagged

template <class T>
std::string to_tagged(const T& value) {
  std::string bytes;
  protozero::pbf_writer out(bytes);
  Tags<T>::list(
      [&](std::uint32_t tag, const auto& member) { tagged::put(out, tag, member, false); }, value);
  return bytes;
}

/// Nothing unless `bytes` is a `T`. A member that is a `string_view` points into `bytes`.
template <class T>
std::optional<T> from_tagged(std::string_view bytes) try {
  T value{};
  if (!tagged::take_message(bytes, value)) return std::nullopt;
  return value;
} catch (const protozero::exception&) {
  return std::nullopt;
}

}  // namespace cukiln
