#pragma once

#include "request/order.hpp"
#include "worker/header_files.hpp"
#include "worker/nvidia/frontend.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// Compiles the order's own CUDA C++, and none of its link inputs.
/// Throws `Rejection` or `ArgumentError`.
Object build_cuda(const Order& order, Frontend& frontend, HeaderFiles& files);

}  // namespace cukiln::compile
