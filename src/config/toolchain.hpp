#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "config/settings.hpp"
#include "support/digest.hpp"

namespace cukiln::compile {

/// Where the compiler is. Finding it loads nothing. A path is empty if its file was not found.
struct Toolchain {
  std::string nvrtc;
  std::string nvjitlink;
  /// `libcudadevrt.a`.
  std::string device_runtime;
  /// The CUDA headers that came with this NVRTC.
  std::vector<std::string> include_dirs;
  /// Tell builds of the libraries apart, wherever they are installed. The second covers the
  /// runtime.
  Digest nvrtc_build;
  Digest nvjitlink_build;

  static auto fields(auto& self) {
    return std::tie(self.nvrtc, self.nvjitlink, self.device_runtime, self.include_dirs);
  }
};

/// Looks in toolkit, conda and pip layouts.
Toolchain find_toolchain(const Settings& settings);

/// What to tell someone for whom `find_toolchain` found no NVRTC.
std::string missing_nvrtc_advice(const Settings& settings);

/// The path of `cukiln-worker`, or an empty string.
std::string find_worker(const Settings& settings);

}  // namespace cukiln::compile
