// The readers of a job's parts, for `resolve`.
#pragma once

#include <vector>

#include "runner/job/field.hpp"
#include "runner/job/job.hpp"

namespace cukiln::runner {

/// The buffers, then the globals.
std::vector<ArraySpec> read_arrays(const Field& root);
std::vector<LaunchSpec> read_launches(const std::vector<Field>& launches,
                                      const std::vector<ArraySpec>& arrays);

ArrayId read_buffer_name(const Field& field, const std::vector<ArraySpec>& arrays);
ImageArgument read_image(const Field& view, bool is_surface, const std::vector<ArraySpec>& arrays);
TensorMapArgument read_tensor_map(const Field& view, const std::vector<ArraySpec>& arrays);
/// Refuses launches that would not see each other's writes to a texture or a surface.
void check_images(const std::vector<LaunchSpec>& launches, const std::vector<ArraySpec>& arrays);

}  // namespace cukiln::runner
