#include "source/reach/reach.hpp"

#include <algorithm>
#include <utility>

#include "source/reach/conditions.hpp"
#include "source/reach/host_type.hpp"
#include "source/reach/signature.hpp"

namespace cukiln::source {
namespace {

class Reach {
 public:
  Reach(const Outline& outline, Obstacles& obstacles, const NameFollower::Includes& includes)
      : outline_(outline),
        code_(outline.code),
        obstacles_(obstacles),
        names_(
            outline, [this](Index index, Index from) { propose(index, from); }, includes,
            result_.lacks),
        is_proposed_(outline.size()),
        is_reached_(outline.scopes.size()) {
    result_.kept.resize(outline.size());
    result_.reached_from.resize(outline.size(), kNone);
  }

  Selection run(Range names) {
    names_.associate(Scopes::kGlobal, kNone);
    for (Index index = 0; index < outline_.size(); ++index) {
      const Declaration& d = outline_[index];
      if (outline_.author_of(d) == Author::nvrtc && d.kind == Kind::record)
        is_reached_[d.inner] = true;
      if (!code_.is_users(d.tokens.begin) || d.is_member) continue;
      if (is_root(index, names.empty())) {
        is_proposed_[index] = true;
        keep(index);
      } else if (d.kind == Kind::assertion && !obstacles_.in(d.tokens, d)) {
        assertions_.push_back(index);
      }
    }
    Declaration request;
    request.home = Scopes::kGlobal;
    names_.follow(names, request);
    while (keep_proposed() || keep_known_parts() || keep_deduced_results() || keep_assertions()) {
    }
    keep_names_of_templates();
    note_questions();
    return std::move(result_);
  }

 private:
  using Kind = Declaration::Kind;

  struct Proposal {
    Index index;
    std::optional<Conditions> conditions{};
  };
  struct Part {
    Index function;
    Range range;
  };

  bool is_root(Index index, bool checks_templates) {
    const Declaration& d = outline_[index];
    const Obstacles::Mode& mode = obstacles_.mode();
    const bool is_in_source = outline_.author_of(d) == Author::source;
    if (d.kind == Kind::instantiation) {
      return mode.relocatable && !d.is_extern && is_in_source && !obstacles_.in(d.tokens, d) &&
             (d.is_device || d.is_kernel || outline_.syntax.is_class_key(d.specifiers + 1));
    }
    if (d.kind == Kind::other)
      return is_in_source && (d.is_kernel || d.is_device || code_[d.specifiers] == "asm");
    if (d.is_template && !(is_in_source && checks_templates) &&
        !(mode.relocatable && d.is_specialization && d.template_parameters.empty()))
      return false;
    if (d.is_kernel)
      return d.body != kNone || d.kind != Kind::function || !obstacles_.in(d.tokens, d);
    if (d.kind == Kind::variable || d.has_objects) {
      if (d.is_constexpr && !is_in_source) return false;
      return d.is_device || (mode.default_device && !d.is_const && !d.is_constexpr && is_in_source);
    }
    if (d.kind != Kind::function || d.body == kNone || d.home == kNone) return false;
    const bool is_external = !d.is_inline && !d.is_static && !d.is_constexpr && !d.is_template;
    const bool is_exported =
        mode.relocatable &&
        (is_external || (d.is_specialization && d.template_parameters.empty() && !d.is_inline));
    const bool is_for_device_alone = d.is_device && !d.is_host && (is_in_source || is_external) &&
                                     !(d.is_template && d.is_qualified);
    return (is_exported || is_for_device_alone) && !obstacles_.is_host_function(index);
  }

  void propose(Index index, Index from) {
    if (is_proposed_[index]) return;
    is_proposed_[index] = true;
    const Declaration& d = outline_[index];
    if (d.home == kNone || d.kind == Kind::instantiation || outline_.author_of(d) == Author::nvrtc)
      return;
    result_.reached_from[index] = from;
    proposals_.push_back({index});
  }

  /// Whether it kept any.
  bool keep_proposed() {
    bool has_kept = false;
    std::vector<Proposal> waiting;
    while (!proposals_.empty()) {
      Proposal proposal = std::move(proposals_.back());
      proposals_.pop_back();
      if (can_be_chosen(proposal)) {
        keep(proposal.index);
        has_kept = true;
      } else {
        waiting.push_back(std::move(proposal));
      }
    }
    proposals_ = std::move(waiting);
    return has_kept;
  }

