#include "source/write/member_lookups.hpp"

#include <utility>

namespace cukiln::source {
namespace {

class LookupFinder {
 public:
  LookupFinder(const Outline& outline, const Selection& selection, const Edits& edits)
      : outline_(outline), code_(outline.code), selection_(selection), edits_(edits) {}

  std::vector<MemberLookup> run() {
    for (Index index = 0; index < outline_.size(); ++index) {
      const Declaration& d = outline_[index];
      if (selection_.kept[index] >= Kept::signature && outline_.author_of(d) >= Author::stand_in)
        search(index);
    }
    return std::move(found_);
  }

 private:
  using Kind = Declaration::Kind;

  void search(Index index) {
    const Declaration& d = outline_[index];
    const Index head_end = std::min(d.body, d.tokens.end);
    if (d.kind == Kind::block) return;
    // A member's two declarations must stay equivalent, though one may use the class's aliases.
    const bool is_declared_twice =
        d.is_qualified || (d.kind == Kind::function && d.is_member && d.body == kNone &&
                           selection_.kept[index] == Kept::whole && is_defined_outside(d));
    const bool is_substituted =
        d.is_template && !d.is_kernel && (d.kind == Kind::record || !is_declared_twice);
    Index question_end = is_substituted ? head_end : 0;
    const Index end = d.kind == Kind::record ? head_end : d.tokens.end;
    for (Index at = is_substituted || d.kind != Kind::function ? d.tokens.begin : head_end;
         at < end; ++at) {
      if (code_[at] == "requires") {
        const Index body = code_[at + 1] == "(" ? code_.after(at + 1) : at + 1;
        question_end = std::max(question_end, code_.after(body));
      }
      if (at < question_end && code_.is_name(at) && edits_.is_kept[at] != 0) add(at, d);
    }
  }

  bool is_defined_outside(const Declaration& d) const {
    return std::ranges::any_of(outline_.scopes[d.home].members, [&](Index other) {
      return !outline_[other].is_member && code_[outline_[other].name] == code_[d.name];
    });
  }

  void add(Index name, const Declaration& d) {
    const Index access = name - (code_[name - 1] == "template" ? 2 : 1);
    if (code_[access] == "::") {
      if (outline_.syntax.starts_name(access - 1) && is_parameter(code_.symbol(access - 1), d))
        found_.push_back({{access - 1, access}, name, true});
    } else if (code_.is_one_of(access, {".", "->"}) && is_in_operand(access, d)) {
      const Index start = start_of_operand(access);
      if (start != kNone) found_.push_back({{start, access}, name, false});
    }
  }

  bool is_parameter(Symbol name, const Declaration& d) const {
    return std::ranges::count(d.template_parameters, name) > 0 ||
           (d.is_member && is_parameter(name, outline_[d.parent]));
  }

  /// Whether it is in brackets other than those of parameters. The `->` of a result is not.
  bool is_in_operand(Index access, const Declaration& d) const {
    if (code_[access] == ".") return true;
    for (Index at = d.tokens.begin; at < access; at = code_.after(at)) {
      if (code_.partner(at) > access && at != d.body)
        return code_[access - 1] != "}" && code_[access - 1] != "noexcept";
    }
    return d.body != kNone && access > d.body && code_[access - 1] != "}";
  }

  /// The `<` of the template arguments that end at `close`, or `kNone`.
  Index opening_angle(Index close) const {
    int depth = 0;
    for (Index at = close; !code_.is_one_of(at, {";", ""}) && code_.partner(at) <= at;
         at = code_.partner(at) - 1) {
      depth += code_[at] == ">" ? 1 : code_[at] == "<" ? -1 : 0;
      if (depth == 0) return outline_.syntax.after_angles(at) == close + 1 ? at : kNone;
    }
    return kNone;
  }

  /// Of the names, calls and subscripts that end before `end`. `kNone` for anything else.
  Index start_of_operand(Index end) const {
    for (Index at = end - 1; edits_.is_kept[at] != 0;) {
      if (code_.is_one_of(at, {")", "]"})) {
        const Index open = code_.partner(at);
        const bool has_callee = code_.is_name(open - 1) || code_.is_one_of(open - 1, {">", "]"}) ||
                                (code_[open - 1] == ")" && code_[open - 2] != "void");
        if (!has_callee) return code_[at] == ")" && !code_.is_keyword(open - 1) ? open : kNone;
        at = open - 1;
      } else if (code_[at] == ">") {
        at = opening_angle(at);
        if (at == kNone) return kNone;
        if (code_[--at].ends_with("_cast") && code_.is_keyword(at)) return at;
      } else if (code_.is_name(at)) {
        const Index before = at - (code_[at - 1] == "template" ? 2 : 1);
        if (!code_.is_one_of(before, {"::", ".", "->"}))
          return code_.is_keyword(before) || code_[before] == "~" ? kNone : at;
        if (code_[before] == "::" && code_.is_one_of(before - 1, {"(", ",", "{", ";"}))
          return before;
        at = before - 1;
      } else {
        return kNone;
      }
    }
    return kNone;
  }

  const Outline& outline_;
  const Code& code_;
  const Selection& selection_;
  const Edits& edits_;
  std::vector<MemberLookup> found_;
};

}  // namespace

std::vector<MemberLookup> member_lookups(const Outline& outline, const Selection& selection,
                                         const Edits& edits) {
  return LookupFinder(outline, selection, edits).run();
}

}  // namespace cukiln::source
