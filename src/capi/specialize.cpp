#include "capi/boundary.hpp"

using namespace cukiln;
using namespace cukiln::capi;

cukiln_status cukiln_kernel_specialize(const cukiln_kernel* kernel, const char* const* names,
                                       const cukiln_specialize_options* options,
                                       cukiln_kernel** specialized) {
  return created(specialized, [&] {
    const auto given = optional_input(options, "cukiln_specialize_options");
    SpecializeOptions chosen{.wait = given.no_wait == 0};
    if (given.max_variants != 0) chosen.max_variants = given.max_variants;
    return required(kernel, "kernel")->value.specialize(strings_of(names), chosen);
  });
}
