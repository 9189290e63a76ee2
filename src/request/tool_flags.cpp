#include "request/tool_flags.hpp"

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

struct FlagList {
  void add_if(bool is_wanted, std::string_view flag) {
    if (is_wanted) flags.emplace_back(flag);
  }

  template <class T>
  void add_value(std::string_view name, const std::optional<T>& value) {
    if (value) flags.push_back(formatted("{}={}", name, *value));
  }

  std::vector<std::string> flags;
};

}  // namespace

std::vector<std::string> nvrtc_code_flags(const Recipe& recipe) {
  const CompileOptions& options = recipe.options;
  FlagList list;
  list.add_if(!options.dialect.empty(), "--std=" + options.dialect);
  list.add_if(options.default_device, "--device-as-default-execution-space");
  list.add_if(recipe.is_linked(), "--relocatable-device-code=true");
  list.add_if(options.lto, "--dlink-time-opt");
  list.add_if(options.debug, "--device-debug");
  list.add_if(options.line_info && !options.debug, "--generate-line-info");
  list.add_if(options.fast_math, "--use_fast_math");
  list.add_value("--ftz", options.ftz);
  list.add_value("--fmad", options.fmad);
  list.add_value("--prec-div", options.prec_div);
  list.add_value("--prec-sqrt", options.prec_sqrt);
  list.add_value("--maxrregcount", options.max_registers);
  list.add_value("--jump-table-density", options.jump_table_density);
  list.add_if(options.stack_protector, "--device-stack-protector=true");
  // NVRTC gives ptxas each value as one word, whatever spaces or commas are in it.
  for (const auto& word : options.assembler) list.flags.push_back("--ptxas-options=" + word);
  list.flags.insert(list.flags.end(), options.others.begin(), options.others.end());
  return list.flags;
}

std::vector<std::string> nvrtc_macro_flags(const CompileOptions& options) {
  std::vector<std::string> flags;
  flags.reserve(options.macros.size());
  for (const MacroOption& macro : options.macros) {
    flags.push_back(macro.undefines ? "--undefine-macro=" + macro.name
                                    : formatted("--define-macro={}={}", macro.name, macro.value));
  }
  return flags;
}

std::vector<std::string> assembler_flags(const CompileOptions& options) {
  FlagList list;
  list.add_if(options.debug, "-g");
  list.add_if(options.line_info && !options.debug, "-lineinfo");
  list.add_value("-maxrregcount", options.max_registers);
  // Otherwise ptxas fuses a `mul` and an `add` that name no rounding.
  list.add_if(!options.fmad.value_or(true), "-Xptxas=--fmad=false");
  list.add_if(options.stack_protector, "-Xptxas=--device-stack-protector=true");
  for (const auto& word : options.assembler) list.flags.push_back("-Xptxas=" + word);
  return list.flags;
}

std::vector<std::string> lto_flags(const CompileOptions& options) {
  FlagList list;
  list.add_if(options.ftz.value_or(options.fast_math), "-ftz=1");
  list.add_if(!options.fmad.value_or(true), "-fma=0");
  list.add_if(!options.prec_div.value_or(!options.fast_math), "-prec-div=0");
  list.add_if(!options.prec_sqrt.value_or(!options.fast_math), "-prec-sqrt=0");
  list.add_value("-jump-table-density", options.jump_table_density);
  return list.flags;
}

}  // namespace cukiln::compile
