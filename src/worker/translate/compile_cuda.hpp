#pragma once

#include "request/order.hpp"
#include "worker/object.hpp"
#include "worker/translate/translator.hpp"

namespace cukiln::compile {

/// Compiles the order's own CUDA C++, and none of its link inputs. `store` may be null.
/// Throws `Rejection` or `ArgumentError`.
Object compile_cuda(const Order& order, Translator& translator, HeaderFiles& files,
                    const store::Store* store);

}  // namespace cukiln::compile
