#include "source/write/dialect.hpp"

#include <filesystem>

#include "source/read/filter.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

bool has_only_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

class Respeller {
 public:
  Respeller(const Code& code, const Syntax& syntax, Edits& edits)
      : code_(code), syntax_(syntax), edits_(edits) {}

  DialectNeeds run() {
    for (Index at = 0; at < code_.size(); ++at) {
      if (edits_.is_kept[at] == 0) continue;
      const std::string_view text = code_[at];
      if (text == "}") move_class_attributes(at);
      if (code_.file(at).author == Author::toolkit) continue;
      if (text == "register") edits_.remove({at, at + 1});
      if (text == "(") unwrap_compound_literal(at);
      if (text == "[" && code_[at + 1] == "[") respell_attributes(at);
      if (text == "__attribute__") check_gnu_attributes(at);
      if (text == "." && code_.is_one_of(at - 1, {"{", ","}) && code_.is_name(at + 1))
        needs_.cxx20 = true;
      if (code_.is_literal(at) && contains("uUL", text.substr(0, 1)) && !has_only_ascii(text))
        escape_unicode(at);
    }
    for (const Pragma& pragma : code_.pragmas()) {
      if (pragma.text.starts_with("pop_macro") && code_.is_users(pragma.next_token)) {
        needs_.refusals.push_back(
            {pragma.next_token,
             "NVRTC ignores the _Pragma(\"pop_macro\") before this; use #pragma"});
      }
    }
    return std::move(needs_);
  }

 private:
  /// C's `(float2){x, y}` becomes `float2{x, y}`.
  void unwrap_compound_literal(Index at) {
    if (code_[code_.after(at)] != "{" ||
        !code_.is_one_of(at - 1, {"=", ",", "(", "return", "?", ":"}))
      return;
    const Index name = at + (code_[at + 1] == "struct" ? 2 : 1);
    if (syntax_.after_name(name) != code_.partner(at)) return;
    edits_.replace({at, name}, "");
    edits_.remove({code_.partner(at), code_.after(at)});
  }

  /// NVRTC ignores the attribute of `struct S {...} __align__(16)`, but not after the `struct`.
  void move_class_attributes(Index close) {
    Index end = close + 1;
    while (
        code_[end] == "__attribute__" && code_.partner(end + 1) > end + 1 &&
        !code_.is_one_of(end + 3, {"device", "host", "global", "shared", "constant", "managed"})) {
      end = code_.after(end + 1);
    }
    if (end == close + 1) return;
    Index key = code_.partner(close) - 1;
    for (; !syntax_.is_class_key(key); --key) {
      if (code_[key] == ")" &&
          !code_.is_one_of(code_.partner(key) - 1, {"__attribute__", "alignas", "decltype"}))
        return;
      if (code_.is_one_of(key, {";", "{", "}", ""})) return;
      key = std::min(key, code_.partner(key));
    }
    edits_.insert(key + 1, code_.text_of({close + 1, end}));
    edits_.remove({close + 1, end});
  }

  std::string_view attribute_name(Index at) const {
    const std::string_view word = code_[at];
    return word.size() > 4 && word.starts_with("__") && word.ends_with("__")
               ? word.substr(2, word.size() - 4)
               : word;
  }

  /// Whether NVRTC should get it.
  bool check_gnu_attribute(Index at) {
    const std::string_view name = attribute_name(at);
    for (const char* ignored : {"vector_size", "scalar_storage_order", "cleanup", "ms_struct"}) {
      if (name == ignored)
        needs_.refusals.push_back({at, formatted("NVRTC does not have the attribute '{}'", name)});
    }
    return name != "visibility" && name != "abi_tag";
  }

  void check_gnu_attributes(Index at) {
    const auto items = syntax_.items({at + 3, code_.partner(at + 2)});
    for (const Range item : items) {
      if (!check_gnu_attribute(item.begin) && items.size() == 1)
        edits_.replace({at, code_.after(at + 1)}, "");
    }
  }

  /// NVRTC ignores `[[gnu::packed]]`, but not `__attribute__((packed))`.
  void respell_attributes(Index at) {
    const bool are_all_gnu = code_[at + 2] == "using" && attribute_name(at + 3) == "gnu";
    std::string standard;
    std::string gnu;
    bool has_gnu = false;
    for (const Range item : syntax_.items({at + (are_all_gnu ? 5 : 2), code_.partner(at + 1)})) {
      needs_.cxx20 = needs_.cxx20 || attribute_name(item.begin) == "no_unique_address";
      const bool has_prefix = attribute_name(item.begin) == "gnu" && code_[item.begin + 1] == "::";
      const Range rest{item.begin + (has_prefix ? 2 : 0), item.end};
      if (!has_prefix && !are_all_gnu) {
        standard += formatted("[[{}]] ", code_.text_of(item));
      } else if (has_gnu = true; check_gnu_attribute(rest.begin)) {
        gnu += formatted("__attribute__(({})) ", code_.text_of(rest));
      }
    }
    if (has_gnu) edits_.replace({at, code_.after(at)}, standard + gnu);
  }

  /// NVRTC takes each byte of `u8"é"` or `L'é'` for a character.
  void escape_unicode(Index at) try {
    const std::string_view text = code_[at];
    if (leading_word(text).ends_with('R')) {
      return needs_.refusals.push_back(
          {at, "NVRTC misreads a raw Unicode literal that is not ASCII; use \\u escapes"});
    }
    std::string escaped;
    for (const char32_t c :
         std::filesystem::path(std::u8string(text.begin(), text.end())).u32string()) {
      escaped += c < 0x80 ? std::string(1, static_cast<char>(c))
                          : formatted("\\U{:08x}", static_cast<std::uint32_t>(c));
    }
    edits_.replace({at, at + 1}, escaped);
  } catch (const std::filesystem::filesystem_error&) {
    needs_.refusals.push_back({at, "this literal is not UTF-8"});
  }

  const Code& code_;
  const Syntax& syntax_;
  Edits& edits_;
  DialectNeeds needs_;
};

}  // namespace

DialectNeeds respell_for_nvrtc(const Code& code, const Syntax& syntax, Edits& edits) {
  return Respeller(code, syntax, edits).run();
}

}  // namespace cukiln::source
