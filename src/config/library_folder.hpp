#pragma once

namespace cukiln::compile {

/// Where Debian and Ubuntu keep libraries, below a prefix.
#if defined(__aarch64__)
constexpr const char* kMultiarchFolder = "lib/aarch64-linux-gnu";
#else
constexpr const char* kMultiarchFolder = "lib/x86_64-linux-gnu";
#endif

}  // namespace cukiln::compile
