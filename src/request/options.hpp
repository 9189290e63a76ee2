#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cukiln::compile {

/// One `-D` or `-U`.
struct MacroOption {
  /// With its parameters, if it has any, as in `MAX(a,b)`.
  std::string name;
  std::string value;
  bool undefines = false;

  /// From `NAME=VALUE`, or from `NAME`, whose value is 1.
  static MacroOption defining(std::string_view text);

  static auto fields(auto& self) { return std::tie(self.name, self.value, self.undefines); }
};

/// What a program's options mean. Its folders and its architecture are in `Recipe`.
/// A new member needs a tag in cache/tags.hpp, which puts it in every key and in records.
struct CompileOptions {
  /// In the order in which they take effect. `-Xcompiler -fopenmp` is here, as `_OPENMP`.
  std::vector<MacroOption> macros;
  /// Each is an absolute path, or else a name to look for as `#include "NAME"` would.
  std::vector<std::string> pre_includes;
  /// As in `c++20`. Empty if none was chosen.
  std::string dialect;
  /// Functions and variables with no annotation are device code.
  bool default_device = false;

  /// `lto` implies it.
  bool relocatable = false;
  bool lto = false;
  bool line_info = false;
  bool debug = false;

  /// It changes the defaults of the four that follow.
  bool fast_math = false;
  std::optional<bool> ftz;
  std::optional<bool> fmad;
  std::optional<bool> prec_div;
  std::optional<bool> prec_sqrt;

  std::optional<std::uint32_t> max_registers;
  std::optional<std::uint32_t> jump_table_density;
  bool stack_protector = false;
  /// The words for ptxas.
  std::vector<std::string> assembler;
  /// Words that concern NVRTC alone, such as `--diag-suppress=550` and flags unknown to cukiln.
  std::vector<std::string> others;

  static auto fields(auto& self) {
    return std::tie(self.macros, self.pre_includes, self.dialect, self.default_device,
                    self.relocatable, self.lto, self.line_info, self.debug, self.fast_math,
                    self.ftz, self.fmad, self.prec_div, self.prec_sqrt, self.max_registers,
                    self.jump_table_density, self.stack_protector, self.assembler, self.others);
  }
};

}  // namespace cukiln::compile
