#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "support/digest.hpp"

namespace cukiln::compile {

/// Where the compiler is. A path is empty if its file was not found.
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
  /// As in 13, from the name of NVRTC's file. 0 if that does not say.
  int cuda_major = 0;

  static auto fields(auto& self) {
    return std::tie(self.nvrtc, self.nvjitlink, self.device_runtime, self.include_dirs,
                    self.nvrtc_build);
  }
};

}  // namespace cukiln::compile
