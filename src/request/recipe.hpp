#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace cukiln::compile {

struct MemoryHeader {
  std::string name;
  std::string code;

  static auto fields(auto& self) { return std::tie(self.name, self.code); }
};

/// Code that a source is linked with.
struct Linked {
  enum class Format : std::uint8_t { cuda, ptx, cubin, fatbin, lto_ir, object, library };

  std::string name;
  std::string bytes;
  Format format = Format::cuda;
  bool is_file = false;
  std::vector<MemoryHeader> headers;

  static auto fields(auto& self) {
    return std::tie(self.name, self.bytes, self.format, self.is_file, self.headers);
  }
};

/// All that a compile is told, but for the names of the kernels.
/// Its encoding is in records and in the keys of packs, and old ones must still work.
struct Recipe {
  /// A file's absolute path, or the name that a text was given.
  std::string name;
  std::string code;
  bool is_file = false;
  bool is_ptx = false;
  std::vector<MemoryHeader> headers;
  std::vector<Linked> links;
  /// The user's own, absolute, in search order.
  std::vector<std::string> include_dirs;
  /// For NVRTC, in order, with the defines but with no include folder or architecture.
  std::vector<std::string> options;
  std::string arch;
  /// `arch` is that of a GPU. If it is newer than NVRTC, the newest PTX will do.
  bool arch_follows_gpu = false;

  bool wants_debug_info() const {
    return std::ranges::any_of(options, [](const auto& option) {
      return option == "--generate-line-info" || option == "--device-debug";
    });
  }

  static auto fields(auto& self) {
    return std::tie(self.name, self.code, self.is_file, self.is_ptx, self.headers, self.links,
                    self.include_dirs, self.options, self.arch, self.arch_follows_gpu);
  }
};

}  // namespace cukiln::compile
