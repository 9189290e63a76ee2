// What a PTX module declares. Judging whether it is valid is left to the assembler.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cukiln::ptx {

/// A parameter, or a module's `.global` or `.const` variable.
struct Declaration {
  std::string_view name;
  /// The element type, as in `.u64`.
  std::string_view type;
  std::uint64_t size = 0;
  bool is_array = false;
  /// Declared `.ptr`.
  bool is_pointer = false;
  /// Declared `.const`.
  bool is_constant = false;
  /// Named by an instruction or by an initializer.
  bool is_used = false;
  /// What follows its `=`.
  std::string_view initializer{};
};

struct Entry {
  std::string_view name;
  std::vector<Declaration> params;
  /// `.maxntid`, `.reqntid` and `.reqnctapercluster`; each is empty where it is absent.
  std::vector<std::uint64_t> max_block;
  std::vector<std::uint64_t> required_block;
  std::vector<std::uint64_t> required_cluster;
  /// `.blocksareclusters`
  bool blocks_are_clusters = false;
  /// `.minnctapersm` and `.maxnreg`; each is 0 where it is absent.
  std::uint64_t min_blocks = 0;
  std::uint64_t max_registers = 0;
  /// The whole definition.
  std::string_view text;
};

/// A kernel or a function that has a body.
struct Definition {
  std::string_view name;
  bool is_kernel = false;
  /// The names of a function's parameters.
  std::vector<std::string_view> params;
  /// With its braces.
  std::string_view body;
};

/// A kernel, a function or a variable, as a linker sees it.
struct Symbol {
  /// A `weak` definition gives way to another module's.
  enum class Linkage { defined, weak, external };

  std::string_view name;
  Linkage linkage = Linkage::defined;
};

/// All views point into the text that was read.
struct Outline {
  std::vector<Entry> entries;
  std::vector<Declaration> variables;
  std::vector<Definition> definitions;
  /// An external one is listed only if the module uses it.
  std::vector<Symbol> symbols;
};

/// 4 for `.u32`, and 0 for what is not a type.
std::uint64_t size_of_type(std::string_view directive);

/// Takes time linear in the size of any text, and never throws on what it finds there.
Outline read_outline(std::string_view text);

/// Whether the driver supplies a function of this name to any module.
bool is_system_call(std::string_view function);

/// Whether the text starts, as every PTX module does, with `.version`.
bool is_ptx(std::string_view text);

}  // namespace cukiln::ptx
