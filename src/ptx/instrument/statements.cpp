#include "ptx/instrument/statements.hpp"

#include <algorithm>
#include <utility>

#include "ptx/lexer.hpp"

namespace cukiln::ptx {
namespace {

class StatementReader {
 public:
  explicit StatementReader(std::string_view text) : lexer_(text), token_(lexer_.next()) {}

  std::vector<Statement> read() {
    std::vector<Statement> statements;
    while (!token_.empty()) {
      const auto kind = read_statement();
      const auto text = text_of(taken_);
      if (taken_.size() > 1 && taken_.back() == ";") taken_.pop_back();
      statements.push_back({kind, std::exchange(taken_, {}), text});
    }
    return statements;
  }

 private:
  using Kind = Statement::Kind;

  void take(int count = 1) {
    for (; count > 0 && !token_.empty(); --count) {
      taken_.push_back(std::exchange(token_, lexer_.next()));
    }
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    take();
    return true;
  }

  void take_through(std::string_view last) {
    while (!token_.empty() && !accept(last)) take();
  }

  Kind read_statement() {
    if (accept("{")) return Kind::open;
    if (accept("}")) return Kind::close;
    if (token_.starts_with('.')) {
      read_directive();
      return Kind::directive;
    }
    if (accept(";")) return Kind::instruction;
    take();
    if (accept(":")) return Kind::label;
    take_through(";");
    return Kind::instruction;
  }

  // Several directives have no semicolon, and only their grammar tells where they end.
  void read_directive() {
    if (accept(".version")) return take(2);
    if (accept(".address_size")) return take();
    if (accept(".section")) return take_through("}");
    if (accept(".loc")) return read_location();
    if (accept(".target")) return read_list(1);
    if (accept(".file")) return read_list(2);
    while (!token_.empty() && token_ != "{" && !accept(";")) {
      if (accept("=")) return take_through(";");
      if (!taken_.empty() && accept(".pragma")) {  // it is part of a function's heading
        take_through(";");
      } else {
        take();
      }
    }
  }

  void read_list(int tokens_before_comma) {
    take(tokens_before_comma);
    while (accept(",")) take();
  }

  // .loc FILE LINE COLUMN [, function_name LABEL [+ OFFSET], inlined_at FILE LINE COLUMN]
  void read_location() {
    take(3);
    while (accept(",")) {
      take(token_ == "inlined_at" ? 4 : 2);
      if (accept("+")) take();
    }
  }

  Lexer lexer_;
  std::string_view token_;
  std::vector<std::string_view> taken_;
};

}  // namespace

std::vector<Statement> read_statements(std::string_view text) {
  return StatementReader(text).read();
}

std::string_view text_of(Tokens tokens) {
  if (tokens.empty()) return {};
  return {tokens.front().data(), tokens.back().data() + tokens.back().size()};
}

std::vector<Tokens> split_list(Tokens tokens) {
  std::vector<Tokens> items;
  std::size_t start = 0;
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto token = tokens[at];
    if (token == "(" || token == "[" || token == "{") ++depth;
    if (token == ")" || token == "]" || token == "}") --depth;
    if (token != "," || depth != 0) continue;
    items.push_back(tokens.subspan(start, at - start));
    start = at + 1;
  }
  if (!tokens.empty()) items.push_back(tokens.subspan(start));
  return items;
}

Instruction::Instruction(const Statement& statement) {
  Tokens rest = statement.tokens;
  const auto next_is = [&](std::string_view start) {
    return !rest.empty() && rest.front().starts_with(start);
  };
  const auto take = [&] {
    return rest.empty() ? std::string_view() : std::exchange(rest, rest.subspan(1)).front();
  };
  if (next_is("@")) {
    take();
    guard_is_negated = next_is("!");
    if (guard_is_negated) take();
    guard = take();
  }
  const Tokens from_name = rest;
  name = take();
  while (next_is(".") || next_is(":")) {
    if (const auto token = take(); token != ":") {
      modifiers.push_back(token);
    } else if (!next_is(":")) {
      take();
    }
  }
  opcode = text_of(from_name.first(from_name.size() - rest.size()));
  operands = split_list(rest);
}

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

}  // namespace cukiln::ptx
