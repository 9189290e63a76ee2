#include "source/write/host_function.hpp"

#include "source/reach/signature.hpp"
#include "support/text.hpp"

namespace cukiln::source {

class HostFunctions::Keeper {
 public:
  Keeper(HostFunctions& all, Index index)
      : all_(all),
        outline_(all.outline_),
        code_(outline_.code),
        selection_(all.selection_),
        d_(outline_[index]),
        edits_(all.pruned_.edits),
        placeholders_(all.pruned_.placeholders),
        parts_(signature_parts(outline_, d_)),
        is_virtual_(may_be_virtual(outline_, selection_, d_)),
        may_be_asked_(
            selection_.asks_about_types && code_.is_users(d_.name) &&
            (d_.is_constructor || d_.is_operator || selection_.inspected.contains(index))) {}

  /// Whether a call can choose it.
  bool run() {
    const bool is_conversion = d_.is_operator && d_.type.empty();
    const bool has_plain_declarator = code_[d_.type.end] != "(" || code_[d_.type.end + 2] == ")";
    const bool has_result =
        is_known(parts_.result) && is_known(parts_.suffix) && !parts_.deduces_result;
    if (!is_known(parts_.header) || (!has_result && may_be_constrained())) {
      keep_name();
      return false;
    }
    if (!has_result && (is_conversion || !has_plain_declarator)) return false;

    edits_.keep({d_.tokens.begin, parts_.suffix.end});
    remove_specifiers();
    bool has_all_types = true;
    for (const Parameter& parameter : parts_.parameters)
      has_all_types = keep_parameter(parameter) && has_all_types;
    if (!has_result && !d_.is_constructor) edits_.replace(d_.type, result_placeholder());
    keep_suffix(has_result);
    end_declaration(has_all_types);
    // A template loses a tie, so the overload that device code means is still chosen.
    if (takes_scalars_ && is_called_implicitly() && !d_.is_template)
      edits_.before[d_.tokens.begin].insert(0, " template <class = void> ");
    if (takes_scalars_ && is_only_converting_constructor()) add_scalar_constructor();
    return true;
  }

 private:
  bool is_known(Range part) const {
    return part.empty() || selection_.known_parts.contains(part.begin);
  }

  /// Whether its result may decide for which arguments a template is a candidate.
  bool may_be_constrained() const {
    for (const Range part : {parts_.result, parts_.suffix}) {
      for (Index at = part.begin; d_.is_template && !is_known(part) && at < part.end; ++at) {
        if (code_.is_one_of(at, {"typename", "decltype", "requires"}) ||
            contains(code_[at], "enable_if"))
          return true;
      }
    }
    return false;
  }

  std::string result_placeholder() {
    if (!may_be_asked_) return is_virtual_ ? "void" : "__cukiln_host_result";
    // A virtual function gets a body, for which a class would have to be complete.
    if (is_virtual_) return placeholders_.unknown(d_.name) + '&';
    const HostType type = host_type_of(outline_, all_.obstacles_, d_.type, d_);
    if (type.kind != HostType::Kind::host_class || may_be_redeclared() ||
        type.is_pointer != (code_[d_.type.end - 1] == "*"))
      return placeholders_.unknown(d_.name);
    std::string result = placeholders_.host_class(type.name);
    for (Index at = d_.type.begin; at < d_.type.end; at = outline_.syntax.after_term(at)) {
      if (code_.is_one_of(at, {"const", "*", "&", "&&"})) result += formatted(" {}", code_[at]);
    }
    return result;
  }

  /// Another declaration may spell the result in another way.
  bool may_be_redeclared() const {
    if (d_.is_member && !d_.is_friend) return false;
    return d_.names.empty() || outline_.scopes.declared_in(d_.home, d_.names.front()).size() > 1;
  }

  bool is_called_implicitly() const {
    return d_.is_member && !d_.is_friend && !is_virtual_ && (d_.is_constructor || d_.is_operator);
  }

