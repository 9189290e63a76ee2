#include "worker/describe/template_declaration.hpp"

#include <algorithm>
#include <utility>

#include "source/read/filter.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

class TemplateReader {
 public:
  using Index = source::Index;
  using Range = source::Range;
  /// Each is a token, a bracket with what it holds, or a list of template arguments.
  using Terms = std::vector<Range>;

  TemplateReader(const source::Outline& outline, const source::Declaration& d)
      : outline_(outline),
        code_(outline.code),
        syntax_(outline.syntax),
        d_(d),
        header_(syntax_.parameters(d.tokens.begin + 1)) {}

  TemplateDeclaration run(const std::vector<KernelTemplate::TemplateParam>& renamed) {
    std::vector<std::string> new_names;
    new_names.reserve(renamed.size());
    for (const auto& param : renamed) new_names.push_back(param.name);
    for (std::size_t at = 0; at < header_.size(); ++at) positions_.push_back(formatted("${}", at));

    for (const source::Parameter& parameter : header_) add_template_param(parameter, new_names);
    for (const source::Parameter& parameter : syntax_.parameters(d_.parameters))
      add_kernel_param(parameter);
    // Overloads may differ only in their `requires` clauses, or in an `enable_if` as their result.
    const Index end = d_.body != source::kNone ? d_.body : d_.tokens.end - 1;
    for (const Range range : {Range{syntax_.after_term(d_.tokens.begin + 1), d_.specifiers},
                              d_.type, Range{code_.after(d_.parameters), end}}) {
      add_to_signature("", terms_of({range}));
    }
    return std::move(result_);
  }

 private:
  void add_template_param(const source::Parameter& parameter,
                          const std::vector<std::string>& new_names) {
    const Terms terms = terms_of(parameter);
    KernelTemplate::TemplateParam& param = result_.info.template_params.emplace_back();
    param.name = text_of({{parameter.name, parameter.name + 1}});
    param.is_pack = has_ellipsis(parameter);
    param.default_argument = text_of({parameter.default_value}, new_names);
    const bool is_plain_type =
        terms.size() == 1 && code_.is_one_of(terms[0].begin, {"class", "typename"});
    const bool is_template = code_[parameter.type.begin] == "template";
    param.is_type = is_plain_type || names_concept(terms);
    const char* kind = param.is_type ? "type" : is_template ? "template" : "value";
    add_to_signature(formatted("{} {}", kind, param.is_pack),
                     is_plain_type || is_template ? Terms() : terms);
  }

  void add_kernel_param(const source::Parameter& parameter) {
    Terms terms = terms_of(parameter);
    KernelTemplate::KernelParam& param = result_.info.params.emplace_back();
    param.name = text_of({{parameter.name, parameter.name + 1}});
    param.is_pack = has_ellipsis(parameter);
    param.is_pointer = remove_last_pointer(terms);
    bool has_const = false;
    for (Index at = parameter.type.begin; at < parameter.type.end && !is_pointer_sign(at);
         at = syntax_.after_term(at)) {
      has_const = has_const || code_[at] == "const";
    }
    const auto is_no_element = [&](Range term) {
      return is_pointer_sign(term.begin) ||
             (code_[term.begin] == "(" && code_[term.begin - 1] != "decltype");
    };
    param.is_const = param.is_pointer && has_const && std::ranges::none_of(terms, is_no_element);
    param.base_type = text_of(terms);
    add_to_signature(formatted("{} {} {}", param.is_pointer, param.is_const, param.is_pack), terms);
  }

  void add_to_signature(const std::string& kind, const Terms& terms) {
    const std::string type = replaced(text_of(terms, positions_), " ", "");
    result_.signature += formatted("{} {};", kind, type);
    result_.shape += formatted("{} {};", kind, contains(type, "$") ? type : "");
  }

  bool is_pointer_sign(Index at) const { return code_.is_one_of(at, {"*", "&", "&&"}); }

  // The parentheses of `T (*rows)[4]` are terms of their own.
  Terms all_terms_of(Range range) const {
    Terms terms;
    for (Index at = syntax_.after_attributes(range.begin); at < range.end;
         at = syntax_.after_attributes(terms.back().end)) {
      const bool is_declarator =
          code_[at] == "(" && is_pointer_sign(at + 1) && code_[at - 1] != "decltype";
      terms.push_back({at, is_declarator ? at + 1 : syntax_.after_term(at)});
    }
    return terms;
  }

