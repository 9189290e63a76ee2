#include "properties.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "fixture.hpp"
#include "ptx/outline.hpp"
#include "source/lexer.hpp"
#include "source/messages/diagnostics.hpp"
#include "source/read/directives.hpp"
#include "source/read/kernels.hpp"
#include "support/text.hpp"

namespace cukiln::test {
namespace {

std::size_t line_breaks(std::string_view text) {
  return std::count(text.begin(), text.end(), '\n');
}

std::string broken_by_lexer(std::string_view text) {
  const char* previous = text.data();
  std::size_t line = 1;
  for (const source::Token& token : source::lex(text)) {
    if (token.text.empty() || token.text.data() < previous) return "tokens advance";
    line += line_breaks({previous, token.text.data()});
    if (token.line != line) return "a token knows its line";
    line += line_breaks(token.text);
    previous = token.end();
  }
  return previous <= text.data() + text.size() ? "" : "tokens lie in the text";
}

std::string broken_by_filter(std::string_view text) {
  const source::WordSet renamed{"A"};
  const std::string code = source::filtered(text, {&renamed});
  const bool has_plain_line_ends = !contains(text, "\r");
  if (has_plain_line_ends && line_breaks(code) - line_breaks(text) > 1)
    return "lines keep their numbers";
  source::MacroTable macros;
  const auto directives = source::directives_in(replaced(code, "\n", "\nN"));
  for (const auto& directive : directives) macros.apply(directive);
  macros.definitions_for(text);
  return source::end_of_includes(code) <= code.size() ? "" : "the head lies in the text";
}

std::string broken_by_pruning(std::string_view text) {
  PlainSource plain(text);
  const source::Outline& outline = plain.outline;
  source::Index next = 1;
  for (source::Index index = 0; index < outline.size(); index = outline[index].members_end) {
    if (outline[index].tokens.begin != next || outline[index].tokens.empty())
      return "declarations follow each other";
    next = outline[index].tokens.end;
  }
  if (next + 1 != outline.code.size()) return "each token is in a declaration";
  if (outline.code.first_unmatched() != source::kNone) return {};
  source::find_kernels(outline);
  const Digest first = plain.reached_by("a<A>").written.tokens;
  return plain.reached_by("a<A>").written.tokens == first ? ""
                                                          : "the same names reach the same code";
}

std::string broken_by_ptx_reader(std::string_view text) {
  for (const ptx::Entry& entry : ptx::read_outline(text).entries) {
    if (entry.text.size() > text.size()) return "an entry lies in the text";
  }
  return {};
}

}  // namespace

std::string broken_property(std::string_view text) {
  source::parse_log(text);
  return broken_by_lexer(text) + broken_by_filter(text) + broken_by_pruning(text) +
         broken_by_ptx_reader(text);
}

}  // namespace cukiln::test

// The entry for libFuzzer: see fuzz.sh.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const auto broken = cukiln::test::broken_property({reinterpret_cast<const char*>(bytes), size});
  if (broken.empty()) return 0;
  std::fprintf(stderr, "not true: %s\n", broken.c_str());
  std::abort();
}
