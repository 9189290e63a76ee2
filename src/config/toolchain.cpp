#include "config/toolchain.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

#if defined(__aarch64__)
constexpr const char* kMultiarchFolder = "lib/aarch64-linux-gnu";
#else
constexpr const char* kMultiarchFolder = "lib/x86_64-linux-gnu";
#endif

bool is_there(const fs::path& path) { return ::access(path.c_str(), F_OK) == 0; }

fs::path resolved(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

// Names are probed because listing a system's library folder would take longer than a cache hit.
fs::path library_in(const fs::path& folder, std::string_view name) {
  for (const int major : {14, 13, 12}) {
    const auto path = folder / formatted("{}.so.{}", name, major);
    if (is_there(path)) return resolved(path);
  }
  return {};
}

// Ubuntu 24.04 has 12.0, and older PyTorch wheels have 12.1. Neither may hide a usable NVRTC.
fs::path nvrtc_in(const fs::path& folder) {
  fs::path nvrtc = library_in(folder, "libnvrtc");
  if (!nvrtc.filename().native().starts_with("libnvrtc.so.12")) return nvrtc;
  for (const char* builtins : {"libnvrtc-builtins.so.12.0", "libnvrtc-builtins.so.12.1"}) {
    if (is_there(nvrtc.parent_path() / builtins)) return {};
  }
  return nvrtc;
}

fs::path nvrtc_from_pip(const fs::path& prefix) {
  for (int minor = 16; minor >= 8; --minor) {
    for (const char* packages : {"site-packages", "dist-packages"}) {
      const auto nvidia = prefix / formatted("lib/python3.{}/{}/nvidia", minor, packages);
      if (!is_there(nvidia)) continue;
      for (const char* folder : {"cu14/lib", "cu13/lib", "cuda_nvrtc/lib"}) {
        if (auto path = nvrtc_in(nvidia / folder); !path.empty()) return path;
      }
    }
  }
  return {};
}

fs::path nvrtc_under(const fs::path& prefix) {
  for (const char* folder : {"lib64", "lib", kMultiarchFolder}) {
    if (auto path = nvrtc_in(prefix / folder); !path.empty()) return path;
  }
  return nvrtc_from_pip(prefix);
}

fs::path search_for_nvrtc(const Settings& settings) {
  for (const auto& prefix : settings.cuda_prefixes) {
    if (auto path = nvrtc_under(prefix); !path.empty()) return path;
  }
  for (const auto& folder : settings.library_folders) {
    if (auto path = nvrtc_in(folder); !path.empty()) return path;
  }
  std::vector<fs::path> prefixes{"/usr/local/cuda", "/opt/cuda"};
  for (const auto& folder : settings.program_folders) prefixes.push_back(folder.parent_path());
#ifdef CUKILN_BUILD_CUDA_INCLUDE_DIR
  prefixes.push_back(fs::path(CUKILN_BUILD_CUDA_INCLUDE_DIR).parent_path());
#endif
  for (const auto& prefix : prefixes) {
    if (auto path = nvrtc_under(prefix); !path.empty()) return path;
  }
  return {};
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

fs::path folder_of_this_code() {
  Dl_info library{};
  if (::dladdr(reinterpret_cast<void*>(&folder_of_this_code), &library) == 0) return {};
  return resolved(library.dli_fname).parent_path();
}

// Resolved at load, since the library's name may be relative to a folder that the host then leaves.
const fs::path* const kCodeFolder = new fs::path(folder_of_this_code());

}  // namespace

Toolchain find_toolchain(const Settings& settings) {
  const fs::path nvrtc =
      settings.nvrtc.empty() ? search_for_nvrtc(settings) : resolved(settings.nvrtc);
  if (nvrtc.empty()) return {};
  fs::path nvjitlink = library_in(nvrtc.parent_path(), "libnvJitLink");
  if (nvjitlink.empty()) {
    nvjitlink = library_in(nvrtc.parent_path() / "../../nvjitlink/lib", "libnvJitLink");
  }
  const fs::path package = nvrtc.parent_path().parent_path();
  const fs::path runtime = package.filename() == "cuda_nvrtc"
                               ? package.parent_path() / "cuda_runtime/lib/libcudadevrt.a"
                               : nvrtc.parent_path() / "libcudadevrt.a";
  return {nvrtc,           nvjitlink,
          runtime,         headers_beside(nvrtc),
          build_of(nvrtc), digest_of(encode(build_of(nvjitlink), build_of(runtime)))};
}

std::string missing_nvrtc_advice(const Settings& settings) {
  if (!settings.nvrtc.empty()) {
    return formatted("there is no NVRTC at {}", settings.nvrtc.string());
  }
  return "NVRTC 12.2 or later was not found; install the CUDA toolkit, conda-forge's cuda-nvrtc or "
         "pip's "
         "nvidia-cuda-nvrtc, or set CUKILN_NVRTC to the library's path";
}

std::string find_worker(const Settings& settings) {
  if (!settings.worker.empty()) return settings.worker;
  const fs::path program = resolved("/proc/self/exe").parent_path();
  std::vector<fs::path> folders{program, program / "../lib/cukiln", program / "../lib64/cukiln",
                                program / ".." / kMultiarchFolder / "cukiln"};
  if (kCodeFolder != nullptr) folders.insert(folders.begin(), *kCodeFolder / "cukiln");
  folders.insert(folders.end(), settings.program_folders.begin(), settings.program_folders.end());
  for (const auto& folder : folders) {
    const auto path = folder / "cukiln-worker";
    if (path.is_absolute() && ::access(path.c_str(), X_OK) == 0) return path.lexically_normal();
  }
  return {};
}

}  // namespace cukiln::compile
