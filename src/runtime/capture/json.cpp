#include "runtime/capture/json.hpp"

#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

Json enclosed(char open, const std::vector<std::string>& items, char close, std::size_t depth) {
  if (depth == 0 || items.empty()) return open + joined(items) + close;
  const std::string line = "\n" + std::string(2 * depth, ' ');
  return open + line + joined(items, "," + line) + line.substr(0, line.size() - 2) + close;
}

}  // namespace

Json json_pattern(std::string_view text) {
  Json json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < 0x20) {
      json += formatted("\\u{:04x}", static_cast<int>(c));
    } else {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
  }
  return json + '"';
}

Json json_text(std::string_view text) { return json_pattern(replaced(text, "${", "$${")); }

std::string json_member(std::string_view key, const Json& value) {
  return json_pattern(key) + ": " + value;
}

Json json_object(const std::vector<std::string>& members, std::size_t depth) {
  return enclosed('{', members, '}', depth);
}

Json json_list(const std::vector<Json>& items, std::size_t depth) {
  return enclosed('[', items, ']', depth);
}

}  // namespace cukiln::capturing
