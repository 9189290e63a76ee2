#include "worker/interference.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// What follows each `mark`, up to the next `end`.
std::vector<std::string_view> after_each(std::string_view text, std::string_view mark,
                                         std::string_view end) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(mark); at != std::string_view::npos; at = text.find(mark)) {
    text.remove_prefix(at + mark.size());
    text.remove_prefix(parts.emplace_back(text.substr(0, text.find(end))).size());
  }
  return parts;
}

// As in `extern __shared__ __align__(sizeof(T)) char bytes[]`. All specializations declare the same
// array, and the first one's alignment wins.
bool computes_an_alignment(std::string_view source) {
  if (!contains(source, "__shared__")) return false;
  return std::ranges::any_of(split(source, ';'), [](std::string_view statement) {
    statement.remove_prefix(statement.rfind('{') + 1);
    if (!contains(statement, "extern") || !contains(statement, "__shared__")) return false;
    return std::ranges::any_of(after_each(statement, "align", ")"), [](std::string_view call) {
      return contains(call, "(") && !parse_unsigned(trimmed(call.substr(call.rfind('(') + 1)));
    });
  });
}

// Every kernel's static shared memory is padded to the module's largest alignment of dynamic shared
// memory. `array` is as in `1024 .b8 name`.
bool pads_a_bystander(std::string_view array, std::string_view ptx) {
  constexpr std::uint64_t kUsualAlignment = 16;
  if (parse_unsigned(array.substr(0, array.find(' '))) <= kUsualAlignment) return false;
  const auto use = formatted("{};", array.substr(array.rfind(' ')));
  return !std::ranges::all_of(after_each(ptx, ".entry ", ".entry "),
                              [&](std::string_view kernel) { return contains(kernel, use); });
}

}  // namespace

bool kernels_may_interfere(std::string_view ptx, const std::vector<std::string_view>& sources) {
  // An indirect call reserves the registers and shared memory of all that the module lets it reach.
  if (contains(ptx, ".callprototype") || contains(ptx, ".calltargets")) return true;

  const auto arrays = after_each(ptx, ".extern .shared .align ", "[");
  if (arrays.empty()) return false;
  return std::ranges::any_of(arrays, [&](auto array) { return pads_a_bystander(array, ptx); }) ||
         std::ranges::any_of(sources, computes_an_alignment);
}

}  // namespace cukiln::compile