  /// Whether it could make a call of a device function ambiguous if it took any scalar.
  bool has_device_rival() const {
    const auto is_for_device = [&](Index other) { return selection_.kept[other] >= Kept::trap; };
    if (!is_called_implicitly()) {
      return d_.is_operator || d_.is_constructor ||
             std::ranges::any_of(outline_.scopes.declared_as(code_.symbol(d_.name)), [&](Index it) {
               return is_for_device(it) && outline_[it].kind == Declaration::Kind::function;
             });
    }
    const bool is_binary = d_.is_operator && !code_.is_one_of(d_.name + 1, {"=", "(", "["});
    return is_binary || (parts_.parameters.size() > 1 &&
                         std::ranges::any_of(outline_.scopes[d_.home].members, [&](Index other) {
                           const Declaration& o = outline_[other];
                           return is_for_device(other) && o.kind == Declaration::Kind::function &&
                                  code_[o.name] == code_[d_.name] &&
                                  outline_.syntax.parameters(o.parameters).size() > 1;
                         }));
  }

  bool is_only_converting_constructor() const {
    if (!d_.is_constructor || d_.is_explicit || parts_.parameters.size() != 1) return false;
    return std::ranges::none_of(outline_.scopes[d_.home].members, [&](Index other) {
      const Declaration& o = outline_[other];
      return o.is_constructor && selection_.kept[other] >= Kept::trap &&
             !outline_.syntax.parameters(o.parameters).empty();
    });
  }

  /// An implicit conversion can't go through a placeholder, as it could through an integer type.
  void add_scalar_constructor() {
    const Range type = parts_.parameters[0].type;
    if (host_type_of(outline_, all_.obstacles_, type, d_).kind != HostType::Kind::any) return;
    edits_.before[d_.tokens.begin].insert(
        0, formatted(" template <unsigned __cukiln_id = {}U> {}(bool, int = "
                     "__cukiln_host_unknown<__cukiln_id>::value);",
                     placeholders_.id_of(type, parts_.parameters[0].name), code_[d_.name]));
  }

  bool may_take_scalars() {
    if (takes_scalars_ || has_device_rival()) return takes_scalars_;
    return takes_scalars_ =
               !d_.is_member || d_.is_friend || is_virtual_ ||
               all_.takes_scalars_
                   .emplace(d_.parent, code_.text_of(d_.full_name), parts_.parameters.size())
                   .second;
  }

  /// As `Placeholders::Takes`.
  unsigned arguments_for(const HostType& type, const Parameter& parameter) {
    using Takes = Placeholders::Takes;
    const bool is_missing = type.kind == HostType::Kind::any;
    // Otherwise it is a class that nothing names, and that nothing converts to.
    if (!all_.obstacles_.to_object(parameter.type, d_)) return type.is_pointer ? Takes::null : 0;
    if (type.is_pointer) return Takes::null;
    if (type.needs_lvalue && !is_missing) return Takes::converting_classes;
    const unsigned from_class = Takes::converting_classes;
    switch (type.family) {
      case HostFamily::string:
        if (code_[type.name.end - 1] != "string") break;
        return from_class | Takes::text | Takes::lists;
      case HostFamily::sequence:
      case HostFamily::map_or_set:
        return from_class | Takes::lists;
      case HostFamily::smart_pointer:
        return from_class | Takes::null;
      case HostFamily::function:
        return from_class | Takes::null | Takes::callables;
      case HostFamily::exception:
      case HostFamily::stream:
        return from_class;
      default:
        break;
    }
    unsigned takes = from_class | Takes::lists;
    if (type.kind == HostType::Kind::record) takes |= Takes::host_holders;
    if (code_[type.name.begin] == "thrust") return takes;  // Its vectors take no scalars.
    if (may_take_scalars())
      takes |= Takes::scalars | (type.family == HostFamily::any ? Takes::classes : 0);
    return takes;
  }

  /// As in `std::function<int(float)>`. Empty if it has a name, which may not be kept.
  std::string call_of(const HostType& type) const {
    Index open = type.name.begin;
    while (open < type.name.end && code_[open] != "(") ++open;
    if (type.family != HostFamily::function || open == type.name.end) return {};
    for (Index at = open; at < code_.partner(open); ++at) {
      if (code_.is_name(at)) return {};
    }
    return "void" + code_.text_of({open, code_.after(open)});
  }

