#include "ptx/instrument/instrument.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/instrument/hook_calls.hpp"
#include "ptx/outline.hpp"
#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

bool mentions(const Statement& statement, std::string_view token) {
  return std::ranges::find(statement.tokens, token) != statement.tokens.end();
}

/// The directives that open a module, which come once for the module and its hooks together.
struct Preamble {
  std::pair<std::uint64_t, std::uint64_t> version{};
  std::uint64_t capability = 0;
  std::string_view target;

  /// Keeps the highest version and target, and says whether the statement belongs here.
  bool read(const Statement& statement) {
    const Tokens tokens = statement.tokens;
    if (tokens[0] == ".version" && tokens.size() == 3) {
      version = std::max(version, {parse_unsigned(tokens[1]).value_or(0),
                                   parse_unsigned(tokens[2].substr(1)).value_or(0)});
    }
    for (const auto word : tokens[0] == ".target" ? tokens : Tokens()) {
      if (!word.starts_with("sm_") && !word.starts_with("compute_")) continue;
      const auto rest = word.substr(word.find('_') + 1);
      const auto number = parse_unsigned(rest.substr(0, rest.find_first_of("af"))).value_or(0);
      if (number >= capability) std::tie(capability, target) = std::pair(number, word);
    }
    return tokens[0] == ".version" || tokens[0] == ".target" || tokens[0] == ".address_size";
  }

  std::string text() const {
    return formatted(".version {}.{}\n.target {}\n.address_size 64\n", version.first,
                     version.second, target);
  }
};

// In `.func (.param .b32 result) name(...)` and `call (result), name, (...)`, it is the first
// plain word outside parentheses.
std::string_view function_named_in(Tokens tokens) {
  std::ptrdiff_t depth = 0;
  for (const auto token : tokens) {
    if (token == "(") ++depth;
    if (token == ")") --depth;
    if (depth == 0 && (is_word_char(token[0]) || token[0] == '%')) return token;
  }
  return {};
}

std::string locating_kernel(const std::vector<GlobalVariable>& variables) {
  std::string text = formatted(
      ".visible .entry {}(.param .u64 cukiln_addresses)\n{{\n.reg .b64 %cukiln_out, %cukiln_at;\n"
      "ld.param.u64 %cukiln_out, [cukiln_addresses];\n",
      kLocatingKernel);
  for (std::size_t at = 0; at < variables.size(); ++at) {
    text += formatted("mov.u64 %cukiln_at, {};\nst.u64 [%cukiln_out+{}], %cukiln_at;\n",
                      variables[at].symbol, 8 * at);
  }
  return text + "ret;\n}\n";
}

class Instrumenter {
 public:
  Instrumenter(std::string_view module, const KernelRules& rules, bool hooks_ordering)
      : module_(module),
        rules_(rules),
        hooks_ordering_(hooks_ordering),
        statements_(read_statements(module)),
        lines_(statements_),
        counted_to_(module.data()) {}

  Instrumented run(std::string_view hooks) {
    std::string body = needed_of(hooks);
    for (const auto& statement : statements_) {
      scopes_.read(statement);
      lines_.read(statement);
      if (const auto text = rewritten(statement); !text.empty()) (body += text) += '\n';
    }
    for (const auto& variable : read_outline(module_).variables) {
      if (!variable.is_used || variable.is_constant) continue;
      result_.variables.push_back({std::string(variable.name), variable.size});
    }
    result_.text = preamble_.text() + body + locating_kernel(result_.variables);
    return std::move(result_);
  }

 private:
  // NVRTC makes a variable of every constant, used or not.
  std::string needed_of(std::string_view hooks) {
    const auto variables = read_outline(hooks).variables;
    std::string text;
    for (const auto& statement : read_statements(hooks)) {
      const auto is_unused = [&](const Declaration& variable) {
        return !variable.is_used && mentions(statement, variable.name);
      };
      if (preamble_.read(statement) || std::ranges::any_of(variables, is_unused)) continue;
      (text += statement.text) += '\n';
    }
    return text;
  }

  std::string rewritten(const Statement& statement) {
    if (statement.kind == Statement::Kind::directive) return rewritten_directive(statement);
    if (statement.kind != Statement::Kind::instruction || !rule_.gets_hooks) {
      return std::string(statement.text);
    }

    const Instruction instruction(statement);
    const Effect effect = effect_of(instruction);
    Ordering ordering = ordering_of(instruction);
    if (ordering.releases && instruction.name != "barrier") result_.has_fences = true;
    if (!hooks_ordering_) ordering = {};
    std::string text(statement.text);
    switch (effect) {
      case Effect::none:
        if (instruction.name == "call") note_call(instruction);
        break;
      case Effect::opaque_read:
      case Effect::opaque_write:
        result_.unhooked.push_back(site_of(instruction, effect));
        break;
      case Effect::warp_barrier:
      case Effect::group_barrier:
      case Effect::group_arrival:
      case Effect::block_barrier:
      case Effect::cluster_barrier:
        barrier_flag(effect) = true;
        text = with_barrier_hook(statement, instruction, effect);
        break;
      default:
        if (const auto operand = global_operand(instruction, effect, scopes_)) {
          HookedAccess access = note_access(instruction, effect, *operand);
          access.ordering = ordering;
          access.is_among_fences = hooks_ordering_;
          return with_access_hook(instruction, access, scopes_);
        }
        if (instruction.has(".global")) {
          result_.unhooked.push_back(site_of(instruction, Effect::opaque_write));
        }
    }
    return with_ordering_hooks(std::move(text), instruction, ordering);
  }

