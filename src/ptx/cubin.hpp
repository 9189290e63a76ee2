// What a cubin holds, for linked code that came with no PTX. A cubin is a 64-bit ELF file. Each
// kernel has a section `.nv.info.SYMBOL` of records, which `cuobjdump -elf` prints by name:
//
//   format     1 byte    4 if a payload follows
//   attribute  1 byte
//   value      2 bytes   the payload's size, if there is one
#pragma once

#include <string_view>

#include "ptx/outline.hpp"

namespace cukiln::compile {

/// As if it had been read from PTX, but a parameter has only a size, every variable counts as used,
/// and `symbols` leaves out what is local or in shared memory. The views point into `cubin`. It
/// accepts any bytes.
ptx::Outline outline_of_cubin(std::string_view cubin);

/// Whether it is an ELF file with its tables at the end intact. nvJitLink crashes on one that is
/// not.
bool is_whole_cubin(std::string_view bytes);

}  // namespace cukiln::compile
