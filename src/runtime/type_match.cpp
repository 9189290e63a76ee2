#include "runtime/type_match.hpp"

#include <algorithm>

#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::detail {
namespace {

using compile::Type;
using TypeKind = Type::Kind;

/// A byte within a type. `type` is null for padding.
struct Spot {
  const Type* type = nullptr;
  std::uint64_t offset = 0;
};

// The innermost part at an offset into an array of `root`, or else the first that starts there and
// satisfies `stop`.
template <class Stop>
Spot spot_in(const Type& root, std::uint64_t offset, const Stop& stop) {
  for (const Type* type = &root;;) {
    offset %= std::max<std::uint64_t>(type->size, 1);
    if (!type->has_members() || (offset == 0 && stop(*type))) return {type, offset};
    const auto next = std::ranges::upper_bound(type->parts, offset, {}, &Type::offset);
    if (next == type->parts.begin() || offset >= next[-1].end()) return {};
    type = &next[-1];
    offset -= type->offset;
  }
}

bool is_same_class(const Type& host, const Type& device) {
  const auto is_class = [](const Type& type) {
    return type.kind == TypeKind::record || type.kind == TypeKind::opaque;
  };
  if (!is_class(host) || !is_class(device) || host.size != device.size) return false;
  if (host.name.empty() || device.name.empty()) return true;
  if (host.alignment != device.alignment) return false;
  // A host without RTTI knows only the name of the template.
  return host.name.ends_with("<...>")
             ? device.name.starts_with(std::string_view(host.name).substr(0, host.name.size() - 4))
             : host.name == device.name;
}

bool is_same_number(const Type& one, const Type& other) {
  const auto allows = [](const Type& number, Scalar scalar) {
    if (number.leeway == Type::Leeway::storage) return is_floating(scalar);
    return number.leeway == Type::Leeway::sign && !is_floating(scalar);
  };
  return one.scalar == other.scalar ||
         (one.size == other.size && (allows(one, other.scalar) || allows(other, one.scalar)));
}

// The one type of number that it consists of, or `Scalar::other`.
Scalar only_scalar_of(const Type& type) {
  if (!type.has_members() || type.parts.empty()) return type.scalar;
  const Scalar first = only_scalar_of(type.parts[0]);
  const auto is_first = [&](const Type& part) { return only_scalar_of(part) == first; };
  return std::ranges::all_of(type.parts, is_first) ? first : Scalar::other;
}

// Hosts without an fp8 type have only bytes for it.
bool is_storage_for(const Type& bytes, const Type& held) {
  if (bytes.scalar != Scalar::int8 && bytes.scalar != Scalar::uint8) return false;
  const Scalar scalar = only_scalar_of(held);
  if (scalar == Scalar::other) return held.kind != TypeKind::pointer;
  return bytes.scalar == Scalar::uint8 && is_floating(scalar) && scalar_size(scalar) == 1;
}

// Such as Eigen's `Matrix<float, 3, 1, ...>`: the extents in its name account for all its bytes.
bool is_array_of(const Type& number, const Type& hidden) {
  const std::size_t open = hidden.name.find('<');
  if (hidden.kind != TypeKind::opaque || number.kind != TypeKind::number ||
      open == std::string::npos || !hidden.name.ends_with('>'))
    return false;
  const auto arguments =
      split(std::string_view(hidden.name).substr(open + 1, hidden.name.size() - open - 2), ',');
  if (arguments.empty() || scalar_of_type(arguments[0]) != number.scalar) return false;
  std::uint64_t size = number.size;
  for (std::size_t at = 1; at < arguments.size() && size < hidden.size; ++at)
    size *= parse_unsigned(trimmed(arguments[at])).value_or(0);
  return arguments.size() > 1 && size > number.size && size == hidden.size;
}

// Goes through the device's members, and looks at what the host has at the offset of each.
class Comparison {
 public:
  explicit Comparison(const Type& host) : host_(host) {}

  Difference of_element(const Type& device, std::uint64_t offset) {
    if (device.kind == TypeKind::unchecked) return {};
    const auto stands_for_it = [&](const Type& host) {
      return (host.kind == TypeKind::opaque || device.kind == TypeKind::opaque) &&
             is_same_class(host, device);
    };
    const Spot spot = spot_in(host_, offset, stands_for_it);
    if (spot.type != nullptr && spot.offset == 0 && stands_for_it(*spot.type)) return {};
    if (device.has_members() && (spot.type == nullptr || spot.type->kind != TypeKind::opaque ||
                                 spot.type->size != device.size)) {
      return of_members(device, offset);
    }
    if (spot.type == nullptr) return differs(device, offset, "padding");
    const Type& host = *spot.type;
    if (host.kind == TypeKind::unchecked || is_nameless(host) || is_nameless(device)) return {};
    // The device lists a base class's members, where the host may have only the base as a whole.
    if (host.kind == TypeKind::opaque && is_in_same_class_ && device.name.empty()) return {};
    if (device.kind == TypeKind::opaque) return of_opaque(device, offset, host);
    if (spot.offset != 0) return differs(device, offset, "the middle of " + phrase_for(host));
    return of_leaves(host, device, offset);
  }

