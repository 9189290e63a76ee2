// NVRTC maps a precompiled header into its arena in thousands of private pieces, and then writes to
// most of their pages. Copying the pieces into huge pages is the same to it, and spares the faults.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdio>
#include <string_view>

namespace cukiln::compile {

/// What the worker does for `mmap`.
void* map_for_nvrtc(void* address, std::size_t size, int protection, int flags, int file,
                    off_t offset);

/// With a precompiled header, NVRTC backs its arena with the file `$TMPDIR/edgN_PID`, which a kill
/// would leave behind and which two containers could share. This gives it one in memory.
/// Null if the call of `fopen` is for anything else.
std::FILE* open_scratch_for_nvrtc(std::string_view path, const char* mode);

/// Tunes `malloc` for a process that does nothing but compile.
void prepare_heap_for_nvrtc();

/// Returns freed memory to the system, if there is more of it than ordinary compiles use again.
void release_heap_after_heavy_compile();

}  // namespace cukiln::compile
