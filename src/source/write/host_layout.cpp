#include "source/write/host_layout.hpp"

#include <utility>

#include "source/write/placeholders.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// What the bases and fields that a class loses would have told.
struct LostParts {
  bool is_surely_not_trivial = false;
  bool may_forbid_assignment = false;
};

bool can_be_assigned(HostFamily family) {
  return family != HostFamily::other && family != HostFamily::stream && family != HostFamily::any;
}

void add_lost_parts(const Outline& outline, Obstacles& obstacles, Index record, int depth,
                    LostParts& lost) {
  constexpr int kDeepest = 8;
  const auto add = [&](Range range, const Declaration& user) {
    if (!obstacles.to_object(range, user)) return;
    const HostType type = host_type_of(outline, obstacles, range, user);
    if (type.is_pointer) return;
    if (type.record != kNone && !obstacles.in(range, user) && depth < kDeepest)
      return add_lost_parts(outline, obstacles, type.record, depth + 1, lost);
    const bool is_known = type.family != HostFamily::other && type.family != HostFamily::any;
    lost.is_surely_not_trivial = lost.is_surely_not_trivial || is_known;
    const bool is_unique = type.family == HostFamily::smart_pointer &&
                           contains(outline.code.text_of(type.name), "unique_ptr");
    lost.may_forbid_assignment =
        lost.may_forbid_assignment || is_unique || !can_be_assigned(type.family);
  };
  const Declaration& d = outline[record];
  for (const Range base : obstacles.bases_of(d)) add(base, d);
  for (Index index = record + 1; index < d.members_end; index = outline[index].members_end) {
    const Declaration& member = outline[index];
    if (!member.is_field()) continue;
    if (member.is_const || outline.code[member.type.end - 1] == "&")
      lost.may_forbid_assignment = true;
    if (member.kind == Declaration::Kind::variable) add(member.type, member);
  }
}

std::string unknown_bytes(const Outline& outline, Obstacles& obstacles, Index record) {
  LostParts lost;
  add_lost_parts(outline, obstacles, record, 0, lost);
  const auto bytes = [](UnknownSize bit) { return std::uint64_t{1} << static_cast<unsigned>(bit); };
  return formatted("{}UL", bytes(UnknownSize::layout) +
                               (lost.is_surely_not_trivial ? 0 : bytes(UnknownSize::triviality)) +
                               (lost.may_forbid_assignment ? bytes(UnknownSize::assignment) : 0));
}

}  // namespace

void hide_layout(const Outline& outline, Obstacles& obstacles, Index record, Edits& edits) {
  const Declaration& d = outline[record];
  bool has_base = false;
  for (const Range base : obstacles.bases_of(d)) {
    const bool is_known = !obstacles.in(base, d);
    edits.remove({base.begin - 1, is_known ? base.begin : base.end});
    if (is_known) edits.insert(base.begin, std::exchange(has_base, true) ? "," : ":");
  }
  Index key = d.type.begin;
  while (key < d.body && !outline.syntax.is_class_key(key)) ++key;
  edits.insert(
      outline.code.partner(d.body),
      formatted(
          "char __cukiln_host_fields[{}]; {}", unknown_bytes(outline, obstacles, record),
          outline.code[key] == "union" ? "" : "virtual void __cukiln_holds_host_type() = 0;"));
}

}  // namespace cukiln::source
