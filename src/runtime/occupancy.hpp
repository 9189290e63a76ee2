// NVIDIA's occupancy calculator, which needs no GPU.
#pragma once

#include <cukiln/info.hpp>
#include <cukiln/launch_config.hpp>
#include <functional>
#include <string_view>

#include "runtime/limits.hpp"

namespace cukiln::detail {

Occupancy occupancy_of(const Limits& limits, int threads, std::size_t shared_bytes);
int best_block_size(const Limits& limits, std::size_t shared_bytes);
/// `block_size` is what `best_block_size` gives.
LaunchConfig config_covering(const Limits& limits, const Dim3& problem, std::size_t shared_bytes,
                             int block_size);
/// Throws `ArgumentError` if no block fits.
LaunchConfig config_filling(const Limits& limits,
                            const std::function<std::size_t(int)>& shared_bytes, int max_threads,
                            std::string_view kernel);

}  // namespace cukiln::detail
