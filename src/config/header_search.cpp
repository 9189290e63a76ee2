#include "config/header_search.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

#include "config/nvrtc_search.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

using HeaderParts = std::vector<HeaderPart>;

// NVRTC has bundled headers from 13.3, and crt is among them from 13.4.
constexpr std::pair kFirstWithBundle{13, 3};
constexpr std::pair kFirstWithBundledCrt{13, 4};

// Toolkits, conda and the CUDA 13 wheels have `include` beside the library's real folder. The
// CUDA 12 wheels have one package for each part.
std::vector<std::string> headers_beside(const fs::path& nvrtc) {
  const fs::path package = nvrtc.parent_path().parent_path();
  std::vector<fs::path> candidates;
  if (package.filename() == "cuda_nvrtc") {
    for (const char* part : {"cuda_cccl", "cuda_runtime", "cuda_nvcc", "curand"}) {
      candidates.push_back(package.parent_path() / part / "include");
    }
  } else if (package != "/usr") {  // the host's C library must never be on NVRTC's path
    candidates = {package / "include/cccl", package / "include"};
  }
  std::erase_if(candidates, [](const fs::path& folder) { return !is_there(folder); });
  return {candidates.begin(), candidates.end()};
}

// Removes from `missing` the parts that the folder has, and says whether there were any.
bool take_parts(const fs::path& folder, HeaderParts& missing) {
  return std::erase_if(missing,
                       [&](HeaderPart part) { return is_there(folder / marker_of(part)); }) > 0;
}

// Many installations leave cuRAND out, and a search for it alone would slow down their cache hits.
std::size_t count_essential(const HeaderParts& parts) {
  return parts.size() - static_cast<std::size_t>(std::ranges::count(parts, HeaderPart::curand));
}

// From the installation that leaves the least missing and, of those, has the nearest minor version.
void borrow_headers(const Settings& settings, const fs::path& nvrtc, std::optional<int> minor,
                    FoundHeaders& found) {
  const HeaderParts needed = found.missing;
  std::pair<std::size_t, int> best{count_essential(needed), INT_MAX};
  const auto consider = [&](const fs::path& other) {
    if (other == nvrtc) return false;
    HeaderParts missing = needed;
    std::vector<std::string> folders;
    for (auto& folder : headers_beside(other)) {
      if (take_parts(folder, missing)) folders.push_back(std::move(folder));
    }
    if (folders.empty()) return false;
    const int distance = minor ? std::abs(cuda_minor_of(other).value_or(INT_MAX - 1) - *minor) : 0;
    if (const std::pair rank{count_essential(missing), distance}; rank < best) {
      best = rank;
      found.borrowed = std::move(folders);
      found.missing = std::move(missing);
    }
    return best.first == 0 && best.second == 0;
  };
  const int major = cuda_major_of(nvrtc);
  search_for_nvrtc(settings, {major, major, minor, consider});
}

}  // namespace

FoundHeaders search_for_headers(const Settings& settings, const fs::path& nvrtc) {
  FoundHeaders found;
  found.own = headers_beside(nvrtc);
  found.missing = {HeaderPart::runtime, HeaderPart::crt, HeaderPart::cccl, HeaderPart::curand};
  for (const auto& folder : found.own) take_parts(folder, found.missing);
  const int major = cuda_major_of(nvrtc);
  if (count_essential(found.missing) == 0 || major == 0) return found;

  const auto minor = cuda_minor_of(nvrtc);
  if (minor && std::pair(major, *minor) >= kFirstWithBundle) {
    found.bundle = builtins_path(nvrtc, *minor);
    std::erase(found.missing, HeaderPart::cccl);
    if (std::pair(major, *minor) >= kFirstWithBundledCrt)
      std::erase(found.missing, HeaderPart::crt);
  }
  if (!found.missing.empty()) borrow_headers(settings, nvrtc, minor, found);
  return found;
}

}  // namespace cukiln::compile
