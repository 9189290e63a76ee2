#include "source/write/host_code.hpp"

#include <set>

#include "source/reach/signature.hpp"
#include "source/write/guards.hpp"
#include "source/write/host_function.hpp"
#include "source/write/host_layout.hpp"
#include "source/write/host_members.hpp"
#include "source/write/narrowing.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

class Pruner {
 public:
  Pruner(const Outline& outline, Obstacles& obstacles, const Selection& selection)
      : outline_(outline),
        code_(outline.code),
        obstacles_(obstacles),
        selection_(selection),
        result_{Edits(outline.code), Placeholders(outline.code)},
        edits_(result_.edits),
        functions_(outline, obstacles, selection, result_) {}

  Pruned run() {
    keep_all(0, outline_.size());
    guard_members(outline_, obstacles_, selection_, functions_.undeclared(), result_);
    allow_narrowing_constructors(outline_, obstacles_, selection_, edits_);
    guard_questions(outline_, result_);
    return std::move(result_);
  }

 private:
  using Kind = Declaration::Kind;

  /// Whether any of them is kept.
  bool keep_all(Index begin, Index end) {
    bool has_any = false;
    for (Index index = begin; index < end; index = outline_[index].members_end)
      has_any = keep(index) || has_any;
    return has_any;
  }

  bool keep(Index index) {
    const Declaration& d = outline_[index];
    if (d.kind == Kind::block) return keep_block(index);
    if (d.kind == Kind::using_directive && d.home != kNone &&
        outline_.author_of(d) != Author::nvrtc) {
      edits_.keep(d.tokens);
      return true;
    }
    switch (selection_.kept[index]) {
      case Kept::nothing:
        return false;
      case Kept::name:
        selection_.inspected.contains(index) ? declare_member(d) : keep_name(d);
        break;
      case Kept::signature:
        functions_.keep_signature(index);
        break;
      case Kept::trap:
        keep_trap(index);
        break;
      case Kept::whole:
        keep_whole(index);
    }
    return true;
  }

  /// A namespace stays where it is first opened, since any kept code may name it.
  bool keep_block(Index index) {
    const Declaration& d = outline_[index];
    if (outline_.author_of(d) == Author::nvrtc || d.body == kNone) return false;
    const bool is_first = code_[d.tokens.begin] != "extern" &&
                          opened_.emplace(d.home, code_.text_of(d.full_name)).second;
    if (!keep_all(index + 1, d.members_end) && !is_first) return false;
    edits_.keep({d.tokens.begin, d.body + 1});
    edits_.keep({d.tokens.end - 1, d.tokens.end});
    return true;
  }

  /// Declares each name as what it is not, so that a use is an error and finds no other meaning.
  void keep_name(const Declaration& d) {
    if (d.rival != kNone) return keep_rivals_type(d);
    if (d.is_qualified || d.kind == Kind::using_declaration) return;
    if (d.kind == Kind::function) {  // It makes the name that of a template, from here on.
      if (!hidden_.emplace(kNone - d.home, d.names.front()).second) return;
      return edits_.insert(
          d.tokens.begin,
          formatted("template <class T, class U> void {}(__cukiln_host_type<0>*, T*, U*);",
                    code_[d.name]));
    }
    for (const Symbol name : d.names) {
      if (!hides_another(d, name) ||
          !hidden_.emplace(d.is_member ? d.parent : kNone - d.home, name).second)
        continue;
      edits_.insert(d.tokens.begin,
                    d.kind == Kind::alias
                        ? formatted("void {}();", code_.spelling(name))
                        : formatted("typedef __cukiln_host_result {};", code_.spelling(name)));
    }
  }

  /// A trait finds it. Its type is a placeholder, since NVRTC would define it as 0 for code that
  /// reads it.
  void declare_member(const Declaration& d) {
    edits_.insert(d.tokens.begin, formatted("static {} {};", type_of_member(d), code_[d.name]));
  }

  std::string type_of_member(const Declaration& d) {
    const bool is_plain = obstacles_.initializer_of(d) == d.name + 1 && d.type.end == d.name;
    bool is_built_in = is_plain;
    for (Index at = d.type.begin; at < d.type.end; ++at) {
      is_built_in =
          is_built_in && code_[at] != "auto" &&
          (outline_.syntax.is_fundamental_type(at) || code_.is_one_of(at, {"const", "*"}));
    }
    if (is_built_in) return result_.placeholders.unknown(d.name, code_.text_of(d.type) + '*');
    const HostType type = host_type_of(outline_, obstacles_, d.type, d);
    const bool is_class = is_plain && type.kind == HostType::Kind::host_class && !d.is_const &&
                          !type.is_pointer && !obstacles_.is_pointer(d.type);
    return is_class ? result_.placeholders.host_class(type.name)
                    : result_.placeholders.unknown(d.name);
  }

  bool hides_another(const Declaration& d, Symbol name) const {
    const Scopes& scopes = outline_.scopes;
    const auto is_kept = [&](Index other) { return selection_.kept[other] >= Kept::signature; };
    if (std::ranges::any_of(scopes.declared_in(d.home, name), [&](Index other) {
          return is_kept(other) && (!d.is_member || outline_[other].parent == d.parent);
        }))
      return false;
    return std::ranges::any_of(scopes.declared_as(name), [&](Index other) {
      const Index home = outline_[other].home;
      return is_kept(other) &&
             (scopes[home].is_namespace ? scopes.sees(d.home, home) : d.is_member);
    });
  }

