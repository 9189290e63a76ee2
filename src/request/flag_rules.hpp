#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "request/options.hpp"

namespace cukiln::compile {

struct Flag;

/// What to do with one flag of nvcc's or NVRTC's.
struct FlagRule {
  enum class Action {
    set,
    define,
    undefine,
    include_dir,
    system_dir,
    pre_include,
    arch,
    gencode,
    host,
    ignore,
    refuse
  };
  enum class Takes { nothing, value, optional_value, attached_value };  // the last as in -DNAME

  std::string_view long_name;
  std::string_view short_name;
  Takes takes;
  Action action;
  /// Why it is ignored or refused.
  std::string_view reason = {};
  /// For `Action::set`. Throws `ArgumentError` for a bad value.
  void (*set)(CompileOptions&, const Flag&) = nullptr;
};

std::span<const FlagRule> flag_rules();

/// One flag of a command line.
struct Flag {
  /// Null for a word that no rule knows.
  const FlagRule* rule = nullptr;
  std::string value;
  /// As it was written: one word, or two if the value came apart.
  std::vector<std::string> words;

  /// Its long name. Empty for a word that no rule knows.
  std::string_view name() const { return rule != nullptr ? rule->long_name : ""; }
};

}  // namespace cukiln::compile