  bool has_ellipsis(const source::Parameter& parameter) const {
    return std::ranges::any_of(all_terms_of(parameter.type),
                               [&](Range term) { return code_[term.begin] == "..."; });
  }

  // Without its name, its attributes, its qualifiers and its `...`.
  Terms terms_of(const source::Parameter& parameter) const {
    Terms terms = all_terms_of(parameter.type);
    std::erase_if(terms, [&](Range term) {
      return term.begin == parameter.name ||
             code_.is_one_of(term.begin, {"const", "volatile", "__restrict__", "__restrict",
                                          "register", "..."});
    });
    return terms;
  }

  // That is the `[]` after the place of the name, or else the `*` before it.
  bool remove_last_pointer(Terms& terms) const {
    auto at = std::ranges::find_if(terms, [&](Range term) {
      return code_.is_one_of(term.begin, {"[", ")"});
    });
    if (at == terms.end() || code_[at->begin] != "[") {
      if (at == terms.begin()) return false;
      --at;
      if (!is_pointer_sign(at->begin) || code_[at->begin - 1] == "::") return false;
    }
    at = terms.erase(at);
    if (at != terms.begin() && at != terms.end() && code_[at[-1].begin] == "(" &&
        code_[at->begin] == ")") {
      terms.erase(at - 1, at + 1);
    }
    return true;
  }

  // Only its declaration tells `Concept T` from `Type value`.
  bool names_concept(const Terms& terms) const {
    Index last = source::kNone;
    if (terms.empty() || syntax_.after_name(terms[0].begin, &last) != terms.back().end ||
        position_of(terms[0].begin) < header_.size()) {
      return false;
    }
    const auto is_concept = [&](Index it) { return code_[outline_[it].specifiers] == "concept"; };
    const auto is_using = [&](Index it) {
      return outline_[it].kind == source::Declaration::Kind::using_declaration;
    };
    const auto found = outline_.scopes.resolve(terms[0].begin, d_).declarations;
    if (!found.empty() && std::ranges::none_of(found, is_using))
      return std::ranges::any_of(found, is_concept);
    return std::ranges::any_of(outline_.scopes.declared_as(code_.symbol(last)), is_concept);
  }

  // Of the template parameter that the token names. It is their count if there is none.
  std::size_t position_of(Index at) const {
    if (!code_.is_name(at) || !syntax_.starts_name(at)) return header_.size();
    const auto found = std::ranges::find_if(header_, [&](const source::Parameter& it) {
      return code_.symbol(it.name) == code_.symbol(at);
    });
    return static_cast<std::size_t>(found - header_.begin());
  }

  // With `names` in place of those of the template parameters.
  std::string text_of(const Terms& terms, const std::vector<std::string>& names = {}) const {
    std::string text;
    for (const Range term : terms) {
      for (Index at = term.begin; at < term.end; ++at) {
        const std::size_t position = position_of(at);
        const bool is_renamed =
            position < std::min(names.size(), header_.size()) && !names[position].empty();
        std::string_view word = is_renamed ? std::string_view(names[position]) : code_[at];
        if (word.starts_with(source::kNvccPrefix)) word.remove_prefix(source::kNvccPrefix.size());
        const bool would_fuse =
            !text.empty() && !word.empty() && is_word_char(text.back()) && is_word_char(word[0]);
        if (would_fuse || (at > term.begin && code_.follows_blank(at))) text += ' ';
        text += word;
      }
    }
    return text;
  }

  const source::Outline& outline_;
  const source::Code& code_;
  const source::Syntax& syntax_;
  const source::Declaration& d_;
  std::vector<source::Parameter> header_;
  /// What the template parameters are called in the signature: `$0`, `$1` and so on.
  std::vector<std::string> positions_;
  TemplateDeclaration result_;
};

}  // namespace

TemplateDeclaration read_template(const source::Outline& outline, const source::Declaration& d,
                                  const std::vector<KernelTemplate::TemplateParam>& renamed) {
  return TemplateReader(outline, d).run(renamed);
}

}  // namespace cukiln::compile
