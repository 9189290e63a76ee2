#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "request/header_parts.hpp"
#include "support/digest.hpp"

namespace cukiln::compile {

/// A disk store, as a worker is told of it.
struct CacheFolder {
  std::string path;
  std::uint64_t max_bytes = 0;
  bool is_default = false;

  static auto fields(auto& self) { return std::tie(self.path, self.max_bytes, self.is_default); }
};

/// The headers that NVRTC carries inside it. A worker unpacks them before its first compile.
struct HeaderBundle {
  /// Tells the builds of NVRTC apart, and names the folder in a store.
  Digest key;
  /// The stores that may hold the folder, best first. `Toolchain::include_dirs` names the first.
  std::vector<CacheFolder> stores;

  static auto fields(auto& self) { return std::tie(self.key, self.stores); }
};

/// Where the compiler is. A path is empty if its file was not found.
struct Toolchain {
  std::string nvrtc;
  std::string nvjitlink;
  /// `libcudadevrt.a`.
  std::string device_runtime;
  /// The CUDA headers that came with this NVRTC, and then others for the parts that those lack.
  std::vector<std::string> include_dirs;
  /// Tell builds of the libraries apart, wherever they are installed. The first covers the
  /// bundled headers, and the second the runtime.
  Digest nvrtc_build;
  Digest nvjitlink_build;
  /// As in 13, from the name of NVRTC's file. 0 if that does not say.
  int cuda_major = 0;
  /// Set if `include_dirs` has its folders.
  std::optional<HeaderBundle> bundle{};
  /// The parts that were found nowhere. A bundle has only some of the runtime's headers.
  std::vector<HeaderPart> missing_headers{};

  static auto fields(auto& self) {
    return std::tie(self.nvrtc, self.nvjitlink, self.device_runtime, self.include_dirs,
                    self.nvrtc_build, self.cuda_major, self.bundle, self.missing_headers);
  }
};

}  // namespace cukiln::compile
