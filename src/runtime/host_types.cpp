#include "runtime/host_types.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <memory>
#include <optional>
#include <utility>

#include "request/names.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

using compile::Type;

// The bytes of an aggregate, with the first byte of one member set to 1.
std::vector<unsigned char> marked_bytes(const HostType& type, MemberList& list,
                                        std::size_t marked) {
  std::vector<unsigned char> storage(type.size + type.alignment);
  void* start = storage.data();
  std::size_t room = storage.size();
  std::align(type.alignment, type.size, start, room);
  list.count = 0;
  list.marked = marked;
  type.members.initialize(start, list);
  const auto* bytes = static_cast<const unsigned char*>(start);
  return {bytes, bytes + type.size};
}

// Nothing for most bit-fields. `previous` is the member before it, if there is one.
std::optional<std::size_t> offset_of(const HostType& type, MemberList& list, std::size_t position,
                                     const Type* previous) {
  const auto plain = marked_bytes(type, list, kNoPosition);
  const auto marked = marked_bytes(type, list, position);
  const auto is_mark = [&](std::size_t at) { return marked[at] == 1 && plain[at] == 0; };
  const HostType& member = *list.types[position];
  const std::size_t end = previous != nullptr ? previous->end() : 0;
  const std::size_t natural = (end + member.alignment - 1) / member.alignment * member.alignment;
  if (natural + member.size <= type.size && is_mark(natural)) return natural;

  // A member may lie in the padding of a base class.
  const bool follows_class = previous != nullptr && !previous->name.empty();
  for (std::size_t at = follows_class ? end - previous->size + 1 : end;
       at + member.size <= type.size; ++at) {
    if (is_mark(at)) return at;
  }
  // A class may start with padding, which a copy need not keep.
  const bool fits = member.kind == HostType::Kind::record && natural + member.size <= type.size;
  return fits ? std::optional(natural) : std::nullopt;
}

// None if they can't all be placed.
std::vector<Type> members_of(const HostType& type) {
  if (type.members.initialize == nullptr) return {};
  std::vector<HostType*> types(2 * kMaxInitializers);
  MemberList list{types.data()};
  marked_bytes(type, list, kNoPosition);

  std::vector<Type> members;
  std::optional<std::size_t> long_array;
  for (std::size_t at = 0; at < list.count; ++at) {
    if (types[at]->is_empty) continue;
    const auto offset = offset_of(type, list, at, members.empty() ? nullptr : &members.back());
    if (!offset) return {};
    if (at == type.members.long_array) long_array = members.size();
    members.push_back(described(*types[at]));
    members.back().offset = *offset;
  }
  if (long_array) {
    Type& array = members[*long_array];
    const auto end = *long_array + 1 < members.size() ? members[*long_array + 1].offset : type.size;
    array.count = std::max<std::uint64_t>((end - array.offset) / array.size, 1);
  }
  if (type.members.is_partial && !members.empty() && members.back().end() < type.size) {
    const std::uint64_t end = members.back().end();
    members.push_back({.size = type.size - end, .offset = end});
  }
  return members;
}

Type record_of(const HostType& type) {
  const std::string_view given = type.name();
  const std::size_t spelled_at = given.find("T = ");
  std::string name;
  if (spelled_at != std::string_view::npos) {
    name = given.substr(spelled_at + 4, given.size() - spelled_at - 5);
  } else if (const auto text = compile::demangled(formatted("_Z{}", given)); text.ends_with('>')) {
    const std::size_t start = text.find('<') + 1;
    name = trimmed(std::string_view(text).substr(start, text.size() - start - 1));
  }
  // Kernels that do without <cuda.h> declare a tensor map as any 128 bytes.
  if (name == "CUtensorMap_st") return {.size = type.size};

  Type record = compile::class_type(name, type.size, type.alignment, members_of(type));
  // A compiler spells template arguments otherwise than the demangler does, and an unnamed class
  // goes by its place.
  if (const auto open = record.name.find('<'); spelled_at != std::string_view::npos &&
                                               open != std::string::npos &&
                                               record.kind != Type::Kind::vector) {
    record.name = open == 0 ? "" : record.name.substr(0, open) + "<...>";
  }
  if (record.kind == Type::Kind::opaque && contains(record.name, "unnamed")) record.name.clear();
  return record;
}