  std::string rewritten_directive(const Statement& directive) {
    const auto first = directive.tokens[0];
    if (preamble_.read(directive) || first == ".loc" || first == ".file" || first == ".section") {
      return {};
    }
    if (mentions(directive, ".entry")) {
      const auto rule = rules_.find(function_named_in(directive.tokens));
      rule_ = rule != rules_.end() ? rule->second : KernelRule();
      return with_register_limit(directive);
    }
    if (mentions(directive, ".func")) {
      rule_ = {};
      if (first == ".extern") {
        const auto name = function_named_in(directive.tokens);
        external_functions_.insert(name);
        is_linked_ = is_linked_ || !is_system_call(name);
      } else {
        result_.has_functions = true;
      }
    } else if (mentions(directive, ".global") && !mentions(directive, ".callprototype") &&
               (first == ".extern" || scopes_.in_function())) {
      result_.has_other_memory = true;  // the locating kernel can't name it, or has no size for it
      is_linked_ = is_linked_ || first == ".extern";
      result_.unhooked.push_back(site_at(first, text_of(directive.tokens), Effect::none));
    }
    return std::string(directive.text);
  }

  std::string with_register_limit(const Statement& heading) const {
    const bool states_block = mentions(heading, ".maxntid") || mentions(heading, ".reqntid");
    if (rule_.register_limit == 0 || heading.text.ends_with(';') || mentions(heading, ".maxnreg") ||
        (states_block && !rule_.is_limit_strict)) {
      return std::string(heading.text);
    }
    return formatted("{}\n.maxnreg {}", heading.text, rule_.register_limit);
  }

  bool& barrier_flag(Effect effect) {
    if (effect == Effect::warp_barrier) return result_.has_warp_barriers;
    if (effect == Effect::block_barrier) return result_.has_block_barriers;
    if (effect == Effect::cluster_barrier) return result_.has_cluster_barriers;
    return result_.has_group_barriers;
  }

  void note_call(const Instruction& call) {
    std::vector<std::string_view> names;  // the callee, and the prototype if that is a pointer
    for (const Tokens operand : call.operands) {
      if (const auto name = function_named_in(operand); !name.empty()) names.push_back(name);
    }
    if (names.empty()) return;
    const bool is_indirect = names.size() > 1;
    const auto callee = is_indirect ? "through a pointer" : names[0];
    if (is_indirect ? !is_linked_ : !external_functions_.contains(callee)) return;
    if (is_system_call(callee) && callee != "malloc") return;
    result_.has_other_memory = true;
    const auto effect = callee == "malloc" ? Effect::none : Effect::opaque_write;
    result_.unhooked.push_back(site_at(names[0], formatted("call {}", callee), effect));
  }

  HookedAccess note_access(const Instruction& instruction, Effect effect, std::size_t operand) {
    HookedAccess access{effect, operand, result_.sites.size(), 0};
    const Site& site = result_.sites.emplace_back(site_of(instruction, effect));
    if (effect == Effect::load || effect == Effect::copy) return access;
    result_.narrowest_write = std::min(result_.narrowest_write, site.bytes);
    if (effect != Effect::store) return access;
    const auto [writer, is_new] = writers_.try_emplace(
        {site.source_lines, site.source_lines.empty() ? site.ptx_line : 0}, writers_.size());
    if (is_new) result_.writers.push_back(access.site);
    access.writer = writer->second;
    return access;
  }

  Site site_of(const Instruction& instruction, Effect effect) {
    Site site = site_at(instruction.opcode, instruction.opcode, effect);
    site.bytes = width_of(instruction).bytes();
    if (effect == Effect::copy) {
      const auto size = parse_unsigned(text_of(instruction.operands[2]));
      site.bytes = static_cast<std::uint32_t>(size.value_or(0));
    }
    return site;
  }

  // Sites come in the order of the text, so each line is counted once.
  Site site_at(std::string_view place, std::string_view opcode, Effect effect) {
    line_ += std::count(counted_to_, place.data(), '\n');
    counted_to_ = place.data();
    return {effect, std::string(opcode), 0, line_, lines_.current(), lines_.is_guess()};
  }

  std::string_view module_;
  const KernelRules& rules_;
  bool hooks_ordering_;
  std::vector<Statement> statements_;
  LineTable lines_;
  Scopes scopes_;
  Preamble preamble_;
  const char* counted_to_;
  std::uint64_t line_ = 1;
  /// That of the function that is being read.
  KernelRule rule_;
  std::set<std::string_view> external_functions_;
  /// It names a function or a variable of another module, so a pointer may lead there.
  bool is_linked_ = false;
  std::map<std::pair<std::vector<SourceLine>, std::uint64_t>, std::size_t> writers_;
  Instrumented result_;
};

}  // namespace

Instrumented instrument(std::string_view module, std::string_view hooks, const KernelRules& rules) {
  // Hooks for ordering slow every atomic down, and with no fence they could excuse nothing.
  Instrumented plain = Instrumenter(module, rules, false).run(hooks);
  if (!plain.has_fences) return plain;
  return Instrumenter(module, rules, true).run(hooks);
}

}  // namespace cukiln::ptx
