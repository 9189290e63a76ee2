#include "source/read/declarator.hpp"

namespace cukiln::source {
namespace {

class DeclaratorReader {
 public:
  DeclaratorReader(const Code& code, const Syntax& syntax, Declaration& d, Symbol class_name)
      : code_(code), syntax_(syntax), d_(d), class_name_(class_name), at_(d.specifiers) {}

  void run() {
    read_specifiers();
    const Index name = read_declarator_name();
    if (d_.kind == Kind::record && !d_.is_kernel) {
      d_.has_objects = !d_.is_typedef && (name != kNone || (d_.name == kNone && !d_.is_enum));
      read_further_declarators(name);
    } else if (name == kNone) {
      read_unknown();
    } else if (!d_.is_typedef && starts_parameters()) {
      read_function(name);
    } else {
      d_.kind = d_.is_typedef ? Kind::alias : Kind::variable;
      d_.name = name;
      read_further_declarators(name);
    }
    if (d_.kind == Kind::alias) d_.type = {d_.type.begin, at_};
    d_.tokens.end = at_;
  }

 private:
  using Kind = Declaration::Kind;

  bool is_done() const { return at_ >= d_.tokens.end; }

  void read_attributes() {
    for (const Index end = syntax_.after_attributes(at_); at_ < end; ++at_) {
      if (!code_.is_name(at_) || !code_.is_one_of(at_ - 1, {"(", ","})) continue;
      d_.is_tile = d_.is_tile || code_[at_] == "tile_global";
      d_.is_kernel = d_.is_kernel || code_[at_] == "global";
      d_.is_host = d_.is_host || code_[at_] == "host";
      d_.is_device =
          d_.is_device || code_.is_one_of(at_, {"device", "constant", "shared", "managed"});
    }
  }

  /// Whether it took a specifier that is no part of the type.
  bool read_plain_specifier() {
    const std::string_view word = code_[at_];
    if (word == "extern") {
      d_.is_extern = !code_.is_literal(at_ + 1);
      if (!d_.is_extern) d_.is_extern_c = code_[++at_] == "\"C\"";
    } else if (word == "explicit") {
      d_.is_explicit = code_[at_ + 1] != "(";
      if (!d_.is_explicit) at_ = code_.partner(at_ + 1);
    } else if (word == "constexpr" || word == "consteval") {
      d_.is_constexpr = true;
    } else if (word == "inline" || word == "__inline__" || word == "__inline") {
      d_.is_inline = true;
    } else if (word == "static") {
      d_.is_static = true;
    } else if (word == "virtual") {
      d_.is_virtual = true;
    } else if (word == "friend") {
      d_.is_friend = true;
    } else if (word == "typedef") {
      d_.is_typedef = true;
    } else if (!code_.is_one_of(at_, {"template", "mutable", "register", "thread_local", "__thread",
                                      "constinit"})) {
      return false;
    }
    ++at_;
    return true;
  }

  /// Up to the declarator.
  void read_specifiers() {
    d_.type = {kNone, kNone};
    for (bool has_type = false; read_attributes(), !is_done();) {
      if (code_.is_keyword(at_) && read_plain_specifier()) continue;
      const Index start = at_;
      if (code_.is_one_of(at_, {"const", "volatile", "typename", "__restrict__", "__restrict"})) {
        d_.is_const = d_.is_const || code_[at_] == "const";
        ++at_;
      } else if (!read_type(has_type)) {
        break;
      } else {
        has_type = true;
      }
      d_.type.begin = std::min(d_.type.begin, start);
    }
    if (d_.type.begin == kNone) d_.type.begin = at_;
  }

  bool read_type(bool has_type) {
    if (syntax_.is_fundamental_type(at_)) {
      ++at_;
    } else if (syntax_.is_class_key(at_)) {
      read_record();
    } else if (code_[at_] == "decltype") {
      at_ = code_.after(at_ + 1);
      if (code_[at_] == "::") at_ = syntax_.after_name(at_);
    } else {
      Index last = kNone;
      const Index end = syntax_.after_name(at_, &last);
      if (end == at_ || code_[end] == "::" || (code_[end] == "(" && names_constructor(last, end)))
        return false;
      // A word before the type is a macro of a header that was set aside.
      const bool type_follows = code_.is_name(end) || syntax_.is_fundamental_type(end) ||
                                code_.is_one_of(end, {"*", "&"});
      if (has_type && !type_follows) return false;
      at_ = end;
      // One of NVRTC's built-in types, such as `__underlying_type(E)`.
      if (code_[last].starts_with("__") && code_[end] == "(" && code_.is_name(code_.after(end)))
        at_ = code_.after(end);
    }
    return true;
  }

