#include "worker/describe/probe.hpp"

#include <utility>

#include "request/names.hpp"
#include "source/read/filter.hpp"
#include "source/write/text.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::string_view kProbeName = "__cukiln_signature";

}  // namespace

std::string probe_declaration() {
  return formatted(
      "template <class> __global__ void {0}();\n"
      "template <class> __global__ void {1}();\n"
      "template <class> struct {1}_of;\n"
      "template <class T> struct {1}_of<T&> {{ typedef T type; }};\n",
      kProbeName, kOptionalMark);
}

std::string probe_expression(std::string_view kernel) {
  // A cast is how one of several overloaded templates is named, and it is a pointer already.
  const bool is_pointer = kernel.starts_with("static_cast<") || kernel.starts_with('&');
  return formatted("&{}<decltype({}{}) >", kProbeName, is_pointer ? "" : "&", kernel);
}

// NVRTC takes the expressions in alphabetical order, so a kernel's errors go to its signature
// first.
std::string optional_probe(std::string_view type) {
  return formatted("&{}<{} >", kOptionalMark, type);
}

// `decltype` takes a `__managed__` variable only in parentheses.
std::string variable_type(std::string_view variable) {
  return formatted("{}_of<decltype(({}))>::type", kOptionalMark, variable);
}

std::string_view probed_kernel(std::string_view expression) {
  if (!contains(expression, kProbeName)) return expression;
  expression.remove_prefix(expression.find('(') + 1);
  if (expression.starts_with('&')) expression.remove_prefix(1);
  return expression.substr(0, expression.rfind(") >"));
}

std::string probed_type(std::string_view symbol) {
  const std::string text = demangled(symbol);  // as in `void probe<void (*)(int, float*)>()`
  const auto start = text.find('<');
  const auto end = text.rfind('>');
  if (start == std::string::npos || end == std::string::npos) return {};
  return std::string(trimmed(std::string_view(text).substr(start + 1, end - start - 1)));
}

std::optional<std::vector<std::string>> probed_types(std::string_view symbol) {
  const std::string type = probed_type(symbol);
  if (type.empty()) return std::nullopt;
  return split_signature(std::string_view(type).substr(0, type.rfind(')') + 1)).types;
}

// Each is mangled as in `Ly16E`.
std::vector<std::uint64_t> probed_numbers(std::string_view symbol) {
  std::vector<std::uint64_t> numbers;
  for (const std::string_view piece : split(symbol, 'E')) {
    const std::size_t start = piece.rfind("Ly");
    if (start == std::string_view::npos) continue;
    if (const auto number = parse_unsigned(piece.substr(start + 2))) numbers.push_back(*number);
  }
  return numbers;
}

// The casts take enums too, and classes such as `std::integral_constant`.
std::string_view constant_declarations() {
  return R"(namespace __cukiln_constant {
typedef unsigned long long Word;
template <Word> struct Is;
constexpr Word form(float) { return 2; }
constexpr Word form(double) { return 2; }
template <class T> constexpr Word form(T v) {
  return (double)v < 0 ? 2 - ((double)(long long)v == (double)v) : 2 * ((double)(Word)v != (double)v);
}
template <class T> constexpr Word bits(T v) {
  return form(v) == 2 ? __builtin_bit_cast(Word, (double)v) : (Word)v;
}
}
)";
}

std::array<std::string, 2> constant_expressions(std::string_view expression) {
  const auto part = [&](std::string_view function) {
    return formatted("&{}<__cukiln_constant::Is<__cukiln_constant::{}({}) > >", kProbeName,
                     function, expression);
  };
  return {part("form"), part("bits")};
}

bool is_constant_probe(std::string_view text) { return contains(text, "__cukiln_constant"); }

Constant probed_constant(std::string name, std::string_view first, std::string_view second) {
  constexpr std::array kForms{Scalar::uint64, Scalar::int64, Scalar::float64};
  return {std::move(name), kForms.at(probed_numbers(first).at(0)), probed_numbers(second).at(0)};
}

std::string source_spelling(std::string_view text) {
  std::string result;
  source::for_each_word(text, [&](std::string_view word) {
    result.append(text.data(), word.data()).append(source::respelled(word));
    text.remove_prefix(static_cast<std::size_t>(word.data() - text.data()) + word.size());
  });
  return result.append(text);
}

}  // namespace cukiln::compile
