#pragma once

#include <string>
#include <vector>

#include "cache/request.hpp"
#include "runtime/capture/contents.hpp"
#include "runtime/capture/job_files.hpp"

namespace cukiln::capturing {

/// Writes a program's source, headers and link inputs as it compiled them, whatever is on the disk
/// now. Returns the members of a job that name them, and that give the program's options.
std::vector<std::string> write_sources(const compile::Unit& unit, const JobFiles& files,
                                       Notes& notes);

}  // namespace cukiln::capturing