  /// Or a destructor, or a deduction guide.
  bool names_constructor(Index last, Index open) const {
    if (code_[last - 1] == "~") return true;
    if (last == at_) {
      return !code_.is_one_of(open + 1, {"*", "&"}) &&
             (code_.symbol(last) == class_name_ || code_[code_.after(open)] == "->");
    }
    for (Index owner = at_; owner < last; owner = syntax_.after_term(owner)) {
      if (code_.symbol(owner) == code_.symbol(last) && syntax_.after_angles(owner + 1) == last - 1)
        return true;
    }
    return false;
  }

  void read_record() {
    const bool is_enum = code_[at_++] == "enum";
    const bool is_scoped = is_enum && syntax_.is_class_key(at_);
    at_ = syntax_.after_attributes(at_ + (is_scoped ? 1 : 0));
    Index name = kNone;
    Range full_name{at_, syntax_.after_name(at_, &name)};
    // A word before the name is a macro of a header that was set aside.
    if (code_.is_name(full_name.end) && code_[full_name.end] != "final" &&
        code_.is_one_of(full_name.end + 1, {"{", "final"})) {
      name = full_name.end;
      full_name = {name, name + 1};
    }
    at_ = full_name.end + (code_[full_name.end] == "final" ? 1 : 0);
    if (!code_.is_one_of(at_, {":", "{", ";"})) {
      if (d_.is_typedef && name == full_name.begin) d_.names.push_back(code_.symbol(name));
      return;
    }
    while (!is_done() && !code_.is_one_of(at_, {"{", ";"})) {
      at_ = syntax_.after_term(at_);
    }
    d_.kind = Kind::record;
    d_.is_enum = is_enum;
    set_name(name, full_name);
    if (code_[at_] != "{") return;
    d_.body = at_;
    at_ = code_.after(at_);
    if (!is_enum || is_scoped) return;
    for (Index item = d_.body + 1; item < at_; item = syntax_.after_term(item)) {
      if (code_.is_name(item) && code_.is_one_of(item - 1, {"{", ","}))
        d_.names.push_back(code_.symbol(item));
    }
  }

  void set_name(Index name, Range full_name) {
    d_.name = name;
    d_.full_name = full_name;
    if (name == kNone) return;
    d_.is_qualified = code_[name - (code_[name - 1] == "~" ? 2 : 1)] == "::";
    d_.is_specialization = d_.is_specialization || (!d_.is_operator && full_name.end > name + 1);
    if (!d_.is_operator) d_.names.push_back(code_.symbol(name));
  }

  /// Goes past the declarator's name, and returns its last identifier.
  Index read_declarator_name() {
    d_.type.end = at_;
    for (int depth = 0; read_attributes(), !is_done();) {
      Index last = kNone;
      const Index start = at_;
      Index end = syntax_.after_name(at_, &last);
      if (code_[end] == "::" && code_[end + 1] == "*") {
        at_ = end + 1;
      } else if (code_[end + (code_[end] == "::" ? 1 : 0)] == "operator" &&
                 (end == start || code_[end] == "::")) {
        last = end + (code_[end] == "::" ? 1 : 0);
        d_.is_operator = d_.kind != Kind::record || d_.is_kernel;
        at_ = last + (code_.is_one_of(last + 1, {"(", "<"}) ? code_.after(last + 1) - last : 1);
        while (!is_done() && !code_.is_one_of(at_, {"(", ";", ")"})) {
          at_ = code_[at_] == "decltype" ? code_.after(at_ + 1) : syntax_.after_term(at_);
        }
        return finish_name(last, start, depth);
      } else if (end > at_) {
        at_ = end;
        return finish_name(last, start, depth);
      } else if (code_.is_one_of(at_, {"*", "&", "&&", "(", "const", "volatile", "__restrict__",
                                       "__restrict"})) {
        depth += code_[at_] == "(" ? 1 : 0;
        is_pointer_in_parentheses_ = depth > 0 && code_[at_] != "(";
        d_.is_const = code_[at_] == "const" || (d_.is_const && code_[at_] != "*");
        if (++at_; depth == 0) d_.type.end = at_;
      } else if (!code_.is_keyword(at_) || !read_plain_specifier()) {
        break;
      }
    }
    return kNone;
  }