  bool can_be_chosen(Proposal& proposal) {
    const Declaration& d = outline_[proposal.index];
    if (d.is_member ? result_.kept[d.parent] == Kept::nothing
                    : !outline_.scopes[d.home].is_namespace && !is_reached_[d.home])
      return false;
    if (d.is_operator && code_[d.name + 1].starts_with("\"\"")) {
      return names_.has_literal(code_[d.name + 1] == "\"\"" ? code_[d.name + 2]
                                                            : code_[d.name + 1].substr(2));
    }
    if (!proposal.conditions) proposal.conditions = conditions_of(outline_, obstacles_, d);
    return std::ranges::all_of(*proposal.conditions,
                               [&](const Condition& it) { return holds(it, d); });
  }

  bool holds(const Condition& condition, const Declaration& d) const {
    if (const Symbol type = condition.vector_type; type != 0) {
      return names_.has_named(type) ||
             names_.has_named(code_.symbol_of(std::string("make_").append(code_.spelling(type))));
    }
    return names_.most_arguments_of(code_.symbol(d.name)) > condition.deduced_from ||
           std::ranges::any_of(condition.records,
                               [&](Index record) { return is_reached_[record]; });
  }

  /// Code that names a function template must still find one, though none can be chosen.
  void keep_names_of_templates() {
    for (const Proposal& proposal : proposals_) {
      const Declaration& d = outline_[proposal.index];
      const bool is_free =
          d.kind == Kind::function && !d.is_member && !d.is_qualified && !d.is_operator;
      if (is_free && d.is_template && !d.is_specialization &&
          result_.kept[proposal.index] == Kept::nothing)
        result_.kept[proposal.index] = Kept::name;
    }
  }

  void note_questions() {
    result_.followed_pointers = names_.followed_pointers();
    result_.asks_about_types = names_.asks_about_types();
    for (Index index = 0; index < outline_.size(); ++index) {
      const Declaration& d = outline_[index];
      if (result_.kept[index] == Kept::name && d.kind == Kind::variable && d.is_member &&
          !d.is_template && d.names.size() == 1 && code_.is_users(d.name) &&
          outline_[d.parent].name != kNone && names_.is_inspected(d.names.front()))
        result_.inspected.insert(index);
      if (result_.kept[index] == Kept::signature && names_.is_inspected(code_.symbol(d.name)))
        result_.inspected.insert(index);
    }
  }

  void keep(Index index) {
    const Declaration& d = outline_[index];
    if (result_.kept[index] != Kept::nothing) return;
    if (d.rival != kNone) return keep_rival(index);
    if (d.kind == Kind::deduction_guide && obstacles_.in(d.tokens, d)) return;
    if (const MaybeObstacle obstacle = obstacles_.to_name(index)) {
      names_.note_lack(obstacle->word, obstacle->scope);
      result_.kept[index] = Kept::name;
      return;
    }
    result_.kept[index] = Kept::whole;
    if (d.kind == Kind::record) {
      keep_record(index);
    } else if (d.kind == Kind::function) {
      keep_function(index);
    } else {
      follow(d.tokens, d);
    }
    if (d.kind == Kind::using_declaration && d.is_operator) keep_an_operator(d);
    if (result_.kept[index] == Kept::nothing || d.home == kNone || d.is_field()) return;
    for (const Symbol name : d.names) {
      if (!d.is_enum || name == code_.symbol(d.name)) names_.follow_overloads(name, d, d.name);
    }
  }

  void follow(Range range, const Declaration& d) {
    names_.follow(range, d);
    const auto& pragmas = code_.pragmas();
    for (auto pragma = std::ranges::upper_bound(pragmas, range.begin, {}, &Pragma::next_token);
         pragma != pragmas.end() && pragma->next_token < range.end; ++pragma) {
      if (pragma->text.starts_with("unroll")) names_.follow_words(pragma->text, pragma->next_token);
    }
  }

  void keep_rival(Index index) {
    propose(outline_[index].rival, result_.reached_from[index]);
    result_.kept[index] = Kept::name;
  }

