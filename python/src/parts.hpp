// The parts of the module `cukiln._native`. `cukiln/_native.pyi` lists what they add.
#pragma once

#include "interpreter.hpp"

namespace cukiln::python {

void add_info(nb::module_& module);
void add_programs(nb::module_& module);
void add_modules(nb::module_& module);
void add_tuning(nb::module_& module);

}  // namespace cukiln::python
