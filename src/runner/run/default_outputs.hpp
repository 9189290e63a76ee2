#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/run/workspace.hpp"

namespace cukiln::runner {

/// What a job's default configuration leaves in its arrays. If the job has no `expect`, a search
/// holds the other configurations to that.
class DefaultOutputs {
 public:
  /// Runs the plan, which is that of the default. The arrays in `may_differ` are left out.
  DefaultOutputs(const Plan& plan, const ArrayKernels& kernels, const TimeLimit& limit,
                 std::vector<std::string> may_differ);

  /// How the arrays of another configuration differ, if they do. Its launches have run, and `fresh`
  /// are its checksums from before that.
  std::optional<std::string> find_difference(const Workspace& other, const Checksums& fresh) const;

 private:
  struct Output {
    Shape shape;
    DeviceArray array;
  };

  bool is_compared(const ArraySpec& spec) const;
  std::optional<std::string> compare(const DeviceArray& got, const ArraySpec& spec,
                                     const Output& expected) const;

  const ArrayKernels& kernels_;
  std::vector<std::string> may_differ_;
  /// By name. The inputs that the default leaves as they were are not among them.
  std::map<std::string, Output> outputs_;
};

}  // namespace cukiln::runner