  /// The user's `typedef long long int64_t` holds from the start, where headers need the name.
  void keep_rivals_type(const Declaration& d) {
    const Declaration& rival = outline_[d.rival];
    if (d.kind != Kind::alias || rival.kind != Kind::alias || rival.is_template) return;
    for (Index at = rival.type.begin; at < rival.tokens.end - 1; ++at) {
      if (at != rival.name && !outline_.syntax.is_fundamental_type(at)) return;
    }
    edits_.insert(d.tokens.begin, code_.text_of(rival.tokens));
  }

  void keep_trap(Index index) {
    const Declaration& d = outline_[index];
    const Index brace = code_.partner(d.tokens.end - 1);
    edits_.keep({d.tokens.begin, brace});
    const std::string call = may_be_virtual(outline_, selection_, d)
                                 ? "__trap"
                                 : formatted("{}<{}>", kHostBody, result_.trapped.size());
    if (signature_parts(outline_, d).deduces_result) {
      edits_.keep({brace, d.tokens.end});
      edits_.insert(brace + 1, formatted("::{}();", call));
      for (const Range statement : obstacles_.host_statements(d)) edits_.remove(statement);
      adapt_function(d);
    } else {
      edits_.insert(brace, formatted("{{ ::{}(); __builtin_unreachable(); }}", call));
    }
    result_.trapped.push_back(index);
  }

  void keep_whole(Index index) {
    const Declaration& d = outline_[index];
    if (d.kind == Kind::record && d.body != kNone) return keep_record(index);
    edits_.keep(d.tokens);
    if (d.kind == Kind::function) adapt_function(d);
    if (d.kind == Kind::variable && d.is_field()) adapt_field(d);
    if (d.kind == Kind::variable && !d.is_member) fold_constant(d);
  }

  void adapt_function(const Declaration& d) {
    for (Index at = d.specifiers; d.is_host && !d.is_device && at < d.name; ++at) {
      if (code_[at] == "host" && code_[at - 3] == "__attribute__") edits_.remove({at - 3, at + 3});
    }
    // A constant expression never gets there, and nvcc lets device code call such a function.
    for (Index at = d.body; d.is_constexpr && at < d.tokens.end; ++at) {
      if (code_[at] != "throw" || !code_.is_one_of(at - 1, {";", "{", "}", ")", "else"})) continue;
      Index end = at;
      while (end < d.tokens.end && code_[end] != ";") end = code_.after(end);
      edits_.replace({at, end}, "__trap()");
    }
  }

  void adapt_field(const Declaration& d) {
    if (!code_.is_users(d.tokens.begin)) return;
    if (obstacles_.is_pointer(d.type) && obstacles_.in(d.type, d))
      edits_.replace(d.type, pointee_of(d) + '*');
    const Range value{obstacles_.initializer_of(d), d.tokens.end - 1};
    if (d.names.size() == 1 && !value.empty() && obstacles_.in(value, d)) {
      edits_.replace(value, formatted("= __cukiln_host_value<decltype({})>()", code_[d.name]));
    }
  }

  /// A call that is passed the pointer would look inside its class too, so it stays incomplete
  /// unless a trait follows it.
  std::string pointee_of(const Declaration& field) {
    if (!selection_.followed_pointers.contains(code_.symbol(field.name)))
      return "__cukiln_host_result";
    return result_.placeholders.unknown(field.name);
  }

  /// nvcc takes a `const float` where a constant is needed.
  void fold_constant(const Declaration& d) {
    if (!d.is_const || d.is_constexpr || d.is_device || d.is_extern || d.is_qualified ||
        !code_.is_users(d.name))
      return;
    if (obstacles_.is_pointer(d.type) || code_[obstacles_.initializer_of(d)] == ";") return;
    for (Index at = d.type.begin; at < d.type.end; ++at) {
      if (obstacles_.record_named(at, d) != kNone) return;
    }
    edits_.insert(d.type.begin, "constexpr");
  }

  void keep_record(Index index) {
    const Declaration& d = outline_[index];
    const Index close = code_.partner(d.body);
    edits_.keep({d.tokens.begin, d.body + 1});
    edits_.keep({d.is_enum || d.members_end == index + 1 ? d.body : close, d.tokens.end});
    keep_all(index + 1, d.members_end);
    const bool has_unknown_layout = obstacles_.to_layout(index).has_value();
    const bool is_lost_field = d.is_field() && d.name != kNone && obstacles_.to_layout(d.parent);
    if (d.has_host_objects() || (d.has_objects && (has_unknown_layout || is_lost_field))) {
      edits_.remove({d.specifiers, d.type.begin});
      edits_.remove({outline_.syntax.after_attributes(close + 1), d.tokens.end - 1});
      if (d.name == kNone && !d.is_enum)
        edits_.insert(d.body, formatted("__cukiln_unnamed_{}", unnamed_++));
    }
    if (!has_unknown_layout) return;
    hide_layout(outline_, obstacles_, index, edits_);
    result_.host_records.push_back(index);
  }

  const Outline& outline_;
  const Code& code_;
  Obstacles& obstacles_;
  const Selection& selection_;
  Pruned result_;
  Edits& edits_;
  HostFunctions functions_;
  std::set<std::pair<Index, std::string>> opened_;  ///< Namespaces, with the scope around them.
  std::set<std::pair<Index, Symbol>> hidden_;       ///< Names that `keep_name` has declared.
  int unnamed_ = 0;
};

}  // namespace

Pruned prune(const Outline& outline, Obstacles& obstacles, const Selection& selection) {
  return Pruner(outline, obstacles, selection).run();
}

}  // namespace cukiln::source
