#pragma once

#include <cstddef>
#include <span>

#include "driver/api.hpp"

namespace cukiln::driver {

/// These three throw `ArgumentError` for a stream that is being captured, and leave the capture
/// valid.
void wait_for(CUstream stream);
/// Copies between any two addresses after the work on `stream`, and returns when that is done.
void copy(void* to, const void* from, std::size_t bytes, CUstream stream);
void copy_to_each(std::span<void* const> targets, const void* from, std::size_t bytes,
                  CUstream stream);

/// Copies on a stream of its own, which waits for no other work and disturbs no capture, and
/// returns when that is done.
void copy_aside(void* to, const void* from, std::size_t bytes);
/// Only queues the copy, or adds it to the stream's capture. A context must be current.
void queue_copy(void* to, const void* from, std::size_t bytes, CUstream stream);

}  // namespace cukiln::driver
