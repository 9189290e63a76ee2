#include "source/read/split.hpp"

#include <utility>

#include "source/read/declarator.hpp"

namespace cukiln::source {
namespace {

class Splitter {
 public:
  Splitter(const Code& code, Syntax& syntax) : code_(code), syntax_(syntax) {}

  std::vector<Declaration> run(Range range) {
    all_.reserve((range.end - range.begin) / 24);
    read_all(range, kNone, 0);
    return std::move(all_);
  }

 private:
  using Kind = Declaration::Kind;

  /// Real code nests far less. What lies deeper stays in one piece.
  static constexpr int kDeepest = 200;

  void read_all(Range range, Index parent, int depth) {
    for (Index at = range.begin; at < range.end;) {
      Declaration d;
      d.tokens = {at, range.end};
      d.specifiers = at;
      d.parent = parent;
      d.is_member = parent != kNone && all_[parent].kind == Kind::record;
      d.is_extern_c = parent != kNone && !d.is_member && all_[parent].is_extern_c;
      read_one(d, d.is_member ? code_.symbol(all_[parent].name) : 0);
      at = d.tokens.end = std::clamp(d.tokens.end, at + 1, range.end);
      if (d.body >= at) d.body = kNone;
      learn_names(d);

      const auto index = static_cast<Index>(all_.size());
      const bool has_members = d.kind == Kind::block || (d.kind == Kind::record && !d.is_enum);
      const Index body = has_members && depth < kDeepest ? d.body : kNone;
      all_.push_back(std::move(d));
      if (body != kNone) read_all({body + 1, code_.partner(body)}, index, depth + 1);
      all_[index].members_end = static_cast<Index>(all_.size());
    }
  }

  void read_one(Declaration& d, Symbol class_name) {
    if (read_block(d)) return;
    read_template_headers(d);
    const Index at = syntax_.after_attributes(d.specifiers);
    if (code_[at] == ";") {
      d.tokens.end = at + 1;
    } else if (code_[at + 1] == ":" && code_.is_one_of(at, {"public", "private", "protected"})) {
      d.kind = Kind::label;
      d.tokens.end = at + 2;
    } else if (code_.is_one_of(at, {"static_assert", "using", "namespace", "concept", "asm"})) {
      d.tokens.end = after_semicolon(at, d.tokens.end);
      read_keyword_declaration(d, at);
    } else {
      const bool is_instantiation =
          code_[at] == "template" || (code_[at] == "extern" && code_[at + 1] == "template");
      read_declarators(code_, syntax_, d, class_name);
      if (is_instantiation) d.kind = Kind::instantiation;
    }
  }

  Index after_semicolon(Index at, Index limit) const {
    while (at < limit && code_[at] != ";") at = code_.after(at);
    return at + 1;
  }

  bool read_block(Declaration& d) const {
    Index at = d.tokens.begin;
    if (code_[at] == "extern" && code_.is_literal(at + 1) && code_[at + 2] == "{") {
      d.is_extern_c = code_[at + 1] == "\"C\"";
      at += 2;
    } else {
      d.is_inline = code_[at] == "inline";
      if (code_[at + (d.is_inline ? 1 : 0)] != "namespace") return false;
      d.full_name.begin = at = syntax_.after_attributes(at + (d.is_inline ? 2 : 1));
      while (code_.is_name(at) || code_.is_one_of(at, {"::", "inline"})) ++at;
      d.full_name.end = at;
      at = syntax_.after_attributes(at);
      if (code_[at] != "{") return false;
    }
    d.kind = Kind::block;
    d.body = at;
    d.tokens.end = code_.after(at);
    return true;
  }

  void read_template_headers(Declaration& d) {
    Index& at = d.specifiers;
    while (code_[at] == "template" && code_[at + 1] == "<") {
      learn_values_before_their_use(at + 1);
      const Index end = syntax_.after_angles(at + 1);
      if (end == at + 1) return;
      d.is_template = true;
      d.is_specialization = d.is_specialization || end == at + 3;
      for (const Parameter& parameter : syntax_.parameters(at + 1)) {
        if (parameter.name == kNone) continue;
        const Symbol name = code_.symbol(parameter.name);
        d.template_parameters.push_back(name);
        if (code_[parameter.type.begin] == "template") {
          syntax_.learn_template(name);
        } else if (!code_.is_one_of(parameter.name - 1, {"class", "typename", "..."})) {
          syntax_.learn_value(name);
        }
      }
      at = after_requires_clause(code_, syntax_, end);
    }
  }

  /// For `template <int N, bool = N < 4>`.
  void learn_values_before_their_use(Index at) {
    for (; code_[at] != ">" && code_[at] != ";" && !code_[at].empty(); at = code_.after(at)) {
      const bool follows_type = syntax_.is_fundamental_type(at - 1) || code_.is_name(at - 1);
      if (code_.is_name(at) && follows_type) syntax_.learn_value(code_.symbol(at));
    }
  }

  void read_keyword_declaration(Declaration& d, Index at) const {
    const Index last = d.tokens.end - 1;
    if (code_[at] == "static_assert") {
      d.kind = Kind::assertion;
    } else if (code_[at] == "namespace" || code_[at + 1] == "namespace") {
      d.kind = Kind::using_directive;
      if (code_[at] == "namespace") d.name = at + 1;
      d.type = {at + (code_[at] == "namespace" ? 3 : 2), last};
    } else if (const Index equals = syntax_.after_attributes(at + 2); code_[equals] == "=") {
      d.kind = Kind::alias;
      d.name = at + 1;
      d.full_name = {d.name, d.name + 1};
      d.names = {code_.symbol(d.name)};
      d.type = {equals + 1, last};
    } else if (code_[at] == "using") {
      d.kind = Kind::using_declaration;
      d.type = {at + 1, last};
      for (const Range item : syntax_.items(d.type)) {
        const Index end =
            syntax_.after_name(item.begin + (code_[item.begin] == "typename" ? 1 : 0), &d.name);
        d.is_operator = code_[end + 1] == "operator";
        if (d.is_operator) d.name = end + 1;
        if (!d.is_operator && d.name != kNone) d.names.push_back(code_.symbol(d.name));
      }
    }
  }

  void learn_names(const Declaration& d) {
    const bool is_template = d.is_template && !(d.kind == Kind::variable && d.is_qualified);
    for (const Symbol name : d.names) {
      if (is_template || d.kind == Kind::using_declaration) {
        syntax_.learn_template(name);
      } else if (d.kind == Kind::variable || d.is_enum) {
        syntax_.learn_value(name);
      }
    }
  }

  const Code& code_;
  Syntax& syntax_;
  std::vector<Declaration> all_;
};

}  // namespace

std::vector<Declaration> split_declarations(const Code& code, Syntax& syntax, Range range) {
  return Splitter(code, syntax).run(range);
}

}  // namespace cukiln::source