  Index finish_name(Index last, Index start, int depth) {
    const bool is_pointer_to_function = is_pointer_in_parentheses_ && code_[at_] != "(";
    if (d_.kind != Kind::record || d_.is_kernel) set_name(last, {start, at_});
    if (!is_pointer_to_function) {
      while (depth-- > 0 && code_[at_] == ")") ++at_;
    }
    read_attributes();
    return last;
  }

  bool starts_parameters() const {
    if (code_[at_] != "(") return false;
    const Index first = at_ + 1;
    return d_.is_operator || (!code_.is_literal(first) &&
                              !code_.is_one_of(first, {"-", "&", "{", "(", "true", "false",
                                                       "nullptr", "new", "sizeof"}));
  }

  void read_function(Index name) {
    d_.kind = Kind::function;
    d_.parameters = at_;
    const bool has_type = !d_.type.empty();
    d_.is_constructor = !has_type && !d_.is_operator;
    if (d_.is_constructor && !d_.is_member && !d_.is_qualified) d_.kind = Kind::deduction_guide;
    if (d_.is_constructor && d_.kind == Kind::function) d_.names.clear();
    d_.name = name;
    for (at_ = code_.after(at_); read_attributes(), !is_done();) {
      if (code_.is_one_of(at_, {"{", ":", "try"})) return read_body();
      if (code_[at_] == ";") break;
      at_ = std::max(after_requires_clause(code_, syntax_, at_), syntax_.after_term(at_));
    }
    ++at_;
  }

  void read_body() {
    d_.body = at_;
    // The braces of an initializer follow its name.
    while (!is_done() &&
           !(code_[at_] == "{" &&
             (at_ == d_.body || code_.is_one_of(at_ - 1, {")", "}", "...", "try"})))) {
      at_ = code_[at_] == "decltype" ? code_.after(code_.after(at_ + 1)) : code_.after(at_);
    }
    at_ = code_.after(at_);
    while (code_[at_] == "catch") at_ = code_.after(code_.after(at_ + 1));
  }

  /// The rest, up to the `;`.
  void read_further_declarators(Index first) {
    if (d_.kind == Kind::record && first != kNone) d_.names.push_back(code_.symbol(first));
    while (read_attributes(), !is_done() && code_[at_] != ";") {
      const bool starts_another = code_[at_] == ",";
      at_ = syntax_.after_term(at_);
      if (!starts_another) continue;
      while (code_.is_one_of(at_, {"*", "&", "const", "__restrict__"})) ++at_;
      if (code_.is_name(at_)) d_.names.push_back(code_.symbol(at_));
    }
    ++at_;
  }

  /// An unnamed bit-field, the call of a macro whose header was set aside, or a mistake.
  void read_unknown() {
    if (d_.is_member && code_[at_] == ":") {
      d_.kind = Kind::variable;
      return read_further_declarators(kNone);
    }
    while (read_attributes(), !is_done() && code_[at_] != ";" && code_[at_] != "{")
      at_ = code_.after(at_);
    at_ = code_.after(at_);
  }

  const Code& code_;
  const Syntax& syntax_;
  Declaration& d_;
  Symbol class_name_;
  Index at_;
  bool is_pointer_in_parentheses_ = false;
};

/// As in `TEST(a, b) {}` or `DECLARE(a)`, where the header that defines the macro was set aside.
Index after_macro_call(const Code& code, Index at, Symbol class_name) {
  if (!code.is_name(at) || code[at + 1] != "(" || code.symbol(at) == class_name) return at;
  const Index end = code.after(at + 1);
  if (code[end] == "{") return code.after(end);
  const bool starts_line = end < code.size() && code.line(end) != code.line(end - 1);
  return starts_line && (code.is_name(end) || code.is_keyword(end)) ? end : at;
}

}  // namespace

void read_declarators(const Code& code, const Syntax& syntax, Declaration& d, Symbol class_name) {
  if (const Index end = after_macro_call(code, d.specifiers, class_name); end > d.specifiers) {
    d.tokens.end = end;
    return;
  }
  DeclaratorReader(code, syntax, d, class_name).run();
}

Index after_requires_clause(const Code& code, const Syntax& syntax, Index at) {
  if (code[at] != "requires") return at;
  do {
    ++at;
    if (code[at] == "requires") {
      at = code.after(code[at + 1] == "(" ? code.after(at + 1) : at + 1);
    } else {
      at = std::max(syntax.after_name(at), code.after(at));
      if (code[at - 1].starts_with("__") && code[at] == "(") at = code.after(at);
    }
  } while (code.is_one_of(at, {"&&", "||", "and", "or"}));
  return at;
}

}  // namespace cukiln::source
