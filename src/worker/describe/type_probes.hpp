#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "worker/describe/probe_targets.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// The name expressions that a compile can do without: the types of variables, and the layouts of
/// parameters and variables.
class TypeProbes {
 public:
  /// `may_use_templates` is false for C++03, which then gets no layouts.
  TypeProbes(ProbeTargets targets, bool may_use_templates);

  /// `position` is that of the expression's symbol among those that `read` gets.
  void add_kernel(const std::string& expression, std::size_t position);
  void add_variable(const std::string& expression, std::size_t position);

  const ProbeTargets& targets() const { return targets_; }
  const std::vector<std::string>& expressions() const { return expressions_; }
  /// What must follow the source.
  std::string declarations() const;

  /// `symbols` ends with those of `expressions()`.
  ProbedTypes read(std::span<const std::string> symbols) const;

 private:
  struct Subject {
    bool is_variable = false;
    /// A variable's name, if it has no position.
    std::string name{};
    std::optional<std::size_t> position{};
    /// Of its type among the expressions. Two for its layout may follow.
    std::size_t first = 0;
    bool has_layout = false;
  };

  void add(Subject subject, const std::string& type);

  ProbeTargets targets_;
  std::vector<Subject> subjects_;
  std::vector<std::string> expressions_;
};

}  // namespace cukiln::compile
