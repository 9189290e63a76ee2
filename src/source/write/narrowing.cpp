#include "source/write/narrowing.hpp"

#include "support/text.hpp"

namespace cukiln::source {
namespace {

class NarrowingCalls {
 public:
  NarrowingCalls(const Outline& outline, const Obstacles& obstacles, Edits& edits)
      : outline_(outline), code_(outline.code), obstacles_(obstacles), edits_(edits) {}

  void search(const Declaration& d) {
    const bool is_function = d.kind == Declaration::Kind::function;
    const Index head_end = std::min(d.body, d.tokens.end);
    Index operand_end = 0;
    for (Index at = d.tokens.begin; at < (is_function ? d.tokens.end : head_end); ++at) {
      if (code_.is_keyword(at) && code_[at] == "decltype" && at < head_end)
        operand_end = std::max(operand_end, code_.after(at + 1));
      if (code_[at] == "requires") {
        const Index body = code_[at + 1] == "(" ? code_.after(at + 1) : at + 1;
        if (code_[body] == "{" && body != d.body)
          operand_end = std::max(operand_end, code_.after(body));
      }
      if (at >= operand_end || edits_.is_kept[at] == 0 || !outline_.syntax.starts_name(at))
        continue;
      const Index brace = outline_.syntax.after_name(at);
      if (code_[brace] == "{" && is_type({at, brace}, d)) cast_arguments({at, brace});
    }
  }

 private:
  bool is_type(Range name, const Declaration& d) const {
    if (code_.is_keyword(name.begin - 1) && code_[name.begin - 1] != "new") return false;
    if (code_[name.begin - 1] == "->") return false;
    if (name.end == name.begin + 1 && is_type_parameter(code_.symbol(name.begin), d)) return true;
    bool is_direct = false;
    const Index record = obstacles_.record_named(name.begin, d, &is_direct);
    // Without its arguments, a template's name asks for deduction.
    return record != kNone && is_direct &&
           (!outline_[record].is_template || code_[name.end - 1] == ">");
  }

  bool is_type_parameter(Symbol name, const Declaration& d) const {
    if (code_[d.tokens.begin] == "template") {
      for (const Parameter& parameter : outline_.syntax.parameters(d.tokens.begin + 1)) {
        if (code_.symbol(parameter.name) == name)
          return code_.is_one_of(parameter.type.begin, {"class", "typename"});
      }
    }
    return d.is_member && is_type_parameter(name, outline_[d.parent]);
  }

  /// Whether a cast to its own type leaves it what it is. That fails for a null pointer, a
  /// bit-field, a list and a set of overloads.
  bool can_be_cast(Range value) const {
    if (value.empty() || code_.is_one_of(value.begin, {"{", "[", "."})) return false;
    const Index last = value.end - 1;
    if (value.end == value.begin + 1 && !code_.is_name(last))
      return code_[last] != "__null" && code_[last].find_first_not_of("0lLuU") != std::string::npos;
    if (!code_.is_name(last)) return code_[last] != ">";
    const bool may_be_member = code_.is_one_of(last - 1, {".", "->", "::"});
    return std::ranges::none_of(outline_.scopes.declared_as(code_.symbol(last)), [&](Index index) {
      const Declaration& other = outline_[index];
      if (other.kind == Declaration::Kind::function) return may_be_member || !other.is_member;
      for (Index at = other.type.end; other.is_field() && at < other.tokens.end; ++at) {
        if (code_[at] == ":") return true;
      }
      return false;
    });
  }

  void cast_arguments(Range type) {
    std::vector<Range> arguments = outline_.syntax.items({type.end + 1, code_.partner(type.end)});
    std::string types = code_.text_of(type);
    for (Range& argument : arguments) {
      const bool is_pack = code_[argument.end - 1] == "...";
      argument.end -= is_pack ? 1 : 0;
      if (!can_be_cast(argument)) return;
      types += formatted(", decltype(({})){}", code_.text_of(argument), is_pack ? "..." : "");
    }
    for (const Range argument : arguments) {
      edits_.enclose(
          argument,
          formatted("static_cast<typename ::__cukiln_braced<{}>::template _As<decltype(({}))>>(",
                    types, code_.text_of(argument)),
          ")");
    }
  }

  const Outline& outline_;
  const Code& code_;
  const Obstacles& obstacles_;
  Edits& edits_;
};

}  // namespace

void allow_narrowing_constructors(const Outline& outline, const Obstacles& obstacles,
                                  const Selection& selection, Edits& edits) {
  NarrowingCalls calls(outline, obstacles, edits);
  for (Index index = 0; index < outline.size(); ++index) {
    const Declaration& d = outline[index];
    if (d.is_template && !d.is_kernel && selection.kept[index] >= Kept::signature &&
        outline.code.is_users(d.tokens.begin))
      calls.search(d);
  }
}

}  // namespace cukiln::source
