// The readers of a job's parts, for `resolve`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runner/job/field.hpp"
#include "runner/job/job.hpp"

namespace cukiln::runner {

/// The buffers, then the globals.
std::vector<ArraySpec> read_arrays(const Field& root);
std::vector<LaunchSpec> read_launches(const std::vector<Field>& launches,
                                      const std::vector<ArraySpec>& arrays);

std::optional<ArrayId> find_buffer(std::string_view name, const std::vector<ArraySpec>& arrays);
std::vector<std::string> buffer_names(const std::vector<ArraySpec>& arrays);
ArrayId read_buffer_name(const Field& field, const std::vector<ArraySpec>& arrays);

/// An object with the keys `buffer`, `offset` and `as`. The caller refuses any others.
BufferArgument read_pointer(const Field& pointer, const std::vector<ArraySpec>& arrays);
/// The length of an array of pointers, which is needed before the buffers are known.
std::int64_t count_pointers(const Field& list);
std::vector<Relocation> read_pointer_array(const Field& list, const std::vector<ArraySpec>& arrays);
/// The `pointers` of `holder`, each of which names its place within `size` bytes.
std::vector<Relocation> read_named_pointers(const Field& holder, std::size_t size,
                                            const std::vector<ArraySpec>& arrays);

/// An object with the key `struct`.
StructArgument read_struct(const Field& record, const std::vector<ArraySpec>& arrays);
/// An object with the key `bytes` or `file`.
StructArgument read_raw_struct(const Field& record, const std::vector<ArraySpec>& arrays);

ImageArgument read_image(const Field& view, bool is_surface, const std::vector<ArraySpec>& arrays);
TensorMapArgument read_tensor_map(const Field& view, const std::vector<ArraySpec>& arrays);
/// Refuses launches that would not see each other's writes to a texture or a surface.
void check_images(const std::vector<LaunchSpec>& launches, const std::vector<ArraySpec>& arrays);

}  // namespace cukiln::runner
