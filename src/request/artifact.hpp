// The result of a compile. `fields` is its encoding for workers and the cache, which belong to one
// build of cukiln. Packs outlast a build, so a new member also needs a tag in cache/tags.hpp.
#pragma once

#include <cstdint>
#include <cukiln/argument.hpp>
#include <string>
#include <tuple>
#include <vector>

#include "request/inputs.hpp"

namespace cukiln::compile {

struct Param {
  enum class Kind : std::uint8_t {
    number,   ///< Of the type `scalar`.
    integer,  ///< Signed or not: an enum, or a PTX integer.
    word,     ///< A 64-bit PTX integer, which may be a pointer too.
    pointer,  ///< To `scalar`.
    record,
  };

  std::string name;
  std::string type;
  std::uint64_t size = 0;
  Kind kind = Kind::record;
  Scalar scalar = Scalar::other;

  static auto fields(auto& self) {
    return std::tie(self.name, self.type, self.size, self.kind, self.scalar);
  }
};

struct Resources {
  int registers = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t local_bytes = 0;
  std::uint64_t spill_bytes = 0;

  static auto fields(auto& self) {
    return std::tie(self.registers, self.shared_bytes, self.local_bytes, self.spill_bytes);
  }
};

struct CompiledKernel {
  std::string symbol;
  /// Canonical names that it answers to. Overloads share one, and the first is their own.
  std::vector<std::string> names;
  bool is_specialization = false;
  std::vector<Param> params;
  Resources resources;
  /// What the kernel demands of a launch. Each is empty where it demands nothing.
  std::vector<std::uint64_t> max_block;
  std::vector<std::uint64_t> required_block;
  std::vector<std::uint64_t> required_cluster;
  /// `.blocksareclusters`: the driver counts a launch's grid in clusters.
  bool blocks_are_clusters = false;

  static auto fields(auto& self) {
    return std::tie(self.symbol, self.names, self.is_specialization, self.params, self.resources,
                    self.max_block, self.required_block, self.required_cluster,
                    self.blocks_are_clusters);
  }
};

struct Variable {
  std::string name;
  std::string symbol;
  std::uint64_t size = 0;

  static auto fields(auto& self) { return std::tie(self.name, self.symbol, self.size); }
};

struct Artifact {
  std::string arch;
  std::string ptx;
  std::string cubin;
  std::string log;
  /// The host code that was left out, a line for each piece.
  std::vector<std::string> set_aside;
  std::vector<CompiledKernel> entries;
  std::vector<std::string> templates;
  std::vector<Variable> variables;
  /// Some kernel uses a variable. If none does, modules can share one loaded copy of the code.
  bool has_state = false;

  /// Nothing but `inputs` and the request decided the result, so it may be stored.
  bool is_reproducible = false;
  std::vector<Anchor> anchors;
  std::vector<Dependency> inputs;

  /// The digest of the encoding, and so not part of it.
  Digest id;

  static auto fields(auto& self) {
    return std::tie(self.arch, self.ptx, self.cubin, self.log, self.set_aside, self.entries,
                    self.templates, self.variables, self.has_state, self.is_reproducible,
                    self.anchors, self.inputs);
  }
};

}  // namespace cukiln::compile
