#pragma once

#include <cstdint>
#include <cukiln/info.hpp>
#include <string>
#include <tuple>
#include <vector>

#include "request/flag_rules.hpp"
#include "request/options.hpp"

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
  /// The files that a thin archive names, which `bytes` holds. Workers are not sent this.
  std::vector<InputFile> members{};

  static auto fields(auto& self) {
    return std::tie(self.name, self.bytes, self.format, self.is_file, self.headers);
  }
};

/// All that a compile is told, but for the names of the kernels.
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
  CompileOptions options;
  std::string arch;
  /// `arch` is that of a GPU. If it is newer than NVRTC, the newest PTX will do.
  bool arch_follows_gpu = false;
  /// Those that several `-gencode` name, for a program that follows the GPU. See `arch_for_gpu`.
  std::vector<std::string> named_archs;
  /// What gave `options` and `include_dirs`, as in `Flags`. Only the keys of version 1 packs depend
  /// on that order and spelling, so workers are not sent this.
  std::vector<Flag> flags;

  bool wants_debug_info() const { return options.line_info || options.debug; }
  /// Its code is of no use until nvJitLink has linked it.
  bool is_linked() const { return options.relocatable || !links.empty(); }

  static auto fields(auto& self) {
    return std::tie(self.name, self.code, self.is_file, self.is_ptx, self.headers, self.links,
                    self.include_dirs, self.options, self.arch, self.arch_follows_gpu,
                    self.named_archs);
  }
};

}  // namespace cukiln::compile
