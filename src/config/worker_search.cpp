#include "config/worker_search.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "config/library_folder.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

// The loader's record of the library, or of the program or plug-in that links it statically.
link_map* object_with_this_code() {
  Dl_info ignored{};
  void* object = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&object_with_this_code), &ignored, &object, RTLD_DL_LINKMAP);
  return static_cast<link_map*>(object);
}

fs::path real_folder_of(const fs::path& file) {
  std::error_code missing;
  return fs::canonical(file, missing).parent_path();
}

// Empty for a program. It is resolved at load, since the library's name may be relative to a folder
// that the host then leaves.
const fs::path* const kCodeFolder = [] {
  const link_map* object = object_with_this_code();
  return new fs::path(object != nullptr ? real_folder_of(object->l_name) : fs::path());
}();

// Where the loader would look for a shared libcukiln: the run path, LD_LIBRARY_PATH and the
// system's folders. The CMake target of a static build puts the worker's library folder in the run
// path.
std::vector<fs::path> loader_folders() {
  link_map* object = object_with_this_code();
  Dl_serinfo sizes{};
  if (object == nullptr || ::dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> space(sizes.dls_size / sizeof sizes + 1, sizes);
  if (::dlinfo(object, RTLD_DI_SERINFO, space.data()) != 0) return {};
  const Dl_serpath* found = space.front().dls_serpath;
  std::vector<fs::path> folders;
  folders.reserve(sizes.dls_cnt);
  for (unsigned at = 0; at < sizes.dls_cnt; ++at) folders.emplace_back(found[at].dls_name);
  return folders;
}

}  // namespace

std::vector<fs::path> worker_paths(const Settings& settings) {
  if (!settings.worker.empty()) return {settings.worker};
  std::vector<fs::path> paths;
  const auto add = [&](const fs::path& folder) {
    const fs::path path = folder / "cukiln-worker";
    if (path.is_absolute() && std::ranges::count(paths, path) == 0) paths.push_back(path);
  };
  if (kCodeFolder != nullptr) add(*kCodeFolder / "cukiln");
  const fs::path program = real_folder_of("/proc/self/exe");
  add(program);
  for (const char* lib : {"lib", "lib64", kMultiarchFolder}) {
    add(program.parent_path() / lib / "cukiln");
  }
  for (const auto& folder : loader_folders()) add(folder / "cukiln");
  for (const auto& folder : settings.program_folders) add(folder);
  return paths;
}

std::string missing_worker_advice(const std::vector<fs::path>& paths) {
  return formatted(
      "compiling needs the cukiln-worker that was built with this library; ship it as "
      "cukiln/cukiln-worker beside libcukiln, or set CUKILN_WORKER_PATH. Looked for {}",
      joined({paths.begin(), paths.end()}));
}

}  // namespace cukiln::compile
