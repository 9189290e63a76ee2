// The result of a compile. `fields` is its encoding for workers and the cache, which belong to one
// build of cukiln. Packs outlast a build, so a new member also needs a tag in cache/tags.hpp.
#pragma once

#include <cstdint>
#include <cukiln/argument.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "request/accepted_types.hpp"
#include "request/inputs.hpp"
#include "request/kernel_template.hpp"
#include "request/type.hpp"

namespace cukiln::compile {

struct Param {
  enum class Kind : std::uint8_t {
    number,   ///< Of the type `scalar`.
    integer,  ///< Signed or not: a PTX integer, or an enum with no layout.
    word,     ///< A 64-bit PTX integer, which may be a pointer too.
    pointer,  ///< To `scalar`.
    record,   ///< `scalar` is set only for a complex number.
  };

  std::string name;
  std::string type;
  std::uint64_t size = 0;
  Kind kind = Kind::record;
  Scalar scalar = Scalar::other;
  AcceptedTypes accepted{};
  /// What the compiler said of a type that has a class or an enum in it.
  std::optional<Type> layout{};

  /// It is a pointer, or may be one.
  bool takes_address() const { return kind == Kind::pointer || kind == Kind::word; }
  /// It points at `const` elements that are no pointers themselves.
  bool points_at_const() const;

  static auto fields(auto& self) {
    return std::tie(self.name, self.type, self.size, self.kind, self.scalar, self.layout);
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
  /// As for a parameter. It is empty where it is unknown.
  std::string type{};
  std::optional<Type> layout{};
  /// The names that it was asked for by, if it is a specialization.
  std::vector<std::string> requested_as{};

  static auto fields(auto& self) {
    return std::tie(self.name, self.symbol, self.size, self.type, self.layout, self.requested_as);
  }
};

/// The value of a constant expression.
struct Constant {
  /// As `constant_name` spells it.
  std::string name;
  /// `int64`, `uint64` or `float64`.
  Scalar scalar = Scalar::other;
  std::uint64_t bits = 0;

  static auto fields(auto& self) { return std::tie(self.name, self.scalar, self.bits); }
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
  /// Those of them with an `auto` parameter, to which the type of an integer matters.
  std::vector<std::string> auto_templates;
  /// Their declarations. A pack of version 1 has none.
  std::vector<KernelTemplate> template_declarations;
  std::vector<Variable> variables;
  std::vector<Constant> constants;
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
                    self.templates, self.auto_templates, self.template_declarations, self.variables,
                    self.constants, self.has_state, self.is_reproducible, self.anchors,
                    self.inputs);
  }
};

/// Its layout, or else what its name says.
Type declared_type_of(const Param& param);
Type declared_type_of(const Variable& variable);

}  // namespace cukiln::compile
