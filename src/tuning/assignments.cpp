#include "tuning/assignments.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::tuning {

const std::string* find_value(const Assignments& settings, std::string_view name) {
  const auto found = std::find_if(settings.rbegin(), settings.rend(),
                                  [&](const Assignment& one) { return one.name == name; });
  return found == settings.rend() ? nullptr : &found->value;
}

Assignments combined(Assignments first, const Assignments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string spelled(const Assignments& settings) {
  std::vector<std::string> words;
  words.reserve(settings.size());
  for (const auto& [name, value] : settings) words.push_back(formatted("{}={}", name, value));
  return joined(words, " ");
}

}  // namespace cukiln::tuning
