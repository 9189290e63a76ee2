#include "worker/describe/probe.hpp"

#include "request/names.hpp"
#include "support/text.hpp"

namespace cukiln::compile {

std::string probe_declaration() {
  // A variable is cheaper than a kernel, but variable templates came with C++14.
  return formatted(
      "#if __cplusplus >= 201402L\n"
      "template <class> __device__ char {0};\n"
      "#else\n"
      "template <class> __global__ void {0}() {{}}\n"
      "#endif\n",
      kProbeName);
}

std::string probe_expression(std::string_view kernel) {
  // A cast is how one of several overloaded templates is named, and it is a pointer already.
  const bool is_cast = kernel.starts_with("static_cast<");
  return formatted("&{}<decltype({}{}) >", kProbeName, is_cast ? "" : "&", kernel);
}

std::string_view probed_kernel(std::string_view expression) {
  if (!contains(expression, kProbeName)) return expression;
  expression.remove_prefix(expression.find('(') + 1);
  if (expression.starts_with('&')) expression.remove_prefix(1);
  return expression.substr(0, expression.rfind(") >"));
}

std::optional<std::vector<std::string>> probed_types(std::string_view symbol) {
  const std::string text = demangled(symbol);  // as in `probe<void (*)(int, float*)>`
  const auto start = text.find('<');
  const auto end = text.rfind('>');
  if (start == std::string::npos || end == std::string::npos) return std::nullopt;
  const auto type = trimmed(std::string_view(text).substr(start + 1, end - start - 1));
  return split_signature(type.substr(0, type.rfind(')') + 1)).types;
}

}  // namespace cukiln::compile
