#include "runtime/template_scan.hpp"

#include <algorithm>
#include <set>

#include "source/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

using MacroNames = std::set<std::string_view>;

int bracket_step(const source::Token& token) {
  if (token == "(" || token == "[" || token == "{") return 1;
  return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

// The position of the bracket that closes the one at `at`, or `at` if no bracket opens there.
std::size_t closing_bracket(source::Tokens tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += bracket_step(tokens[at]);
    if (depth <= 0) break;
  }
  return at;
}

// `at` is at the `<`, and ends up at the header's last token.
TemplateHeader read_template_header(source::Tokens tokens, std::size_t& at,
                                    const MacroNames& macros) {
  TemplateHeader header;
  std::size_t count = 1;
  bool is_certain = true;
  for (int depth = 1; at + 1 < tokens.size();) {
    if (tokens[at + 1] == ";" || tokens[at + 1] == "__global__") break;
    const bool starts_param = depth == 1 && (tokens[at] == "<" || tokens[at] == ",");
    const source::Token& token = tokens[++at];
    // A header's macro may stand for several parameters, as in `<PARAMS>` and `<PARAMS(T)>`.
    const bool may_be_macro = starts_param && at + 1 < tokens.size() && token != "class" &&
                              token != "typename" && token != "int" && token != "bool" &&
                              token != "decltype" && contains(",>(", tokens[at + 1].text);
    if (may_be_macro || (depth == 1 && token == "..." && tokens[at - 1] != "sizeof") ||
        macros.contains(token.text)) {
      is_certain = false;
    }
    header.has_auto = header.has_auto || token == "auto";
    if (token == "," && depth == 1) ++count;
    if (token == "<") ++depth;
    if (token == ">" && --depth == 0) {
      if (is_certain) header.param_count = count;
      break;
    }
    if (token == "(" && at + 1 < tokens.size() && tokens[at + 1] == "auto") header.has_auto = true;
    at = closing_bracket(tokens, at);
  }
  return header;
}

void add_template_headers(source::Tokens tokens, std::string_view identifier,
                          const MacroNames& macros, std::vector<TemplateHeader>& headers) {
  std::optional<TemplateHeader> header;
  bool is_kernel = false;
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    const source::Token& token = tokens[at];
    if (token == "template" && tokens[at + 1] == "<" && tokens[at + 2] != ">") {
      header = read_template_header(tokens, ++at, macros);
    } else if (token == "requires") {  // Its braces do not end the declaration.
      if (tokens[at + 1] == "(") at = closing_bracket(tokens, at + 1);
      if (at + 1 < tokens.size() && tokens[at + 1] == "{") at = closing_bracket(tokens, at + 1);
    } else if (token == ";" || token == "{" || token == "}") {
      header.reset();
      is_kernel = false;
    } else if (token == "__global__") {
      is_kernel = true;
    } else if (token == identifier && tokens[at + 1] == "(" && is_kernel && header) {
      headers.push_back(*header);
    }
  }
}

// Only a comma or a `...` can change the number of parameters, perhaps through another macro.
bool may_add_params(source::Tokens replacement) {
  return std::ranges::any_of(replacement, [](const source::Token& token) {
    return token.is_word() || token == "," || token == "...";
  });
}

}  // namespace

std::vector<TemplateHeader> template_headers_of(const compile::Recipe& recipe,
                                                std::string_view identifier) {
  std::vector<std::vector<source::Token>> texts;
  const auto add_text = [&](std::string_view code) {
    if (contains(code, identifier)) texts.push_back(source::lex(code));
  };
  add_text(recipe.code);
  for (const auto& header : recipe.headers) add_text(header.code);

  MacroNames macros;
  for (const compile::MacroOption& macro : recipe.options.macros) {
    if (may_add_params(source::lex(macro.value)))
      macros.insert(std::string_view(macro.name).substr(0, macro.name.find('(')));
  }
  for (const auto& tokens : texts) {
    for (const source::Token& token : tokens) {
      if (token.kind != source::TokenKind::directive) continue;
      const auto words = source::lex_directive(token);
      if (words.size() > 2 && words[0] == "define" &&
          may_add_params(source::Tokens(words).subspan(2))) {
        macros.insert(words[1].text);
      }
    }
  }
  std::vector<TemplateHeader> headers;
  for (const auto& tokens : texts) add_template_headers(tokens, identifier, macros, headers);
  return headers;
}

}  // namespace cukiln::detail
