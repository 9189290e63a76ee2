#include "request/names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cukiln/error.hpp>
#include <memory>

#include "request/variant.hpp"
#include "source/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::size_t kMaxNameBytes = 64 << 10;
constexpr std::string_view kConstantStart = "constexpr(";

bool needs_space(const source::Token& left, const source::Token& right) {
  const char a = left.text.back();
  const char b = right.text.front();
  if (a == ',' || (is_word_char(a) && is_word_char(b))) return true;
  const bool would_fuse = b == '=' || (a == b && contains("+-&|<:", {&a, 1}));
  return would_fuse && left.end() != right.text.data();
}

// Where the bracket that `text` ends with opens.
std::size_t opening_of_last(std::string_view text, char open, char close) {
  int depth = 0;
  for (std::size_t at = text.size(); text.ends_with(close) && at-- > 0;) {
    if (text[at] == ')' && close != ')') {  // It may end a comparison, as in `k<(2 > 1)>`.
      at = opening_of_last(text.substr(0, at + 1), '(', ')');
      if (at == std::string_view::npos) break;
    }
    if (text[at] == close) ++depth;
    if (text[at] == open && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// The demangler writes `float const*`.
std::string tidy_type(std::string_view type) {
  const auto stars = type.find_last_not_of("*&") + 1;
  const auto base = type.substr(0, stars);
  constexpr std::string_view kConst = " const";
  if (!base.ends_with(kConst) || base.ends_with("* const")) return std::string(type);
  return formatted("const {}{}", base.substr(0, base.size() - kConst.size()), type.substr(stars));
}

}  // namespace

std::string canonical_name(std::string_view name) {
  if (name.size() > kMaxNameBytes) {
    throw ArgumentError(formatted("a kernel's name is over {}", readable_size(kMaxNameBytes)));
  }
  const auto tokens = source::lex(name);
  std::string text;
  const source::Token* previous = nullptr;
  for (const auto& token : tokens) {
    if (token.kind == source::TokenKind::directive || contains(token.text, {"\0", 1}) ||
        contains(token.text, "\n")) {
      throw ArgumentError(formatted("'{}' is not a kernel's name", name));
    }
    if (text.empty() && (token == "&" || token == "::")) continue;
    if (previous != nullptr && needs_space(*previous, token)) text += ' ';
    text += token.text;
    previous = &token;
  }
  if (text.empty()) throw ArgumentError("a kernel's name is empty");
  return is_variant(text) ? Variant::parse(text).name() : text;
}

bool is_specialization(std::string_view name) {
  return is_variant(name) || contains(name.substr(0, name.find('(')), "<");
}

std::string constant_name(std::string_view expression) {
  const auto tokens = source::lex(expression);
  int depth = 0;
  bool is_one = !tokens.empty();
  for (const auto& token : tokens) {
    if (token == "(" || token == "[" || token == "{") ++depth;
    if (token == ")" || token == "]" || token == "}") --depth;
    is_one = is_one && depth >= 0 && (depth > 0 || token != ";");
  }
  if (!is_one || depth != 0) throw ArgumentError(formatted("'{}' is no expression", expression));
  return canonical_name(
      formatted("{}{}\n)", kConstantStart, expression));  // it may end in a comment
}

bool is_constant(std::string_view name) { return name.starts_with(kConstantStart); }

std::string_view constant_expression(std::string_view name) {
  return name.substr(kConstantStart.size() - 1);
}

bool needs_cxx20(std::string_view name) {
  if (is_constant(name)) return false;
  return std::ranges::any_of(source::lex(generic_name(name)), [](const source::Token& token) {
    const bool is_hex = token.text.starts_with("0x") || token.text.starts_with("0X");
    return token.kind == source::TokenKind::number &&
           token.text.find_first_of(is_hex ? ".pP" : ".eE") != std::string_view::npos;
  });
}

std::string demangled(std::string_view symbol) {
  // Relocatable code has `__nv_static_LENGTH_ID_` before each symbol with internal linkage.
  if (constexpr std::string_view kStatic = "__nv_static_"; symbol.starts_with(kStatic)) {
    const auto rest = symbol.substr(kStatic.size());
    const auto digits = rest.substr(0, rest.find('_'));
    const auto skipped = digits.size() + parse_unsigned(digits).value_or(rest.size()) + 2;
    if (skipped < rest.size()) symbol = rest.substr(skipped);
  }
  std::string text(symbol);
  if (!symbol.starts_with("_Z")) return text;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(text.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!plain) return text;
  text = replaced(plain.get(), "(anonymous namespace)::", "");
  text = replaced(text, "__nvcc_", "");  // as in `pow`, which the worker renames
  // NVRTC puts what has internal linkage in a namespace of its own making.
  if (text.starts_with("_INTERNAL_") && contains(text, "::")) text.erase(0, text.find("::") + 2);
  return text;
}

Signature split_signature(std::string_view text) {
  if (text.starts_with("void ")) text.remove_prefix(5);
  const auto open = opening_of_last(text, '(', ')');
  Signature signature{std::string(text.substr(0, open)), {}};
  int depth = 0;
  for (std::size_t at = open, start = open + 1; at < text.size(); ++at) {
    if (contains("(<[{", text.substr(at, 1))) ++depth;
    if (contains(")>]}", text.substr(at, 1))) --depth;
    if ((text[at] == ',' && depth == 1) || at + 1 == text.size()) {
      if (at > start) signature.types.push_back(tidy_type(trimmed(text.substr(start, at - start))));
      start = at + 1;
    }
  }
  return signature;
}

std::string_view without_template_arguments(std::string_view name) {
  return name.substr(0, opening_of_last(name, '<', '>'));
}

std::string list_of_kernels(std::vector<std::string> plain, std::vector<std::string> templates) {
  for (auto& name : templates) plain.push_back(name += "<...>");
  std::ranges::sort(plain);
  plain.erase(std::unique(plain.begin(), plain.end()), plain.end());
  return plain.empty() ? "it has no kernels" : "its kernels are " + joined(plain);
}

}  // namespace cukiln::compile
