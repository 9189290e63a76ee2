// From a job's arguments to a kernel's.
#pragma once

#include <cukiln/launch.hpp>
#include <span>
#include <string>

#include "runner/job/job.hpp"

namespace cukiln::runner {

class TextureViews;

/// Where a job's arrays are.
struct Placement {
  const std::vector<ArraySpec>& arrays;
  /// That of each array.
  std::span<void* const> addresses;
  /// Null where there is no GPU. The addresses are then made up, and a launch can only be checked.
  const TextureViews* images = nullptr;
};

/// An array of pointers as a struct of them from `first` on, so that each is checked.
std::vector<Member> members_of(const ArraySpec& table, std::size_t first,
                               const std::vector<ArraySpec>& arrays);

std::string bytes_of(const Relocation& relocation, const Placement& placement);

/// Throws `ArgumentError` if the argument does not suit the parameter.
void set_argument(Launch& launch, std::size_t position, const ParamInfo& param,
                  const ArgumentSpec& argument, const Placement& placement);

}  // namespace cukiln::runner
