#include "source/reach/conditions.hpp"

#include <algorithm>
#include <optional>

namespace cukiln::source {
namespace {

bool is_free_template(const Declaration& d) {
  return d.kind == Declaration::Kind::function && d.is_template && !d.is_specialization &&
         !d.is_member && !d.is_qualified && !d.is_operator && !d.is_kernel;
}

class ConditionFinder {
 public:
  ConditionFinder(const Outline& outline, Obstacles& obstacles, const Declaration& d)
      : outline_(outline),
        code_(outline.code),
        syntax_(outline.syntax),
        obstacles_(obstacles),
        d_(d) {}

  Conditions run() {
    const Index end = std::min(d_.is_operator ? d_.name : kNone, d_.full_name.end);
    for (Index at = d_.full_name.begin; at < end; at = syntax_.after_term(at)) {
      if (code_[at] == "<") require_arguments(at, 0);
    }
    if (d_.is_operator && d_.kind == Declaration::Kind::function && !d_.is_member &&
        !d_.is_qualified)
      require_operands();
    if (is_free_template(d_)) require_deduced_parameters();
    return std::move(conditions_);
  }

 private:
  static constexpr int kDeepest = 16;

  Index after_qualifiers(Index at) const {
    while (at = syntax_.after_attributes(at),
           code_.is_one_of(at, {"const", "volatile", "struct", "class"}))
      ++at;
    return at;
  }

  /// A type that is the same as a pattern has the pattern's class, and so have their arguments.
  void require(Range type, int depth) {
    const Index start = after_qualifiers(type.begin);
    Index last = kNone;
    const Index end = syntax_.after_name(start, &last);
    if (end == start || depth > kDeepest) return;
    if (end < type.end && !code_.is_name(end) &&
        !code_.is_one_of(end, {"*", "&", "&&", "const", "..."}))
      return;
    if (code_[type.end - 1] == "...") return;  // The pack may be empty.
    bool is_direct = false;
    const Index record = obstacles_.record_named(start, d_, &is_direct);
    if (record == kNone && end == start + 1 && is_vector_type(code_[last]) &&
        code_[last] != "uint3" && !code_.is_users(last)) {
      conditions_.push_back({.vector_type = code_.symbol(last)});
      return;
    }
    if (record == kNone) {
      const MaybeObstacle obstacle = obstacles_.in({start, start + 1}, d_);
      if (obstacle && obstacle->kind == Obstacle::Kind::host_class) conditions_.emplace_back();
      return;
    }
    conditions_.push_back({{outline_[record].inner}});
    if (is_direct && code_[last + 1] == "<") require_arguments(last + 1, depth + 1);
  }

  void require_arguments(Index open, int depth) {
    for (const Range argument : syntax_.items({open + 1, syntax_.after_angles(open) - 1}))
      require(argument, depth);
  }

  bool is_deduced(Range type) const {
    for (Index at = type.begin; at < type.end; ++at) {
      if (code_[at - 1] == "<" && std::ranges::count(d_.template_parameters, code_.symbol(at)) > 0)
        return true;
    }
    return false;
  }

  /// Only a `tuple`, or a class derived from one, is an argument for `tuple<T>`.
  void require_deduced_parameters() {
    const auto own = syntax_.parameters(d_.tokens.begin + 1);
    for (const Parameter& parameter : syntax_.parameters(d_.parameters)) {
      const Index start = after_qualifiers(parameter.type.begin);
      if (!parameter.default_value.empty()) continue;
      if (is_vector_type(code_[start])) require(parameter.type, kDeepest);
      bool is_direct = false;
      if (obstacles_.record_named(start, d_, &is_direct) == kNone || !is_direct) continue;
      std::optional<std::size_t> last_deduced;
      for (Index at = start; at < parameter.type.end; ++at) {
        if (!code_.is_one_of(at - 1, {"<", ","}) || !code_.is_one_of(at + 1, {">", ",", "..."}) ||
            !is_direct_argument(at, start))
          continue;
        for (std::size_t position = 0; position < own.size(); ++position) {
          if (code_.symbol(own[position].name) != code_.symbol(at) ||
              !own[position].default_value.empty())
            continue;
          last_deduced = std::max(last_deduced.value_or(0), position);
        }
      }
      if (!last_deduced) continue;
      const std::size_t before = conditions_.size();
      require(parameter.type, kDeepest);
      if (conditions_.size() > before) conditions_.back().deduced_from = *last_deduced;
    }
  }

  bool is_direct_argument(Index at, Index type) const {
    Index last = kNone;
    syntax_.after_name(type, &last);
    return std::ranges::count(syntax_.items({last + 2, syntax_.after_angles(last + 1) - 1}), at,
                              &Range::begin) > 0;
  }

  /// The classes that convert to a record, itself among them. Nothing if any might.
  std::optional<std::vector<Index>> sources_of(const Declaration& record,
                                               bool& takes_numbers) const {
    const Scope& scope = outline_.scopes[record.inner];
    if (scope.has_bases && !record.is_enum) return std::nullopt;
    std::vector<Index> sources{record.inner};
    for (const Index index : scope.members) {
      const Declaration& member = outline_[index];
      if (!member.is_constructor || member.is_explicit || !member.is_member) continue;
      const auto parameters = syntax_.parameters(member.parameters);
      if (parameters.empty()) continue;
      const Index start = after_qualifiers(parameters[0].type.begin);
      if (const Index source = obstacles_.record_named(start, member); source != kNone) {
        sources.push_back(outline_[source].inner);
      } else if (syntax_.is_fundamental_type(start)) {
        takes_numbers = true;
      } else {
        return std::nullopt;
      }
    }
    return sources;
  }

  /// An operand may be converted to its parameter's class, but one of them must have a class.
  void require_operands() {
    std::vector<Index> any;
    bool is_bounded = true;
    for (const Parameter& parameter : syntax_.parameters(d_.parameters)) {
      const Index start = after_qualifiers(parameter.type.begin);
      if (syntax_.is_fundamental_type(start) && code_[start] != "auto") continue;
      bool is_direct = false;
      const Index record = obstacles_.record_named(start, d_, &is_direct);
      bool takes_numbers = false;
      const bool is_exact = record == kNone || (is_direct && is_deduced(parameter.type));
      const auto sources = is_exact ? std::nullopt : sources_of(outline_[record], takes_numbers);
      if (is_exact) require(parameter.type, 0);
      if (sources && !takes_numbers) conditions_.push_back({*sources});
      if (sources) any.insert(any.end(), sources->begin(), sources->end());
      is_bounded = is_bounded && sources;
    }
    if (is_bounded && !any.empty()) conditions_.push_back({std::move(any)});
  }

  const Outline& outline_;
  const Code& code_;
  const Syntax& syntax_;
  Obstacles& obstacles_;
  const Declaration& d_;
  Conditions conditions_;
};

}  // namespace

Conditions conditions_of(const Outline& outline, Obstacles& obstacles, const Declaration& d) {
  if (!d.is_specialization && !d.is_qualified && !d.is_operator && !is_free_template(d)) return {};
  return ConditionFinder(outline, obstacles, d).run();
}

}  // namespace cukiln::source
