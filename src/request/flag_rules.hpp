#pragma once

#include <span>
#include <string_view>

namespace cukiln::compile {

/// What to do with one flag of nvcc's or NVRTC's.
struct FlagRule {
  enum class Action {
    pass,
    pass_list,
    macro,
    include_dir,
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
  std::string_view reason = {};
};

std::span<const FlagRule> flag_rules();

}  // namespace cukiln::compile
