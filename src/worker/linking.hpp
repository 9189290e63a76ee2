#pragma once

#include <string>
#include <vector>

#include "request/order.hpp"
#include "worker/nvidia/nvjitlink.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {

/// Whether the options ask for code that is of no use until it is linked.
bool compiles_relocatable(const Recipe& recipe);

/// Gives a PTX source its cubin. Throws `Rejection`.
void assemble(Object& object, const Recipe& recipe, const NvJitLink& linker);

/// Links `object` with the recipe's inputs. `compiled` has an object for each that is CUDA C++.
/// Throws `Rejection` or `ArgumentError`.
void link(Object& object, std::vector<Object> compiled, const Order& order,
          const NvJitLink& linker);

}  // namespace cukiln::compile
