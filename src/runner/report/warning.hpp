#pragma once

#include <cstdio>
#include <string>

namespace cukiln::runner {

/// On standard error, in the form of the library's log.
inline void warn(const std::string& message) {
  std::fprintf(stderr, "cukiln: warning: %s\n", message.c_str());
}

}  // namespace cukiln::runner
