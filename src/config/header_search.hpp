#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "request/header_parts.hpp"

namespace cukiln::compile {

/// The sources of CUDA's headers for one NVRTC, in the order of the include path.
struct FoundHeaders {
  /// The folders of NVRTC's own installation.
  std::vector<std::string> own;
  /// The library that holds NVRTC's bundled headers. Empty unless it has some that are needed.
  std::filesystem::path bundle;
  /// The folders of another installation of that major version.
  std::vector<std::string> borrowed;
  std::vector<HeaderPart> missing;
};

/// It looks beyond NVRTC's own installation only if that lacks the runtime's headers, crt or CCCL.
FoundHeaders search_for_headers(const Settings& settings, const std::filesystem::path& nvrtc);

}  // namespace cukiln::compile
