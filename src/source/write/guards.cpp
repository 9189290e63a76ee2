#include "source/write/guards.hpp"

#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// A kernel's symbol spells out its declaration, so no guard goes into that.
std::vector<Range> kernel_signatures(const Outline& outline) {
  std::vector<Range> signatures;
  for (const Declaration& d : outline.declarations) {
    if (d.is_kernel) signatures.push_back({d.tokens.begin, std::min(d.body, d.tokens.end)});
  }
  return signatures;
}

class QuestionGuard {
 public:
  QuestionGuard(const Outline& outline, Pruned& pruned)
      : outline_(outline), code_(outline.code), pruned_(pruned), edits_(pruned.edits) {}

  void run() {
    const bool has_layouts = !pruned_.host_records.empty();
    const bool has_types = !pruned_.placeholders.of_unknown_type().empty();
    if (!has_layouts && !has_types) return;
    const std::vector<Range> kernels = kernel_signatures(outline_);
    auto kernel = kernels.rbegin();
    // From the end, so that what is inside is enclosed first.
    for (Index at = code_.size(); at-- > 0;) {
      if (edits_.is_kept[at] == 0) continue;
      if (has_layouts) guard_size(at);
      while (kernel != kernels.rend() && kernel->begin > at) ++kernel;
      if (kernel != kernels.rend() && at < kernel->end) continue;
      if (has_layouts) guard_trait(at);
      if (has_types && code_[at] == "<" && code_.is_users(at)) guard_arguments(at);
    }
    if (has_types) guard_standard_traits();
  }

 private:
  bool is_kept(Range range) const {
    return std::all_of(edits_.is_kept.begin() + range.begin, edits_.is_kept.begin() + range.end,
                       [](char it) { return it != 0; });
  }

  void guard_size(Index at) {
    if (!code_.is_one_of(at, {"sizeof", "alignof", "__alignof__"})) return;
    Index end = at + 1;
    while (code_[end] == "*") ++end;
    if (code_[end] != "(" && (!code_.is_name(end) ||
                              !code_.is_one_of(end + 1, {";", ")", ",", "/", "*", "+", "-", "]"})))
      return;
    end = code_.after(end);
    const std::string size =
        code_[at] == "sizeof" ? "" : formatted("sizeof {},", code_.text_of({at + 1, end}));
    edits_.enclose({at, end}, "((unsigned long)::__cukiln_known_size<" + size, ">::value)");
  }

  /// The size that tells when one of the compiler's traits is unknown for its first argument.
  static std::optional<UnknownSize> unknown_size_for(std::string_view trait) {
    const auto is_in = [&](std::string_view traits) {
      return contains(traits, formatted(" {} ", trait));
    };
    if (is_in(" __is_abstract __is_aggregate __is_constructible __is_nothrow_constructible "
              "__is_polymorphic __is_standard_layout __accept_as "))
      return UnknownSize::layout;
    if (is_in(" __has_trivial_destructor __has_unique_object_representations __is_empty __is_pod "
              "__is_trivial __is_trivially_constructible __is_trivially_copyable "
              "__is_trivially_destructible "))
      return UnknownSize::triviality;
    if (is_in(" __is_assignable __is_nothrow_assignable __is_trivially_assignable "))
      return UnknownSize::assignment;
    return std::nullopt;
  }

  void guard_trait(Index at) {
    const std::string_view word = code_[at];
    if (!word.starts_with("__is_") && !word.starts_with("__has_") && word != "__accept_as") return;
    const std::optional<UnknownSize> size = unknown_size_for(word);
    // The stand-ins' `is_convertible` calls `__accept_as<To>`.
    if (!size || code_[at + 1] != (word == "__accept_as" ? "<" : "(")) return;
    const auto arguments = outline_.syntax.items({at + 2, outline_.syntax.after_term(at + 1) - 1});
    if (arguments.empty() || code_[arguments[0].end - 1] == "..." || !is_kept(arguments[0])) return;
    edits_.enclose(arguments[0], "typename ::__cukiln_known_trait<",
                   formatted(", {}>::type", static_cast<int>(*size)));
  }

  /// Whether a template may tell one argument from another. `void_t` and its like don't.
  bool compares_arguments(Index name) const {
    if (code_[name].starts_with("is_") || code_[name] == "same_as") return true;
    return std::ranges::any_of(outline_.scopes.declared_as(code_.symbol(name)),
                               [&](Index index) { return outline_[index].is_specialization; });
  }

  /// As in `is_integral<decltype(host_function())>`.
  void guard_arguments(Index open) {
    const Index end = outline_.syntax.after_angles(open);
    if (end == open || !code_.is_name(open - 1)) return;
    for (const Range argument : outline_.syntax.items({open + 1, end - 1})) {
      const Range type{argument.begin, code_.after(argument.begin + 1)};
      if (code_[type.begin] != "decltype" || code_[type.end] == "::") continue;
      bool has_unknown = false;
      for (Index at = type.begin; at < type.end && !has_unknown; ++at)
        has_unknown = pruned_.placeholders.of_unknown_type().contains(code_.symbol(at));
      if (has_unknown && is_kept(type) && compares_arguments(open - 1))
        edits_.enclose(type, "typename ::__cukiln_known<", ">::type");
    }
  }

  /// For a type that gets to them through an alias or a template's parameter.
  void guard_standard_traits() {
    constexpr std::string_view kUnknown = "::__cukiln_host_unknown<_Id, false, _Real>";
    for (const std::string_view trait :
         {"is_class", "is_enum", "is_floating_point", "is_integral", "is_pointer", "is_same"}) {
      for (const Index index : outline_.scopes.declared_as(code_.symbol_of(trait))) {
        const Declaration& d = outline_[index];
        if (outline_.author_of(d) != Author::stand_in || d.is_specialization ||
            !is_kept({d.tokens.begin, d.tokens.begin + 1}))
          continue;
        const auto specialize = [&](std::string_view more, const std::string& arguments) {
          edits_.insert(
              d.tokens.end - 1,
              formatted("; template <unsigned _Id, class _Real{}> struct {}<{}> : {} {{}}", more,
                        trait, arguments, kUnknown));
        };
        if (trait != "is_same") {
          specialize("", std::string(kUnknown));
        } else {
          specialize(", class _Tp", formatted("{}, _Tp", kUnknown));
          specialize(", class _Tp", formatted("_Tp, {}", kUnknown));
        }
      }
    }
  }

  const Outline& outline_;
  const Code& code_;
  const Pruned& pruned_;
  Edits& edits_;
};

}  // namespace

void guard_questions(const Outline& outline, Pruned& pruned) {
  QuestionGuard(outline, pruned).run();
}

}  // namespace cukiln::source