 private:
  static bool is_nameless(const Type& type) {
    return type.kind == TypeKind::opaque && type.name.empty();
  }

  Difference of_members(const Type& device, std::uint64_t offset) {
    const auto is_it = [&](const Type& host) { return is_same_class(host, device); };
    const Spot twin = spot_in(host_, offset, is_it);
    const bool was_in_same_class = is_in_same_class_;
    is_in_same_class_ = was_in_same_class || (twin.type != nullptr && is_it(*twin.type));
    auto difference = of_each_member(device, offset);
    is_in_same_class_ = was_in_same_class;
    return difference;
  }

  Difference of_each_member(const Type& device, std::uint64_t offset) {
    for (const Type& part : device.parts) {
      for (std::uint64_t at = 0; at < part.count && part.kind != TypeKind::unchecked; ++at) {
        // An array of the host's own element repeats one comparison.
        if (at > 0 && host_.size != 0 && at * part.size % host_.size == 0) break;
        path_.push_back({&part, at});
        auto difference = of_element(part, offset + part.offset + at * part.size);
        path_.pop_back();
        if (difference) return difference;
      }
    }
    return {};
  }

  Difference of_opaque(const Type& device, std::uint64_t offset, const Type& host) const {
    // A layout that was given at run time has no names to go by.
    if (host_.kind == TypeKind::record && host_.name.empty()) return {};
    if (path_.empty()) return "members that can't be seen are matched by the name of their class";
    return differs(device, offset, phrase_for(host));
  }

  Difference of_leaves(const Type& host, const Type& device, std::uint64_t offset) const {
    const bool is_pointer = host.kind == TypeKind::pointer;
    if (device.kind == TypeKind::number) {
      if (host.kind == TypeKind::number && is_same_number(host, device)) return {};
      // Among members, a pointer for a size would be two that are swapped.
      if (is_pointer && device.scalar == Scalar::uint64 && path_.empty()) return {};
    } else if (device.kind == TypeKind::pointer) {
      if (host.scalar == Scalar::uint64) return {};  // a `CUdeviceptr`
      if (is_pointer && (host.parts.empty() || device.parts.empty() ||
                         !difference_of_elements(host.parts[0], device.parts[0]))) {
        return {};
      }
    }
    if (host.kind == TypeKind::opaque && path_.empty())
      return "members that can't be seen are matched by the name of their class";
    return differs(device, offset, phrase_for(host));
  }

  std::string differs(const Type& device, std::uint64_t offset, const std::string& found) const {
    if (path_.empty() && !host_.has_members()) return {};
    std::string name;
    for (const auto& [part, index] : path_) {
      name += (name.empty() ? "" : ".") + part->member;
      if (part->count > 1) name += formatted("[{}]", index);
    }
    return formatted("{} at byte {} is {}, and the host has {} there",
                     name.empty() ? "the element" : formatted("member '{}'", shortened(name)),
                     offset, phrase_for(device), found);
  }

  const Type& host_;
  bool is_in_same_class_ = false;
  std::vector<std::pair<const Type*, std::uint64_t>> path_;  ///< Members, each with an index.
};

}  // namespace

Difference difference_of_values(const Type& host, const Type& device) {
  return Comparison(host).of_element(device, 0);
}

Difference difference_of_elements(const Type& host, const Type& device) {
  if (host.kind == TypeKind::unchecked || device.kind == TypeKind::unchecked || host.size == 0 ||
      device.size == 0 || is_storage_for(host, device) || is_storage_for(device, host) ||
      is_array_of(host, device) || is_array_of(device, host)) {
    return {};
  }
  Comparison comparison(host);
  const auto& [small, large] = std::minmax(
      host, device, [](const Type& one, const Type& other) { return one.size < other.size; });
  const auto is_like_small = [&, size = small.size](const Type& part) { return part.size == size; };
  const Spot first = spot_in(large, 0, is_like_small);
  const bool is_made_of_small = first.type != nullptr && first.type->size == small.size;
  const bool is_class = small.kind == TypeKind::record || small.kind == TypeKind::opaque;
  if (large.size % small.size != 0 || (is_class && !is_made_of_small)) {
    return formatted("an element has {} bytes, and the host's has {}", device.size, host.size);
  }
  for (std::uint64_t offset = 0; offset < large.size; offset += device.size) {
    if (auto difference = comparison.of_element(device, offset)) return difference;
  }
  return {};
}

std::string phrase_for(const Type& type) {
  if (type.kind == TypeKind::number) return std::string(scalar_name(type.scalar));
  if (type.kind == TypeKind::pointer) {
    const bool is_typed = !type.parts.empty() && type.parts[0].kind != TypeKind::unchecked;
    return is_typed ? "a pointer to " + phrase_for(type.parts[0]) : "a pointer";
  }
  return type.name.empty() ? formatted("a struct of {} bytes", type.size)
                           : formatted("'{}'", shortened(type.name));
}

std::string shortened(std::string_view name) {
  constexpr std::size_t kStart = 44;
  constexpr std::size_t kEnd = 24;
  if (name.size() <= kStart + kEnd + 3) return std::string(name);
  return formatted("{}...{}", name.substr(0, kStart), name.substr(name.size() - kEnd));
}

}  // namespace cukiln::detail
