#include "config/toolchain.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "config/library_folder.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestCuda = 12;
constexpr int kNewestCuda = 14;

bool is_there(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

fs::path resolved(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

// Names are probed because listing a system's library folder would take longer than a cache hit.
fs::path library_in(const fs::path& folder, std::string_view name, int newest) {
  for (int major = newest; major >= kOldestCuda; --major) {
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

// Ubuntu 24.04 has 12.0, and older PyTorch wheels have 12.1. Neither may hide a usable NVRTC.
fs::path nvrtc_in(const fs::path& folder, int newest) {
  fs::path nvrtc = library_in(folder, "libnvrtc", newest);
  if (cuda_major_of(nvrtc) != kOldestCuda) return nvrtc;
  for (const char* builtins : {"libnvrtc-builtins.so.12.0", "libnvrtc-builtins.so.12.1"}) {
    if (is_there(nvrtc.parent_path() / builtins)) return {};
  }
  return nvrtc;
}

// `nvidia` is the folder that NVIDIA's wheels install into.
fs::path nvrtc_among_wheels(const fs::path& nvidia, int newest) {
  if (!is_there(nvidia)) return {};
  for (const char* folder : {"cu14/lib", "cu13/lib", "cuda_nvrtc/lib"}) {
    if (auto path = nvrtc_in(nvidia / folder, newest); !path.empty()) return path;
  }
  return {};
}

fs::path nvrtc_from_pip(const fs::path& prefix, int newest) {
  for (int minor = 16; minor >= 8; --minor) {
    const auto python = prefix / formatted("lib/python3.{}", minor);
    if (!is_there(python)) continue;
    for (const char* nvidia : {"site-packages/nvidia", "dist-packages/nvidia"}) {
      if (auto path = nvrtc_among_wheels(python / nvidia, newest); !path.empty()) return path;
    }
  }
  return {};
}

fs::path nvrtc_under(const fs::path& prefix, int newest) {
  if (!is_there(prefix)) return {};
  for (const char* folder : {"lib64", "lib", kMultiarchFolder}) {
    if (auto path = nvrtc_in(prefix / folder, newest); !path.empty()) return path;
  }
  return nvrtc_from_pip(prefix, newest);
}

// If the folder is one wheel's, the wheels of another major version may lie beside it.
fs::path nvrtc_from_hint(const fs::path& hint, int newest) {
  if (hint.empty()) return {};
  if (auto path = nvrtc_in(hint, newest); !path.empty()) return path;
  for (const char* nvidia : {"../..", ".", "nvidia"}) {
    if (auto path = nvrtc_among_wheels(hint / nvidia, newest); !path.empty()) return path;
  }
  return nvrtc_under(hint, newest);
}

// The first one whose major version is at most `newest`.
fs::path search_for_nvrtc(const Settings& settings, int newest) {
  if (auto path = nvrtc_from_hint(settings.nvrtc_hint, newest); !path.empty()) return path;
  for (const auto& prefix : settings.cuda_prefixes) {
    if (auto path = nvrtc_under(prefix, newest); !path.empty()) return path;
  }
  for (const auto& folder : settings.library_folders) {
    if (auto path = nvrtc_in(folder, newest); !path.empty()) return path;
  }
  std::vector<fs::path> prefixes{"/usr/local/cuda", "/opt/cuda"};
  const auto add = [&](const fs::path& prefix) {
    if (std::ranges::count(prefixes, prefix) == 0) prefixes.push_back(prefix);
  };
  for (const auto& folder : settings.program_folders) add(folder.parent_path());
#ifdef CUKILN_BUILD_CUDA_INCLUDE_DIR
  add(fs::path(CUKILN_BUILD_CUDA_INCLUDE_DIR).parent_path());
#endif
  // NVIDIA's packages keep this link for each major version, wherever /usr/local/cuda leads.
  for (int major = newest; major >= kOldestCuda; --major)
    add(formatted("/usr/local/cuda-{}", major));
  for (const auto& prefix : prefixes) {
    if (auto path = nvrtc_under(prefix, newest); !path.empty()) return path;
  }
  return {};
}

// A driver runs no code from a later major version of CUDA than its own. Its library is loaded for
// this question only if there is an older NVRTC to choose.
fs::path nvrtc_for_driver(const Settings& settings, const DriverVersion& driver) {
  fs::path first = search_for_nvrtc(settings, kNewestCuda);
  const int major = cuda_major_of(first);
  if (major <= kOldestCuda) return first;
  auto supported = driver(false);
  if (!supported && !search_for_nvrtc(settings, major - 1).empty()) supported = driver(true);
  if (!supported || *supported >= major) return first;
  fs::path older = search_for_nvrtc(settings, *supported);
  return older.empty() ? first : older;
}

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

// `nvrtcVersion` omits the patch level, and hashing 100 MB is too slow. A library's two ends hold
// its build ID and the address of every exported symbol and section.
Digest build_of(const std::string& library) {
  constexpr off_t kEndBytes = 16 << 10;
  const FileDescriptor file(::open(library.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t size = ::lseek(file.get(), 0, SEEK_END);
  std::string ends(2 * kEndBytes, '\0');
  if (::pread(file.get(), ends.data(), kEndBytes, 0) < 0 ||
      ::pread(file.get(), &ends[kEndBytes], kEndBytes, std::max<off_t>(size - kEndBytes, 0)) < 0) {
    return {};
  }
  return digest_of(encode(size, ends));
}

}  // namespace

Toolchain find_toolchain(const Settings& settings, const DriverVersion& driver) {
  const fs::path nvrtc =
      settings.nvrtc.empty() ? nvrtc_for_driver(settings, driver) : resolved(settings.nvrtc);
  if (nvrtc.empty()) return {};
  const int major = cuda_major_of(nvrtc);
  fs::path nvjitlink;
  for (const auto& folder : {nvrtc.parent_path(), nvrtc.parent_path() / "../../nvjitlink/lib"}) {
    nvjitlink = library_in(folder, "libnvJitLink", major != 0 ? major : kNewestCuda);
    if (!nvjitlink.empty()) break;
  }
  const fs::path package = nvrtc.parent_path().parent_path();
  const fs::path runtime = package.filename() == "cuda_nvrtc"
                               ? package.parent_path() / "cuda_runtime/lib/libcudadevrt.a"
                               : nvrtc.parent_path() / "libcudadevrt.a";
  return {nvrtc,
          nvjitlink,
          runtime,
          headers_beside(nvrtc),
          build_of(nvrtc),
          digest_of(encode(build_of(nvjitlink), build_of(runtime))),
          major};
}

std::string missing_nvrtc_advice(const Settings& settings) {
  if (!settings.nvrtc.empty()) {
    return formatted("there is no NVRTC at {}", settings.nvrtc.string());
  }
  return "NVRTC 12.2 or later was not found; install the CUDA toolkit, conda-forge's cuda-nvrtc or "
         "pip's nvidia-cuda-nvrtc, or set CUKILN_NVRTC to the library's path";
}

}  // namespace cukiln::compile
