// Version 1 of packs and records holds these structs, as support/encoding.hpp writes them.
// They are frozen, and golden files pin them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "support/digest.hpp"

namespace cukiln::compile::version1::layout {

using Strings = std::vector<std::string>;

struct Header {
  std::string name, code;

  static auto fields(auto& self) { return std::tie(self.name, self.code); }
};

struct Linked {
  std::string name, bytes;
  std::uint8_t format = 0;
  bool is_file = false;
  std::vector<Header> headers;

  static auto fields(auto& self) {
    return std::tie(self.name, self.bytes, self.format, self.is_file, self.headers);
  }
};

struct Recipe {
  std::string name, code;
  bool is_file = false, is_ptx = false;
  std::vector<Header> headers;
  std::vector<Linked> links;
  Strings include_dirs, options;
  std::string arch;
  bool arch_follows_gpu = false;

  static auto fields(auto& self) {
    return std::tie(self.name, self.code, self.is_file, self.is_ptx, self.headers, self.links,
                    self.include_dirs, self.options, self.arch, self.arch_follows_gpu);
  }
};

struct Build {
  std::string arch;
  Digest id;

  static auto fields(auto& self) { return std::tie(self.arch, self.id); }
};

struct Param {
  std::string name, type;
  std::uint64_t size = 0;
  std::uint8_t kind = 0, scalar = 0;

  static auto fields(auto& self) {
    return std::tie(self.name, self.type, self.size, self.kind, self.scalar);
  }
};

struct Kernel {
  std::string symbol;
  Strings names;
  bool is_specialization = false;
  std::vector<Param> params;
  std::int32_t registers = 0;
  std::uint64_t shared_bytes = 0, local_bytes = 0, spill_bytes = 0;
  std::vector<std::uint64_t> max_block, required_block, required_cluster;

  static auto fields(auto& self) {
    return std::tie(self.symbol, self.names, self.is_specialization, self.params, self.registers,
                    self.shared_bytes, self.local_bytes, self.spill_bytes, self.max_block,
                    self.required_block, self.required_cluster);
  }
};

struct Variable {
  std::string name, symbol;
  std::uint64_t size = 0;

  static auto fields(auto& self) { return std::tie(self.name, self.symbol, self.size); }
};

struct Anchor {
  std::string folder;
  bool is_fixed = false;

  static auto fields(auto& self) { return std::tie(self.folder, self.is_fixed); }
};

struct Input {
  std::uint32_t root = 0;
  std::string path;
  std::optional<Digest> content;
  std::uint64_t stamp = 0;

  static auto fields(auto& self) {
    return std::tie(self.root, self.path, self.content, self.stamp);
  }
};

struct Artifact {
  std::string arch, ptx, cubin, log;
  Strings set_aside;
  std::vector<Kernel> kernels;
  Strings templates;
  std::vector<Variable> variables;
  bool has_state = false, is_reproducible = false;
  /// Always empty in a pack.
  std::vector<Anchor> anchors;
  std::vector<Input> inputs;

  static auto fields(auto& self) {
    return std::tie(self.arch, self.ptx, self.cubin, self.log, self.set_aside, self.kernels,
                    self.templates, self.variables, self.has_state, self.is_reproducible,
                    self.anchors, self.inputs);
  }
};

}  // namespace cukiln::compile::version1::layout
