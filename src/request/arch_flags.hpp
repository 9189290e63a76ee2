#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "request/arch.hpp"

namespace cukiln::compile {

/// `sm_90a` for `arch=compute_90a,code=sm_90a`. Throws `ArgumentError`.
Arch arch_of_gencode(std::string_view value);

/// What a program that follows the GPU is compiled for. It is `gpu`, unless the closest of `named`
/// that it runs has features of its own, as `sm_90a` and `sm_100f` have.
Arch arch_for_gpu(const Arch& gpu, const std::vector<std::string>& named);

}  // namespace cukiln::compile
