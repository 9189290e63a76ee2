#include "in_use.hpp"

#include <cstdlib>

#include "config/toolchain.hpp"

namespace cukiln::cli {

runner::Paths toolkit_in_use() {
  const auto toolchain = compile::find_toolchain(compile::read_settings({.use_pack = false}));
  runner::Paths paths{toolchain.nvrtc, toolchain.nvjitlink, toolchain.device_runtime};
  paths.insert(paths.end(), toolchain.include_dirs.begin(), toolchain.include_dirs.end());
  std::erase(paths, "");
  return paths;
}

runner::Paths environment_in_use() {
  runner::Paths paths = toolkit_in_use();
  for (const char* name : {"CUKILN_PACK", "CUKILN_RECORD"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') paths.emplace_back(value);
  }
  return paths;
}

}  // namespace cukiln::cli
