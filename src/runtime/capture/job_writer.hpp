#pragma once

#include <filesystem>

#include "runtime/capture/contents.hpp"
#include "runtime/kernel_state.hpp"

namespace cukiln::capturing {

/// Writes a launch as a job in `folder`, and returns the job's path. It adds to the notes, which
/// the job has as comments. Throws `std::system_error`, and then leaves no files.
std::filesystem::path write_job(const detail::KernelState& kernel, Contents& contents,
                                const std::filesystem::path& folder);

}  // namespace cukiln::capturing
