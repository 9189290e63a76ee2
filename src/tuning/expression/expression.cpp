#include "tuning/expression/expression.hpp"

#include <algorithm>
#include <cmath>
#include <cukiln/error.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/expression/arithmetic.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::tuning {
namespace {

// Each with its precedence. An operator stands before those that it starts with.
constexpr std::pair<std::string_view, int> kOperators[] = {
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
    {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
};

Number parse_literal(std::string_view literal) {
  const std::string plain = replaced(literal, "'", "");
  std::string_view digits = plain;
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  if (!hex && digits.find_first_of(".eE") != std::string_view::npos) {
    if (digits.ends_with('f') || digits.ends_with('F')) digits.remove_suffix(1);
    if (const auto real = parse_real(digits)) return *real;
  } else {
    digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
    const int base = hex ? 16 : digits.starts_with("0b") ? 2 : 10;
    if (const auto value = parse_unsigned(digits.substr(base == 10 ? 0 : 2), base)) {
      if (base != 10 || digits.size() == 1 || digits[0] != '0') return integer(*value);
      throw ArgumentError(in_quotes(literal) + " would be octal in C; drop the leading zero");
    }
  }
  throw ArgumentError(in_quotes(literal) + " is not a number that fits in 64 bits");
}

// Computes as it parses. In a branch that C would skip, `live` is false and arithmetic can't fail.
class Evaluator {
 public:
  Evaluator(std::string_view text, const Params& params) : rest_(text), params_(params) {}

  Number whole() {
    const Number value = conditional(true, 0);
    if (!peek().empty()) unexpected("an operator");
    return value;
  }

 private:
  std::string_view peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  std::string_view take(std::size_t size) {
    const auto token = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return token;
  }

  bool accept(char c) { return peek().starts_with(c) && !take(1).empty(); }

  void expect(char c) {
    if (!accept(c)) unexpected(formatted("'{}'", c));
  }

  [[noreturn]] void unexpected(std::string_view wanted) {
    throw ArgumentError(
        formatted("expected {} at {}", wanted, peek().empty() ? "the end" : in_quotes(rest_)));
  }

  template <class... Operands>
  static Number apply(bool live, const Operands&... operands) {
    try {
      return calculate(operands...);
    } catch (const ArgumentError&) {
      if (live) throw;
      return {};
    }
  }

  Number conditional(bool live, int depth) {
    const Number condition = binary(1, live, depth);
    if (!accept('?')) return condition;
    const bool holds = as_real(condition) != 0;
    const Number yes = conditional(live && holds, depth + 1);
    expect(':');
    const Number no = conditional(live && !holds, depth + 1);
    const bool real = std::holds_alternative<double>(yes) || std::holds_alternative<double>(no);
    const Number& chosen = holds ? yes : no;
    return real ? as_real(chosen) : chosen;
  }

  Number binary(int lowest, bool live, int depth) {
    Number left = unary(live, depth);
    while (true) {
      const auto next = peek();
      const auto* found = std::find_if(std::begin(kOperators), std::end(kOperators),
                                       [&](const auto& op) { return next.starts_with(op.first); });
      if (found == std::end(kOperators) || found->second < lowest) return left;
      const auto operation = take(found->first.size());
      const bool skipped = operation == (as_real(left) != 0 ? "||" : "&&");
      const Number right = binary(found->second + 1, live && !skipped, depth);
      left = apply(live, left, operation, right);
    }
  }

  Number unary(bool live, int depth) {
    if (depth > kMaxDepth) throw ArgumentError(formatted("more than {} levels nest", kMaxDepth));
    for (const char operation : {'+', '-', '!', '~'}) {
      if (accept(operation)) return apply(live, operation, unary(live, depth + 1));
    }
    if (accept('(')) {
      const Number value = conditional(live, depth + 1);
      expect(')');
      return value;
    }
    if (const auto size = number_length(rest_)) return parse_literal(take(size));
    const auto name =
        take(std::find_if_not(rest_.begin(), rest_.end(), is_word_char) - rest_.begin());
    if (name.empty()) unexpected("a number or a name");
    return accept('(') ? call(name, live, depth + 1) : named(name);
  }

  Number call(std::string_view function, bool live, int depth) {
    if (function != "ceil_div" && function != "min" && function != "max") {
      throw ArgumentError("unknown function " + in_quotes(function) +
                          suggestion(function, {"ceil_div", "min", "max"}));
    }
    Number value = conditional(live, depth);
    expect(',');
    do {
      value = apply(live, value, function, conditional(live, depth));
    } while (function != "ceil_div" && accept(','));
    expect(')');
    return value;
  }

  // The end of a message: the error in a parameter's text, unless that is a mere name.
  std::string why_no_number(const std::string& text) const {
    if (is_identifier(text)) return {};
    Params numbers = params_;
    std::erase_if(numbers, [](const auto& param) {
      return std::holds_alternative<std::string>(param.second);
    });
    try {
      Evaluator(text, numbers).whole();
    } catch (const ArgumentError& error) {
      return formatted(": {}", error.what());
    }
    return {};
  }

  Number named(std::string_view name) const {
    if (const auto found = params_.find(name); found != params_.end()) {
      if (const auto* number = std::get_if<Number>(&found->second)) return *number;
      const auto& text = std::get<std::string>(found->second);
      try {
        return Evaluator(text, {}).whole();  // as `true` or `1.5f`
      } catch (const ArgumentError&) {
        throw ArgumentError(formatted("parameter '{}' is {}, which gives no number{}", name,
                                      in_quotes(text), why_no_number(text)));
      }
    }
    if (name == "true" || name == "false") return std::int64_t{name == "true" ? 1 : 0};
    if (name == "inf") return HUGE_VAL;
    if (name == "nan") return std::nan("");
    std::vector<std::string> known;
    for (const auto& param : params_) known.push_back(param.first);
    throw ArgumentError("unknown parameter " + in_quotes(name) + suggestion(name, known));
  }

  std::string_view rest_;
  const Params& params_;
};

}  // namespace

Number evaluate(std::string_view expression, const Params& params) {
  try {
    // Text pasted from a page may have no-break spaces.
    return Evaluator(replaced(expression, "\u00A0", " "), params).whole();
  } catch (const ArgumentError& error) {
    if (is_identifier(expression)) throw;
    throw ArgumentError(formatted("in {}: {}", in_quotes(expression), error.what()));
  }
}

std::string value_of(std::string_view expression, const Params& params) {
  const auto found = params.find(trimmed(expression));
  const auto* text = found != params.end() ? std::get_if<std::string>(&found->second) : nullptr;
  return text != nullptr ? *text : spelled(evaluate(expression, params));
}

std::string interpolate(std::string_view text, const Params& params) {
  std::string result;
  for (auto open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
    result += text.substr(0, open);
    auto last = open + 1;
    if (open > 0 && text[open - 1] == '$') {
      result += '{';
    } else {
      last = text.find('}', open);
      if (last == std::string_view::npos) {
        throw ArgumentError(in_quotes(text.substr(open)) + " has no closing '}'");
      }
      result += value_of(text.substr(open + 2, last - open - 2), params);
    }
    if (result.size() > kMaxTextBytes) {
      throw ArgumentError("the text grows past the limit of " + readable_size(kMaxTextBytes));
    }
    text.remove_prefix(last + 1);
  }
  return result.append(text);
}

}  // namespace cukiln::tuning
