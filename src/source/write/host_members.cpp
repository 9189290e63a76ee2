#include "source/write/host_members.hpp"

#include "source/write/member_lookups.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

class MemberGuard {
 public:
  MemberGuard(const Outline& outline, Obstacles& obstacles, const Selection& selection,
              const std::set<Index>& undeclared, Pruned& pruned)
      : outline_(outline),
        code_(outline.code),
        obstacles_(obstacles),
        selection_(selection),
        undeclared_(undeclared),
        pruned_(pruned),
        edits_(pruned.edits) {}

  void run() {
    std::vector<Index> lost;
    for (Index index = 0; index < outline_.size(); ++index) {
      if (is_lost_member(index)) lost.push_back(index);
    }
    if (lost.empty() && pruned_.host_records.empty()) return;
    const std::vector<MemberLookup> lookups = member_lookups(outline_, selection_, edits_);
    for (const MemberLookup& lookup : lookups) asked_.emplace(code_[lookup.name]);
    for (const Index index : lost) mark_member(index);
    for (const Index record : pruned_.host_records) mark_bases(record);
    for (const std::string_view name : marked_) declare_probe(name);
    for (const MemberLookup& lookup : lookups) {
      const std::string_view name = code_[lookup.name];
      if (!marked_.contains(name)) continue;
      edits_.enclose(lookup.owner,
                     lookup.is_type ? formatted("__cukiln_owner<__cukiln_probe_{},", name)
                                    : formatted("::__cukiln_object<__cukiln_probe_{}>(", name),
                     lookup.is_type ? ">::type" : ")");
    }
  }

 private:
  bool is_lost_member(Index index) const {
    const Declaration& d = outline_[index];
    if (!d.is_member || d.is_friend || d.is_constructor || !code_.is_users(d.tokens.begin) ||
        !can_be_marked(d.parent))
      return false;
    return undeclared_.contains(index) ||
           (selection_.kept[index] == Kept::name && !selection_.inspected.contains(index));
  }

  bool can_be_marked(Index record) const {
    const Declaration& d = outline_[record];
    return selection_.kept[record] == Kept::whole && d.name != kNone && d.body != kNone &&
           !d.is_enum && outline_.author_of(d) >= Author::stand_in;
  }

  /// Whether the class itself has a member of that name that a detector finds.
  bool declares(Index record, Symbol name) const {
    return std::ranges::any_of(
        outline_.scopes.declared_in(outline_[record].inner, name), [&](Index index) {
          return outline_[index].parent == record && !undeclared_.contains(index) &&
                 (selection_.kept[index] >= Kept::signature ||
                  selection_.inspected.contains(index));
        });
  }

  /// It stands in the member's place, and so is as private as that.
  void mark_member(Index index) {
    const Declaration& d = outline_[index];
    if (d.is_operator && d.type.empty()) {
      const Range target{d.name + 1, d.parameters};
      if (!d.is_explicit && obstacles_.to_object(target, d)) mark_as_converting(d.parent);
      return;
    }
    for (const Symbol symbol : d.names) {
      const std::string_view name = code_.spelling(symbol);
      if (!asked_.contains(name) || declares(d.parent, symbol)) continue;
      mark(d.parent, d.tokens.begin, "", name, d.tokens.begin,
           formatted("device code can't use '{}' of '{}', because it depends on the host", name,
                     code_[outline_[d.parent].name]));
    }
  }

  void mark_bases(Index record) {
    const Declaration& d = outline_[record];
    if (!can_be_marked(record)) return;
    for (const Range base : obstacles_.bases_of(d)) {
      if (!obstacles_.in(base, d) || !is_public(base, d)) continue;
      mark_as_converting(record);
      const HostType type = host_type_of(outline_, obstacles_, base, d);
      for (const std::string_view name : asked_) {
        if (!may_inherit(type, name) || declares(record, code_.symbol_of(name))) continue;
        mark(record, code_.partner(d.body), "public:", name, base.begin,
             formatted("device code can't tell what '{}' inherits from '{}'", code_[d.name],
                       code_.text_of(type.name)));
      }
    }
  }

  bool is_public(Range base, const Declaration& d) const {
    const Index access = base.begin + (code_[base.begin] == "virtual" ? 1 : 0);
    if (code_.is_one_of(access, {"private", "protected"})) return false;
    Index key = d.type.begin;
    while (key < d.body && !outline_.syntax.is_class_key(key)) ++key;
    return code_[access] == "public" || code_[key] != "class";
  }

  bool may_inherit(const HostType& base, std::string_view name) const {
    if (base.record == kNone) return may_have_member(base.family, name);
    const Index scope = outline_[base.record].inner;
    return outline_.scopes[scope].has_bases ||
           !outline_.scopes.declared_in(scope, code_.symbol_of(name)).empty();
  }

  void mark(Index record, Index at, std::string_view access, std::string_view name, Index cause,
            const std::string& note) {
    if (!markers_.emplace(record, name).second) return;
    marked_.insert(name);
    edits_.insert(at, formatted("{} typedef {} __cukiln_lost_{};", access,
                                pruned_.placeholders.failing(cause, note), name));
  }

  void mark_as_converting(Index record) {
    if (!markers_.emplace(record, kConvertsToHost).second) return;
    edits_.insert(code_.partner(outline_[record].body),
                  formatted("public: typedef void {};", kConvertsToHost));
  }

  /// A real member hides the marker of a base, as it would hide the base's member.
  void declare_probe(std::string_view name) {
    for (const Index index : outline_.scopes.declared_as(code_.symbol_of(name))) {
      const Declaration& d = outline_[index];
      if (!d.is_member || !can_be_marked(d.parent) || !declares(d.parent, code_.symbol_of(name)) ||
          !markers_.emplace(d.parent, name).second)
        continue;
      edits_.insert(code_.partner(outline_[d.parent].body),
                    formatted("public: typedef void __cukiln_lost_{};", name));
    }
    edits_.before[outline_[0].tokens.begin].insert(
        0, formatted("template <class, class> struct __cukiln_probe_{0} {{}}; template <class _Tp> "
                     "struct __cukiln_probe_{0}<_Tp, typename _Tp::__cukiln_lost_{0}::type> {{}}; ",
                     name));
  }

  const Outline& outline_;
  const Code& code_;
  Obstacles& obstacles_;
  const Selection& selection_;
  const std::set<Index>& undeclared_;
  Pruned& pruned_;
  Edits& edits_;
  std::set<std::string_view> asked_;
  std::set<std::string_view> marked_;
  std::set<std::pair<Index, std::string_view>> markers_;  ///< With their classes.
};

}  // namespace

void guard_members(const Outline& outline, Obstacles& obstacles, const Selection& selection,
                   const std::set<Index>& undeclared, Pruned& pruned) {
  MemberGuard(outline, obstacles, selection, undeclared, pruned).run();
}

}  // namespace cukiln::source
