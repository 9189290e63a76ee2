#include "config/nvrtc_search.hpp"

#include <unistd.h>

#include <algorithm>

#include "config/library_folder.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

// Ubuntu 24.04 has 12.0, and older PyTorch wheels have 12.1. Neither may hide a usable NVRTC.
bool is_too_old(const fs::path& nvrtc) {
  return cuda_major_of(nvrtc) == kOldestCuda &&
         (is_there(builtins_path(nvrtc, 0)) || is_there(builtins_path(nvrtc, 1)));
}

fs::path nvrtc_in(const fs::path& folder, const WantedNvrtc& wanted) {
  fs::path nvrtc = library_in(folder, "libnvrtc", wanted.newest, wanted.oldest);
  if (nvrtc.empty() || is_too_old(nvrtc) || (wanted.accepts && !wanted.accepts(nvrtc))) return {};
  return nvrtc;
}

// `nvidia` is the folder that NVIDIA's wheels install into.
fs::path nvrtc_among_wheels(const fs::path& nvidia, const WantedNvrtc& wanted) {
  if (!is_there(nvidia)) return {};
  for (const char* folder : {"cu14/lib", "cu13/lib", "cuda_nvrtc/lib"}) {
    if (auto path = nvrtc_in(nvidia / folder, wanted); !path.empty()) return path;
  }
  return {};
}

fs::path nvrtc_from_pip(const fs::path& prefix, const WantedNvrtc& wanted) {
  for (int minor = 16; minor >= 8; --minor) {
    const auto python = prefix / formatted("lib/python3.{}", minor);
    if (!is_there(python)) continue;
    for (const char* nvidia : {"site-packages/nvidia", "dist-packages/nvidia"}) {
      if (auto path = nvrtc_among_wheels(python / nvidia, wanted); !path.empty()) return path;
    }
  }
  return {};
}

fs::path nvrtc_under(const fs::path& prefix, const WantedNvrtc& wanted) {
  if (!is_there(prefix)) return {};
  for (const char* folder : {"lib64", "lib", kMultiarchFolder}) {
    if (auto path = nvrtc_in(prefix / folder, wanted); !path.empty()) return path;
  }
  return nvrtc_from_pip(prefix, wanted);
}

// If the folder is one wheel's, the wheels of another major version may lie beside it.
fs::path nvrtc_from_hint(const fs::path& hint, const WantedNvrtc& wanted) {
  if (hint.empty()) return {};
  if (auto path = nvrtc_in(hint, wanted); !path.empty()) return path;
  for (const char* nvidia : {"../..", ".", "nvidia"}) {
    if (auto path = nvrtc_among_wheels(hint / nvidia, wanted); !path.empty()) return path;
  }
  return nvrtc_under(hint, wanted);
}

}  // namespace

fs::path search_for_nvrtc(const Settings& settings, const WantedNvrtc& wanted) {
  if (auto path = nvrtc_from_hint(settings.nvrtc_hint, wanted); !path.empty()) return path;
  for (const auto& prefix : settings.cuda_prefixes) {
    if (auto path = nvrtc_under(prefix, wanted); !path.empty()) return path;
  }
  for (const auto& folder : settings.library_folders) {
    if (auto path = nvrtc_in(folder, wanted); !path.empty()) return path;
  }
  std::vector<fs::path> prefixes{"/usr/local/cuda", "/opt/cuda"};
  const auto add = [&](const fs::path& prefix) {
    if (std::ranges::count(prefixes, prefix) == 0) prefixes.push_back(prefix);
  };
  if (wanted.minor) add(formatted("/usr/local/cuda-{}.{}", wanted.newest, *wanted.minor));
  for (const auto& folder : settings.program_folders) add(folder.parent_path());
#ifdef CUKILN_BUILD_CUDA_INCLUDE_DIR
  add(fs::path(CUKILN_BUILD_CUDA_INCLUDE_DIR).parent_path());
#endif
  // NVIDIA's packages keep this link for each major version, wherever /usr/local/cuda leads.
  for (int major = wanted.newest; major >= wanted.oldest; --major)
    add(formatted("/usr/local/cuda-{}", major));
  for (const auto& prefix : prefixes) {
    if (auto path = nvrtc_under(prefix, wanted); !path.empty()) return path;
  }
  return {};
}

// Names are probed because listing a system's library folder would take longer than a cache hit.
fs::path library_in(const fs::path& folder, std::string_view name, int newest, int oldest) {
  for (int major = newest; major >= oldest; --major) {
    const auto path = folder / formatted("{}.so.{}", name, major);
    if (is_there(path)) return resolved(path);
  }
  return {};
}

int cuda_major_of(const fs::path& nvrtc) {
  const std::string name = nvrtc.filename();
  const auto parts = split(name, '.');  // as in libnvrtc.so.13.0.88
  const auto so = std::ranges::find(parts, "so");
  if (parts.end() - so < 2) return 0;
  return static_cast<int>(parse_unsigned(so[1]).value_or(0));
}

std::optional<int> cuda_minor_of(const fs::path& nvrtc) {
  constexpr int kHighestMinor = 15;
  for (int minor = 0; minor <= kHighestMinor; ++minor) {
    if (is_there(builtins_path(nvrtc, minor))) return minor;
  }
  return std::nullopt;
}

fs::path builtins_path(const fs::path& nvrtc, int minor) {
  return nvrtc.parent_path() / formatted("libnvrtc-builtins.so.{}.{}", cuda_major_of(nvrtc), minor);
}

bool is_there(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

fs::path resolved(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

}  // namespace cukiln::compile
