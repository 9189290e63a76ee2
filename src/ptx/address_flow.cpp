#include "ptx/address_flow.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <utility>

#include "ptx/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool is_identifier(std::string_view token) {
  return token[0] == '%' || (is_word_char(token[0]) && (token[0] < '0' || token[0] > '9'));
}

struct FlowOperand {
  /// `[` for an address, `(` for the results or the arguments of a call, or else 0.
  char bracket = 0;
  std::vector<std::string_view> names;
};

struct FlowInstruction {
  bool has(std::string_view modifier) const { return std::ranges::count(modifiers, modifier) > 0; }

  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<FlowOperand> operands;
};

// As in `ld.global.L1::no_allocate.v2.u32 {%r1, %r2}, [%rd1+8]`.
FlowInstruction instruction_in(Tokens tokens) {
  FlowInstruction instruction{tokens[0], {}, {FlowOperand()}};
  std::size_t at = 1;
  for (; at < tokens.size(); ++at) {
    if (tokens[at][0] != '.' && tokens[at] != ":" && tokens[at - 1] != ":") break;
    instruction.modifiers.push_back(tokens[at]);
  }
  int depth = 0;
  for (const std::string_view token : tokens.subspan(at)) {
    FlowOperand& operand = instruction.operands.back();
    if (is_one_of(token, {"[", "("})) operand.bracket = token[0];
    if (is_one_of(token, {"[", "(", "{"})) ++depth;
    if (is_one_of(token, {"]", ")", "}"})) --depth;
    if (is_identifier(token)) operand.names.push_back(token);
    if (token == "," && depth == 0) instruction.operands.emplace_back();
  }
  return instruction;
}

// What an instruction does with the address that is its operand number `position`.
Use use_of_address(const FlowInstruction& instruction, std::size_t position) {
  const std::string_view opcode = instruction.opcode;
  if (is_one_of(opcode, {"ld", "ldu", "prefetch", "prefetchu"})) return {.reads = true};
  if (opcode == "st") return {.writes = true};
  if (opcode == "atom" || opcode == "red") return {.reads = true, .writes = true};
  if (opcode == "cp" && position == 1) return {.reads = true};
  if (opcode == "wmma" && instruction.has(".load")) return {.reads = true};
  return {.escapes = true};
}

class FlowReader {
 public:
  AddressFlow read(std::string_view body) {
    Lexer lexer(body);
    std::vector<std::string_view> statement;
    const char* resume = body.data();
    for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
      if (token.data() < resume) continue;
      if (token == ".loc") {  // it ends with its line, and has no semicolon
        const auto start = static_cast<std::size_t>(token.data() - body.data());
        resume = body.data() + std::min(body.find('\n', start), body.size());
      } else if (token == ";") {
        read_statement(statement);
        statement.clear();
      } else if (token == ":" && statement.size() == 1) {  // a label
        statement.clear();
      } else if (!statement.empty() || (token != "{" && token != "}")) {
        statement.push_back(token);
      }
    }
    return std::move(flow_);
  }

 private:
  void read_statement(Tokens tokens) {
    if (tokens.size() > 3 && tokens[0] == "@") tokens = tokens.subspan(tokens[1] == "!" ? 3 : 2);
    if (tokens.empty()) return;
    if (tokens[0] == ".callprototype" || tokens[0] == ".calltargets") flow_.calls_indirectly = true;
    // Each call declares its own `param0`, which has nothing to do with the last one.
    if (tokens[0] == ".param") {
      for (const std::string_view token : tokens) flow_.names.erase(token);
    }
    if (tokens[0][0] == '.') return;
    const FlowInstruction instruction = instruction_in(tokens);
    if (instruction.opcode == "call") return read_call(instruction.operands);
    if (!read_arithmetic(instruction)) read_other(instruction);
  }

  void read_call(const std::vector<FlowOperand>& operands) {
    std::string_view callee;
    for (const FlowOperand& operand : operands) {
      if (callee.empty() && operand.bracket == 0 && !operand.names.empty()) {
        callee = operand.names[0];
        node(callee);
      } else if (!callee.empty() && operand.bracket == '(') {
        for (std::size_t at = 0; at < operand.names.size(); ++at) {
          node(operand.names[at]).arguments.push_back({callee, at});
        }
      }
    }
  }

  // False unless the instruction only moves, offsets or compares its operands.
  bool read_arithmetic(const FlowInstruction& instruction) {
    const std::string_view opcode = instruction.opcode;
    const auto& operands = instruction.operands;
    if (is_one_of(opcode, {"setp", "isspacep"})) return true;
    const bool moves_parameter =
        is_one_of(opcode, {"ld", "st"}) && instruction.has(".param") && !is_result(operands[0]);
    if (!moves_parameter && !is_one_of(opcode, {"mov", "cvta", "add", "sub", "mad", "selp"})) {
      return false;
    }
    // The difference may be an address still, or an offset into any other object.
    if (opcode == "sub" && !operands.back().names.empty()) return false;
    for (std::size_t at = 1; at < operands.size(); ++at) connect(operands[at], operands[0]);
    return true;
  }

  void read_other(const FlowInstruction& instruction) {
    for (std::size_t at = 0; at < instruction.operands.size(); ++at) {
      const FlowOperand& operand = instruction.operands[at];
      const Use use =
          operand.bracket == '[' ? use_of_address(instruction, at) : Use{.escapes = at > 0};
      for (const std::string_view name : operand.names) node(name).use |= use;
    }
  }

  static bool is_result(const FlowOperand& operand) {
    return !operand.names.empty() && operand.names[0].starts_with("func_retval");
  }

  void connect(const FlowOperand& from, const FlowOperand& to) {
    for (const std::string_view target : to.names) {
      const std::size_t successor = number_of(target);
      for (const std::string_view source : from.names) node(source).successors.push_back(successor);
    }
  }

  std::size_t number_of(std::string_view name) {
    const auto [known, is_new] = flow_.names.try_emplace(name, flow_.nodes.size());
    if (is_new) flow_.nodes.emplace_back();
    return known->second;
  }

  AddressFlow::Node& node(std::string_view name) {
    const std::size_t number = number_of(name);
    return flow_.nodes[number];
  }

  AddressFlow flow_;
};

}  // namespace

AddressFlow address_flow(std::string_view body) { return FlowReader().read(body); }

}  // namespace cukiln::ptx