Type description_of(const HostType& type) {
  switch (type.kind) {
    case HostType::Kind::number:
      return compile::number_type(type.scalar);
    case HostType::Kind::enumeration:
      return compile::enum_type(type.scalar);
    case HostType::Kind::pointer:
      return compile::pointer_type(type.inner != nullptr ? described(*type.inner) : Type());
    case HostType::Kind::array: {
      Type array = described(*type.inner);
      array.count = type.size / type.inner->size;
      return array;
    }
    case HostType::Kind::record:
      return record_of(type);
    default:
      return {.size = type.size};
  }
}

// A layout may point at itself, as a list's node does.
Type described_within(const Layout& layout, int hops) {
  Type record{Type::Kind::record, layout.size};
  for (const Member& member : layout.members) {
    const auto refuse = [&](std::string_view problem) {
      throw ArgumentError(formatted("the member at byte {} of a layout of {} bytes {}",
                                    member.offset, layout.size, problem));
    };
    if (member.kind > Member::Kind::bytes || member.scalar > kLastScalar ||
        (member.kind == Member::Kind::number && member.scalar == Scalar::other)) {
      refuse("has no valid type");
    }
    Type part = compile::number_type(member.scalar);
    if (member.kind == Member::Kind::bytes) part = {.size = 1};
    if (member.kind == Member::Kind::pointer) {
      if (member.pointee != nullptr)
        part = hops > 0 ? described_within(*member.pointee, hops - 1) : Type();
      part = compile::pointer_type(std::move(part));
    }
    if (member.offset > layout.size || member.count > (layout.size - member.offset) / part.size)
      refuse("ends outside it");
    if (!record.parts.empty() && member.offset < record.parts.back().end())
      refuse("starts before the end of the one before it");
    part.offset = member.offset;
    part.count = member.count;
    if (part.count > 0) record.parts.push_back(std::move(part));
  }
  if (layout.size == 0) throw ArgumentError("a layout has a size of 0");
  return record;
}

void add_to_key(std::uint64_t& key, const Layout& layout, int hops) {
  const auto add = [&](std::uint64_t word) {
    key = (key ^ word) * 0x9e3779b97f4a7c15;
    key ^= key >> 32;
  };
  add(layout.size);
  add(layout.members.size());
  for (const Member& member : layout.members) {
    add(member.offset);
    add(member.count);
    add(static_cast<std::uint64_t>(member.kind) << 9 |
        static_cast<std::uint64_t>(member.scalar) << 1 | (member.pointee != nullptr ? 1U : 0U));
    if (member.kind == Member::Kind::pointer && member.pointee != nullptr && hops > 0)
      add_to_key(key, *member.pointee, hops - 1);
  }
}

}  // namespace

const Type& described(HostType& type) {
  if (const Type* known = known_description(type)) return *known;
  // The list keeps each description reachable, should its type be unloaded.
  struct Kept {
    Type type;
    const Kept* older = nullptr;
  };
  static std::atomic<const Kept*> newest = nullptr;
  auto* kept = new Kept{description_of(type)};
  kept->older = newest.exchange(kept);
  std::atomic_ref(type.description).store(&kept->type, std::memory_order_release);
  return kept->type;
}

Type described(const Layout& layout) { return described_within(layout, kHops); }

std::uint64_t key_of(const Layout& layout) {
  std::uint64_t key = 1;
  add_to_key(key, layout, kHops);
  return key | std::uint64_t{1} << 63;
}

}  // namespace cukiln::detail
