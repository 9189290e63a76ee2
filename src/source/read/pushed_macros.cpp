#include "source/read/pushed_macros.hpp"

#include <utility>

#include "source/read/filter.hpp"
#include "support/text.hpp"

namespace cukiln::source {

std::string PushedMacros::pop(const std::string& name, std::string_view listing) {
  for (std::size_t end = 0; (end = listing.find('\n', bytes_read_)) != std::string_view::npos;
       bytes_read_ = end + 1) {
    if (listing[bytes_read_] == 'N') read(listing.substr(bytes_read_ + 1, end - bytes_read_ - 1));
  }
  auto& stack = pushed_[name];
  if (stack.empty()) return {};
  const std::string before = std::move(stack.back());
  stack.pop_back();
  if (before == definitions_[name]) return {};
  return formatted("{}undef {}\n", kDirectiveMark, name) +
         (before.empty() ? "" : formatted("{}define {}\n", kDirectiveMark, before));
}

void PushedMacros::read(std::string_view line) {
  DirectiveParts parts = parts_of(line);
  is_past_nvrtcs_own_ = is_past_nvrtcs_own_ || !parts.name.empty();
  if (!is_past_nvrtcs_own_ && line.starts_with("#define ") && !line.ends_with('\\'))
    parts = {"define", trimmed(line.substr(8))};
  if (parts.name == "define" || parts.name == "undef") {
    definitions_[std::string(leading_word(parts.rest))] = parts.name == "define" ? parts.rest : "";
  } else if (parts.name == "pragma" && parts.rest.starts_with("push_macro")) {
    const std::string name(leading_word(parts.rest.substr(parts.rest.find('"') + 1)));
    pushed_[name].push_back(definitions_[name]);
  }
}

}  // namespace cukiln::source
