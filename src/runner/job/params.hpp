#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "runner/job/document.hpp"
#include "runner/job/field.hpp"

namespace cukiln::runner {

/// New values for some of a job's parameters, as typed after `--set NAME=`.
using Overrides = std::map<std::string, std::string>;

struct Assignment {
  std::string name;
  std::string value;

  static auto fields(auto& self) { return std::tie(self.name, self.value); }
  friend bool operator==(const Assignment&, const Assignment&) = default;
};

/// Overrides in an order. Of two with one name, the later counts.
using Assignments = std::vector<Assignment>;

Overrides overrides_from(const Assignments& settings);
Assignments combined(Assignments first, const Assignments& second);
/// As in `BLOCK=256 T=float`.
std::string spelled(const Assignments& settings);

/// The values of the job's `params`, which may use each other in any order. A name that only
/// `tune.space` has is one too, with the first value that is listed there.
/// One written as `1e6` or `256.0` is an integer if a shape or a kernel's name uses it.
Params resolve_params(const Document& document, const Overrides& overrides);

/// `name`, and the parameters that use it, directly or not.
std::set<std::string> users_of(const Document& document, const Overrides& overrides,
                               const std::string& name);

/// A parameter's value as it is written, which is also how it would be set.
std::string written_value(const Field& field);

}  // namespace cukiln::runner
