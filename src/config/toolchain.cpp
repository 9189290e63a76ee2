#include "config/toolchain.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "config/header_search.hpp"
#include "config/nvrtc_search.hpp"
#include "store/folder.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

// A driver runs no code from a later major version of CUDA than its own. Its library is loaded for
// this question only if there is an older NVRTC to choose.
fs::path nvrtc_for_driver(const Settings& settings, const DriverVersion& driver) {
  fs::path first = search_for_nvrtc(settings, {});
  const int major = cuda_major_of(first);
  if (major <= kOldestCuda) return first;
  auto supported = driver(false);
  if (!supported && !search_for_nvrtc(settings, {.newest = major - 1}).empty())
    supported = driver(true);
  if (!supported || *supported >= major) return first;
  fs::path older = search_for_nvrtc(settings, {.newest = *supported});
  return older.empty() ? first : older;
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

// The disk cache, if the headers would leave room in it, and then a store of this user's own.
std::vector<CacheFolder> stores_for_bundle(const Settings& settings) {
  constexpr std::uint64_t kStoreBytes = 128 << 20;  // One build's headers take about 20 MiB.
  const auto plain = [](const fs::path& folder) {
    std::error_code error;
    fs::path path = fs::weakly_canonical(folder, error);
    return error ? folder.lexically_normal() : path;
  };
  std::vector<CacheFolder> stores;
  const auto& disk = settings.disk;
  if (disk && !disk->folder.empty() && disk->max_bytes >= kStoreBytes)
    stores.push_back({plain(disk->folder), disk->max_bytes, disk->is_default});
  stores.push_back({plain(settings.temporary_folder) / formatted("cukiln-headers-{}", ::geteuid()),
                    kStoreBytes, true});
  return stores;
}

void add_headers(const Settings& settings, Toolchain& toolchain) {
  FoundHeaders found = search_for_headers(settings, toolchain.nvrtc);
  auto& folders = toolchain.include_dirs;
  folders = std::move(found.own);
  if (!found.bundle.empty()) {
    const HeaderBundle& bundle = toolchain.bundle.emplace(
        HeaderBundle{digest_of(encode(toolchain.nvrtc_build, build_of(found.bundle))),
                     stores_for_bundle(settings)});
    // Artifacts don't list the bundled headers that they read, so their keys must cover them.
    toolchain.nvrtc_build = digest_of(encode(bundle.key, folders.size()));
    const fs::path folder = store::headers_path(bundle.stores.front().path, bundle.key);
    folders.insert(folders.end(), {(folder / "cccl").native(), folder.native()});
  }
  folders.insert(folders.end(), found.borrowed.begin(), found.borrowed.end());
  toolchain.missing_headers = std::move(found.missing);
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
  Toolchain toolchain{
      nvrtc, nvjitlink,       runtime,
      {},    build_of(nvrtc), digest_of(encode(build_of(nvjitlink), build_of(runtime))),
      major};
  add_headers(settings, toolchain);
  return toolchain;
}

std::string missing_nvrtc_advice(const Settings& settings) {
  if (!settings.nvrtc.empty()) {
    return formatted("there is no NVRTC at {}", settings.nvrtc.string());
  }
  return "NVRTC 12.2 or later was not found; install the CUDA toolkit, conda-forge's cuda-nvrtc or "
         "pip's nvidia-cuda-nvrtc, which cukiln[cu13] brings, or set CUKILN_NVRTC to the library's "
         "path";
}

}  // namespace cukiln::compile
