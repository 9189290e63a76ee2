#include "worker/translate/type_headers.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "source/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

struct ToolkitType {
  std::string_view name;
  std::string_view header;
};

constexpr ToolkitType kToolkitTypes[] = {
    {"__half", "cuda_fp16.h"},
    {"__half2", "cuda_fp16.h"},
    {"half", "cuda_fp16.h"},
    {"half2", "cuda_fp16.h"},
    {"nv_half", "cuda_fp16.h"},
    {"nv_half2", "cuda_fp16.h"},
    {"__nv_bfloat16", "cuda_bf16.h"},
    {"__nv_bfloat162", "cuda_bf16.h"},
    {"nv_bfloat16", "cuda_bf16.h"},
    {"nv_bfloat162", "cuda_bf16.h"},
    {"__nv_fp8_e4m3", "cuda_fp8.h"},
    {"__nv_fp8_e5m2", "cuda_fp8.h"},
    {"cuda::std::complex", "cuda/std/complex"},
};

// `k`, `a::b` and `c` of `k<::a::b, c>`.
std::set<std::string, std::less<>> qualified_names_in(const std::vector<std::string>& texts) {
  std::set<std::string, std::less<>> names;
  for (const std::string& text : texts) {
    const auto tokens = source::lex(text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (!tokens[at].is_word()) continue;
      std::string name(tokens[at].text);
      names.insert(name);
      if (name == "const" || name == "volatile") continue;
      for (; at + 2 < tokens.size() && tokens[at + 1] == "::" && tokens[at + 2].is_word(); at += 2)
        names.insert(name.append("::").append(tokens[at + 2].text));
    }
  }
  return names;
}

// Whether the name is found from the global scope, as more than a class that is only declared.
bool is_defined_globally(const source::Outline& outline, std::string_view name) {
  const auto is_definition = [&](source::Index index) {
    const source::Declaration& d = outline[index];
    return d.kind == source::Declaration::Kind::record
               ? d.body != source::kNone
               : outline.author_of(d) != source::Author::toolkit;
  };
  std::vector<source::Index> scopes{source::Scopes::kGlobal};
  const std::string path = replaced(name, "::", ":");
  bool is_defined = false;
  for (const std::string_view word : split(path, ':')) {
    const source::Symbol symbol = outline.code.symbol_of(word);
    if (symbol == 0) return false;
    is_defined = false;
    for (const source::Index outer : std::exchange(scopes, {})) {
      for (const source::Index scope : outline.scopes.with_nominated(outer)) {
        is_defined = is_defined ||
                     std::ranges::any_of(outline.scopes.declared_in(scope, symbol), is_definition);
        const source::Index inner = outline.scopes.namespace_in(scope, symbol);
        if (inner != source::kNone) scopes.push_back(inner);
      }
    }
  }
  return is_defined;
}

// The headers have identifiers such as `T`, `x` and `width`. The macros that they need or that
// configure them are reserved names, longer names in capitals, and a few of the C library's.
bool may_break_a_header(std::string_view macro) {
  if (macro.starts_with('_') || macro == "assert" || macro == "offsetof") return false;
  return macro.size() <= 2 ||
         std::ranges::any_of(macro, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

std::vector<std::string> missing_type_headers(const source::Outline& outline,
                                              const std::vector<std::string>& names) {
  const auto used = qualified_names_in(names);
  std::vector<std::string> headers;
  for (const auto& [name, header] : kToolkitTypes) {
    if (used.contains(name) && std::ranges::count(headers, header) == 0 &&
        !is_defined_globally(outline, name)) {
      headers.emplace_back(header);
    }
  }
  return headers;
}

std::string epilogue_including(const std::vector<std::string>& headers, const ReadSource& source) {
  std::set<std::string_view> hidden;
  for (const source::Directive* directive : source.directives) {
    if (directive->kind != source::Directive::Kind::define) continue;
    const std::string_view macro = source::leading_word(directive->text);
    if (may_break_a_header(macro) && !source.macros.definition_of(macro).empty())
      hidden.insert(macro);
  }
  std::string before;
  std::string after;
  for (const std::string_view macro : hidden) before += formatted("#undef {}\n", macro);
  // A source that does not include the headers may have a `half` of its own.
  for (const ToolkitType& type : kToolkitTypes) {
    const std::string_view name = type.name;
    if (name.starts_with('_') || contains(name, "::") || !source.outline ||
        !is_defined_globally(*source.outline, name)) {
      continue;
    }
    before += formatted("#define {0} __toolkit_{0}\n", name);
    after += formatted("#undef {}\n", name);
  }
  for (const std::string& header : headers) before += formatted("#include <{}>\n", header);
  // Kernels' names and `#pragma unroll` are expanded later.
  for (const std::string_view macro : hidden)
    after += formatted("#undef {}\n#define {}\n", macro, source.macros.definition_of(macro));
  return before + after;
}

}  // namespace cukiln::compile
