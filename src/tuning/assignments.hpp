#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cukiln::tuning {

/// A value for a parameter, as it is typed after `--set NAME=`.
struct Assignment {
  std::string name;
  std::string value;

  static auto fields(auto& self) { return std::tie(self.name, self.value); }
  friend bool operator==(const Assignment&, const Assignment&) = default;
};

/// Of two with one name, the later counts.
using Assignments = std::vector<Assignment>;

/// Null if none has that name.
const std::string* find_value(const Assignments& settings, std::string_view name);
Assignments combined(Assignments first, const Assignments& second);
/// As in `BLOCK=256 T=float`.
std::string spelled(const Assignments& settings);

}  // namespace cukiln::tuning