  std::string placeholder_for(const Parameter& parameter) {
    // C++03 has no `declval`, nor what the placeholders that convert need.
    const bool may_convert = may_be_asked_ && code_.symbol_of("declval") != 0;
    if (!may_convert) return placeholders_.parameter(parameter, 0, {});
    const HostType type = host_type_of(outline_, all_.obstacles_, parameter.type, d_);
    return placeholders_.parameter(parameter, arguments_for(type, parameter), call_of(type));
  }

  /// A template whose parameters are the host's still hides other functions of its name, and a
  /// constructor still keeps its class from being an aggregate.
  void keep_name() {
    if (d_.is_operator || d_.is_friend) return;
    edits_.insert(d_.tokens.begin,
                  formatted("{}{}(__cukiln_host_type<{}U>);",
                            d_.is_constructor ? "" : "__cukiln_host_result ", code_[d_.name],
                            placeholders_.id_of({d_.tokens.begin, parts_.suffix.end})));
  }

  /// NVRTC demands the definition of a function that is inline or local to its file.
  void remove_specifiers() {
    for (Index at = d_.specifiers; at < d_.name; at = outline_.syntax.after_term(at)) {
      const Index end = outline_.syntax.after_attributes(at);
      edits_.remove({at, end});
      if (code_.is_one_of(at, {"inline", "__inline__", "__inline", "constexpr", "consteval"}) ||
          (code_[at] == "static" && !d_.is_member)) {
        edits_.remove({at, at + 1});
      }
    }
  }

  /// Whether its type is known.
  bool keep_parameter(const Parameter& parameter) {
    const bool has_type = is_known(parameter.type);
    std::string type;
    if (has_type) {
      const Index name = std::min(parameter.name, parameter.type.end);
      type = code_.text_of({parameter.type.begin, name}) + ' ' +
             code_.text_of({name + 1, parameter.type.end});
    } else {
      type = placeholder_for(parameter);
      edits_.replace(
          parameter.type,
          type + (parameter.name == kNone ? "" : formatted(" {}", code_[parameter.name])));
    }
    if (!parameter.default_value.empty()) {
      edits_.replace(parameter.default_value,
                     type.ends_with(']') ? "0" : formatted("(__cukiln_host_value<{} >())", type));
    }
    return has_type;
  }

  void keep_suffix(bool has_result) {
    for (Index at = parts_.suffix.begin; at < parts_.suffix.end; at = code_.after(at)) {
      if (!has_result && code_.is_one_of(at, {"->", "requires"}))
        return edits_.remove({at, parts_.suffix.end});
      if (!has_result && code_[at] == "(") edits_.remove({at - 1, code_.after(at)});
      if (code_.is_one_of(at, {"override", "final"})) edits_.remove({at, at + 1});
      if (code_.is_one_of(at, {"asm", "__attribute__"})) edits_.remove({at, code_.after(at + 1)});
    }
  }

  void end_declaration(bool has_all_types) {
    const Range ending{parts_.suffix.end, d_.tokens.end};
    const bool is_defaulted = code_[ending.begin + 1] == "default";
    if (code_[ending.begin] == "=" && (!is_defaulted || (has_all_types && !d_.is_friend)))
      return edits_.keep(ending);
    edits_.insert(ending.begin, is_virtual_ ? "{ __trap(); __builtin_unreachable(); }" : ";");
  }

  HostFunctions& all_;
  const Outline& outline_;
  const Code& code_;
  const Selection& selection_;
  const Declaration& d_;
  Edits& edits_;
  Placeholders& placeholders_;
  SignatureParts parts_;
  bool is_virtual_;
  /// A trait or a detector may choose it.
  bool may_be_asked_;
  bool takes_scalars_ = false;
};

void HostFunctions::keep_signature(Index index) {
  if (!Keeper(*this, index).run()) undeclared_.insert(index);
}

bool may_be_virtual(const Outline& outline, const Selection& selection,
                    const Declaration& function) {
  if (function.is_virtual) return true;
  if (function.home == kNone || !outline.scopes[function.home].has_bases || function.is_static ||
      function.is_friend)
    return false;
  if (function.is_member && function.is_template) return false;
  if (function.is_constructor)
    return outline.code[function.name - 1] == "~" && selection.virtual_names.contains(0);
  return selection.virtual_names.contains(outline.code.symbol(function.name));
}

}  // namespace cukiln::source