  void keep_record(Index index) {
    const Declaration& d = outline_[index];
    if (d.is_friend || d.body == kNone) {
      if (!d.is_friend) is_reached_[d.inner] = true;
      if (d.is_friend && obstacles_.in(d.tokens, d)) result_.kept[index] = Kept::nothing;
      return follow(d.tokens, d);
    }
    is_reached_[d.inner] = true;
    const Index from = d.name != kNone ? d.name : d.body;
    names_.associate(outline_.scopes.namespace_of(d.inner), from);
    follow({d.tokens.begin, d.is_enum ? code_.after(d.body) : d.body}, d);
    const Index declarators = outline_.syntax.after_attributes(code_.after(d.body));
    follow({code_.after(d.body), d.has_host_objects() ? declarators : d.tokens.end}, d);

    const MaybeObstacle layout = obstacles_.to_layout(index);
    if (layout) names_.note_lack(layout->word, layout->scope);
    for (Index member = index + 1; member < d.members_end; member = outline_[member].members_end) {
      const Declaration& m = outline_[member];
      if (m.kind == Kind::variable && m.is_field() && layout) {
        result_.kept[member] = Kept::name;
      } else if (is_needed_unnamed(m, layout.has_value())) {
        propose(member, from);
      }
    }
    for (const Index member : outline_.scopes[d.inner].members) {
      const Declaration& m = outline_[member];
      if (!m.is_member && (m.is_constructor || m.is_operator)) propose(member, from);
    }
  }

  bool is_needed_unnamed(const Declaration& m, bool has_unknown_layout) {
    if (m.kind == Kind::assertion) return !has_unknown_layout && !obstacles_.in(m.tokens, m);
    if (m.kind == Kind::other) return !m.is_friend || !obstacles_.in(m.tokens, m);
    if (m.kind == Kind::using_declaration && !m.is_operator) {  // It may inherit constructors.
      for (Index at = m.type.begin; at < m.name && m.name != kNone; ++at) {
        if (code_.symbol(at) == code_.symbol(m.name)) return true;
      }
    }
    return m.kind == Kind::label || m.is_field() || m.is_constructor || m.is_operator ||
           m.is_virtual;
  }

  void keep_function(Index index) {
    const Declaration& d = outline_[index];
    Kept& kept = result_.kept[index];
    if (d.is_virtual) result_.virtual_names.insert(d.is_constructor ? 0 : code_.symbol(d.name));
    if (obstacles_.is_host_function(index) || obstacles_.needs_unknown_layout(d)) {
      if (d.body != kNone && signature_parts(outline_, d).deduces_result) deduced_.push_back(index);
      kept = can_be_declared(d) ? Kept::signature : Kept::nothing;
      if (kept == Kept::nothing) return;
      for (const Range range : signature_parts(outline_, d).all()) parts_.push_back({index, range});
    } else if (const MaybeObstacle obstacle = obstacles_.to_body(index)) {
      names_.note_lack(obstacle->word, obstacle->scope);
      kept = Kept::trap;
      const bool needs_body = signature_parts(outline_, d).deduces_result;
      follow({d.tokens.begin, needs_body ? d.tokens.end : code_.partner(d.tokens.end - 1)}, d);
    } else {
      follow(d.tokens, d);
    }
  }

  bool can_be_declared(const Declaration& d) const {
    if (d.is_qualified || d.is_specialization) return false;
    if (d.is_operator) return !code_.is_one_of(d.name + 1, {"new", "delete"}) || d.is_member;
    if (d.is_member || d.names.empty()) return true;
    // A launcher would make its kernel's name ambiguous, and C has no overloads.
    return std::ranges::none_of(
        outline_.scopes.declared_in(d.home, d.names.front()), [&](Index other) {
          return outline_[other].is_kernel ||
                 (d.is_extern_c && &outline_[other] < &d && outline_[other].is_extern_c);
        });
  }

  /// `using ns::operator+;` needs one to exist.
  void keep_an_operator(const Declaration& d) {
    const Reference target = outline_.scopes.resolve(d.type.begin, d);
    if (target.kind != Reference::Kind::space) return;
    for (const Index index : outline_.scopes[target.scope].members) {
      const Declaration& other = outline_[index];
      if (other.is_operator && &other < &d &&
          code_.text_of({other.name, other.full_name.end}) == code_.text_of({d.name, d.type.end}))
        return keep(index);
    }
  }

