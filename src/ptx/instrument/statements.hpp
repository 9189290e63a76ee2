// A PTX module as a flat list of statements.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace cukiln::ptx {

using Tokens = std::span<const std::string_view>;

struct Statement {
  /// A function's heading is a directive. `open` and `close` are the braces of a scope.
  enum class Kind { directive, instruction, label, open, close };

  Kind kind = Kind::directive;
  /// Views into the text, without the semicolon.
  std::vector<std::string_view> tokens;
  /// From the first token to the end, with the semicolon.
  std::string_view text;
};

/// Every token of any text lands in exactly one statement. It takes linear time.
std::vector<Statement> read_statements(std::string_view text);

/// From the first token to the last, with whatever lies between them.
std::string_view text_of(Tokens tokens);

/// Cuts at the commas that are in no brackets.
std::vector<Tokens> split_list(Tokens tokens);

/// `@!p ld.shared::cta.u32 a, [b+4]`, taken apart. It refers to its statement's tokens.
struct Instruction {
  explicit Instruction(const Statement& statement);

  /// Whether it has a modifier, which counts without its `::` suffix.
  bool has(std::string_view modifier) const;
  bool has_any(std::initializer_list<std::string_view> wanted) const {
    return std::ranges::any_of(wanted, [&](auto one) { return has(one); });
  }

  /// `p`, or empty.
  std::string_view guard;
  bool guard_is_negated = false;
  /// `ld`
  std::string_view name;
  /// `ld.shared::cta.u32`
  std::string_view opcode;
  /// `.shared` and `.u32`
  std::vector<std::string_view> modifiers;
  std::vector<Tokens> operands;
};

}  // namespace cukiln::ptx
