#include "runtime/reach/slots.hpp"

#include <algorithm>

#include "support/scalar.hpp"

namespace cukiln::reach {
namespace {

using compile::Type;

void add_words(std::uint64_t start, std::uint64_t end, const std::string& member,
               std::vector<Slot>& slots) {
  for (auto at = (start + kWordBytes - 1) / kWordBytes * kWordBytes; at + kWordBytes <= end;
       at += kWordBytes) {
    slots.push_back({at, nullptr, member});
  }
}

void add_slots(const Type& type, std::uint64_t offset, const std::string& member,
               std::vector<Slot>& slots) {
  if (type.kind == Type::Kind::pointer) {
    slots.push_back({offset, type.parts.empty() ? &unknown_type() : &type.parts.front(), member});
    return;
  }
  if (type.kind == Type::Kind::vector || is_floating(type.scalar)) return;
  // An integer may be a `CUdeviceptr`, and a gap among the members may be a private one.
  std::uint64_t explained = 0;
  for (const Type& part : type.parts) {
    add_words(offset + explained, offset + part.offset, member, slots);
    const std::string name = part.member.empty() ? member : member + "." + part.member;
    for (std::uint64_t at = 0; at < part.count; ++at) {
      add_slots(part, offset + part.offset + at * part.size, name, slots);
    }
    explained = std::max(explained, part.end());
  }
  add_words(offset + explained, offset + type.size, member, slots);
}

}  // namespace

const Type& unknown_type() {
  static const Type type;
  return type;
}

std::vector<Slot> slots_of(const Type& type) {
  if (type.size == 0) return {Slot{}};
  std::vector<Slot> slots;
  add_slots(type, 0, "", slots);
  return slots;
}

std::uint64_t stride_of(const Type& type) { return type.size != 0 ? type.size : kWordBytes; }

}  // namespace cukiln::reach
