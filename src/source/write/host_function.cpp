#include "source/write/host_function.hpp"

#include "source/reach/signature.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

class SignatureKeeper {
 public:
  SignatureKeeper(const Outline& outline, const Selection& selection, const Declaration& d,
                  Edits& edits)
      : outline_(outline),
        code_(outline.code),
        selection_(selection),
        d_(d),
        edits_(edits),
        parts_(signature_parts(outline, d)),
        is_virtual_(may_be_virtual(outline, selection, d)) {}

  void run() {
    const bool is_conversion = d_.is_operator && d_.type.empty();
    const bool has_plain_declarator = code_[d_.type.end] != "(" || code_[d_.type.end + 2] == ")";
    const bool has_result =
        is_known(parts_.result) && is_known(parts_.suffix) && !parts_.deduces_result;
    if (!is_known(parts_.header) || (!has_result && may_be_constrained())) return keep_name();
    if (!has_result && (is_conversion || !has_plain_declarator)) return;

    edits_.keep({d_.tokens.begin, parts_.suffix.end});
    remove_specifiers();
    bool has_all_types = true;
    for (const Parameter& parameter : parts_.parameters)
      has_all_types = keep_parameter(parameter) && has_all_types;
    if (!has_result && !d_.is_constructor)
      edits_.replace(d_.type, is_virtual_ ? "void" : "__cukiln_host_result");
    keep_suffix(has_result);
    end_declaration(has_all_types);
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

  /// The same spelling gives the same type, so that overriding and redeclaring still work.
  std::string placeholder_for(Range type, Index name = kNone) const {
    std::string spelling;
    for (Index at = type.begin; at < type.end; ++at) {
      if (at != name && code_[at + 1] != "::" && code_[at] != "::") spelling += code_[at];
    }
    return formatted("__cukiln_host_type<{}U>", digest_of(spelling).low % UINT32_MAX);
  }

  /// A template whose parameters are the host's still hides other functions of its name, and a
  /// constructor still keeps its class from being an aggregate.
  void keep_name() {
    if (d_.is_operator || d_.is_friend) return;
    edits_.insert(d_.tokens.begin,
                  formatted("{}{}({});", d_.is_constructor ? "" : "__cukiln_host_result ",
                            code_[d_.name], placeholder_for({d_.tokens.begin, parts_.suffix.end})));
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
    std::string type = placeholder_for(parameter.type, parameter.name);
    if (has_type) {
      const Index name = std::min(parameter.name, parameter.type.end);
      type = code_.text_of({parameter.type.begin, name}) + ' ' +
             code_.text_of({name + 1, parameter.type.end});
    } else {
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

  const Outline& outline_;
  const Code& code_;
  const Selection& selection_;
  const Declaration& d_;
  Edits& edits_;
  SignatureParts parts_;
  bool is_virtual_;
};

}  // namespace

void keep_signature(const Outline& outline, const Selection& selection, const Declaration& function,
                    Edits& edits) {
  SignatureKeeper(outline, selection, function, edits).run();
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
