#pragma once

#include <optional>
#include <string_view>

// The host's headers are never read. The files in `include/` stand in for them, so that device code
// gets what it gets from nvcc with libstdc++ and glibc, or an error.

namespace cukiln::source {

/// The text that stands in for a header such as `cmath`, `sys/types.h` or `cukiln/prelude.h`. It is
/// empty for a standard, POSIX, GCC or toolkit header that has nothing for device code. Any other
/// header has no stand-in. The text lives as long as the process.
std::optional<std::string_view> stand_in_for(std::string_view header);

/// Whether the host's real header, or one that it includes, defines a macro that the stand-ins
/// don't. The empty header means GCC's predefined macros and the headers that nvcc always includes.
bool may_define(std::string_view header, std::string_view macro);

/// Whether a name in `std` is a class, an object or a namespace that device code doesn't have.
bool is_host_class(std::string_view std_name);

/// The stand-in that declares a name of `std` which is not in the prelude, such as
/// `cukiln/tuple.h`. Empty if there is none. A source may get the name through a header that
/// doesn't bring it here, so try this before libcu++, whose type of that name has another layout.
std::string_view stand_in_declaring(std::string_view std_name);

/// The header in `cuda/std/` that has a name of `std` which the stand-ins lack. Empty if unknown.
std::string_view header_of(std::string_view std_name);

/// Whether the stand-ins declare all overloads of a function that NVRTC has built in. Such a word
/// has to be renamed in the code, and the stand-ins call NVRTC's own function as `__nvrtc_WORD`.
bool replaces_built_in(std::string_view word);

}  // namespace cukiln::source