  /// A host function reaches no class, unless its type may be asked for. A type that device code
  /// has no use for can't be that of an argument, so the declaration does without it.
  bool keep_known_parts() {
    const std::size_t count = std::erase_if(parts_, [&](const Part& part) {
      const Declaration& d = outline_[part.function];
      const bool is_held = part.range.begin != d.tokens.begin || !d.is_template;
      if (is_held ? obstacles_.to_object(part.range, d) : obstacles_.in(part.range, d)) return true;
      const bool is_only_declared = d.body == kNone && d.is_template;
      const bool is_inspected =
          d.is_operator ? is_only_declared : names_.is_inspected(code_.symbol(d.name));
      if (!is_inspected && !has_only_reached(part.range, d, false, 0) &&
          !(names_.asks_about_types() &&
            takes_converting_class(outline_, obstacles_, d, part.range)))
        return false;
      result_.known_parts.insert(part.range.begin);
      follow(part.range, d);
      return true;
    });
    return count > 0;
  }

  /// A host function whose type is asked for needs the body that its result is deduced from.
  bool keep_deduced_results() {
    const std::size_t count = std::erase_if(deduced_, [&](Index index) {
      const Declaration& d = outline_[index];
      if (!names_.is_inspected(code_.symbol(d.name))) return false;
      // Only a template's body waits until it is needed, so another must be sure to compile.
      const bool is_lazy = d.is_template || (d.is_member && outline_[d.parent].is_template);
      const Range checked{d.tokens.begin, is_lazy ? d.body : d.tokens.end};
      if (obstacles_.needs_unknown_layout(d) || obstacles_.in(checked, d)) return true;
      result_.kept[index] = Kept::trap;
      names_.inspect({d.body, d.tokens.end});
      follow(d.tokens, d);
      return true;
    });
    return count > 0;
  }

  /// Whether the classes that `range` names are reached; or, with `is_strict`, all that it names.
  bool has_only_reached(Range range, const Declaration& d, bool is_strict, int depth) {
    constexpr int kDeepest = 6;
    for (Index at = range.begin; at < range.end; ++at) {
      if (!outline_.syntax.starts_name(at) && !(code_[at - 1] == "::" && code_.is_name(at)))
        continue;
      Index start = at;
      while (code_[start - 1] == "::" && code_.is_name(start - 2)) start -= 2;
      for (const Index index : outline_.scopes.resolve(start, d, at).declarations) {
        const Declaration& other = outline_[index];
        const Author author = outline_.author_of(other);
        if (author == Author::nvrtc || author == Author::stand_in ||
            result_.kept[index] >= Kept::signature)
          continue;
        if (other.kind == Kind::record ? is_reached_[other.inner] || (other.is_enum && !is_strict)
                                       : other.is_field())
          continue;
        if (is_strict || depth == kDeepest || other.kind == Kind::record ||
            other.kind == Kind::function)
          return false;
        if (!has_only_reached({other.type.begin, other.tokens.end}, other, false, depth + 1))
          return false;
      }
    }
    return true;
  }

  /// Those of the source file are checked, and those of its headers if they are about kept code.
  bool keep_assertions() {
    const std::size_t count = std::erase_if(assertions_, [&](Index index) {
      const Declaration& d = outline_[index];
      for (Index at = d.tokens.begin; at < d.tokens.end; ++at) {
        const bool is_type = outline_.syntax.starts_name(at);
        if (is_type && obstacles_.to_object({at, outline_.syntax.after_name(at)}, d)) return true;
      }
      if (outline_.author_of(d) != Author::source && !has_only_reached(d.tokens, d, true, 0))
        return false;
      keep(index);
      return true;
    });
    return count > 0;
  }

  const Outline& outline_;
  const Code& code_;
  Obstacles& obstacles_;
  Selection result_;
  NameFollower names_;
  std::vector<bool> is_proposed_;
  std::vector<bool> is_reached_;     ///< By the scope of a record.
  std::vector<Proposal> proposals_;  ///< Named, and waiting for their class or their conditions.
  std::vector<Part> parts_;
  std::vector<Index> deduced_;  ///< Host functions whose result is deduced.
  std::vector<Index> assertions_;
};

}  // namespace

Selection select_reached(const Outline& outline, Obstacles& obstacles, Range names,
                         const NameFollower::Includes& includes) {
  return Reach(outline, obstacles, includes).run(names);
}

}  // namespace cukiln::source
