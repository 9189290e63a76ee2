#include "worker/translate/preamble.hpp"

#include <set>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::string directive_for(const MacroOption& macro) {
  const std::string undefine = formatted("#undef {}\n", source::leading_word(macro.name));
  return macro.undefines ? undefine
                         : formatted("{}#define {} {}\n", undefine, macro.name,
                                     replaced(macro.value, "\n", " "));
}

// The GCC that built cukiln is most likely the one that nvcc would use.
std::string host_compiler_macros() {
#if defined(__clang__)
  std::string lines =
      "#define __CUKILN_GCC_MAJOR 12\n#define __CUKILN_GCC_MINOR 2\n#define __CUKILN_GCC_PATCH 0\n";
#else
  std::string lines = formatted(
      "#define __CUKILN_GCC_MAJOR {}\n#define __CUKILN_GCC_MINOR {}\n#define __CUKILN_GCC_PATCH "
      "{}\n",
      __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
#if defined(__aarch64__)
  lines += "#define __CUKILN_AARCH64 1\n";
#endif
  return lines;
}

std::string text_for(const source::Lacks& lacks) {
  std::set<std::string> headers;
  std::string names;
  for (const std::string& name : lacks.std_names) {
    if (const std::string_view own = source::stand_in_declaring(name); !own.empty()) {
      headers.emplace(own);
      continue;
    }
    const std::string_view header = source::header_of(name);
    headers.insert(header.empty() ? "cukiln/libcudacxx.h" : formatted("cuda/std/{}", header));
    // Whichever of the two does not fit is left out with the host's code.
    names += formatted("using ::cuda::std::{0};\nnamespace {0} = ::cuda::std::{0};\n", name);
  }
  if (lacks.cuda_std) headers.insert("cukiln/libcudacxx.h");
  if (lacks.thrust) headers.insert("cukiln/thrust.h");
  if (!lacks.runtime_functions.empty()) headers.insert("cukiln/device_runtime.h");
  std::string text;
  for (const std::string& header : headers)
    text += formatted("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
  // For those that only the host has. Any real declaration is a better match.
  for (const std::string& name : lacks.runtime_functions)
    text += formatted("template <class...> cudaError_t {}(...);\n", name);
  return names.empty() ? text : formatted("{}namespace std {{\n{}}}\n", text, names);
}

}  // namespace

void add_preamble(NvrtcInput& input, const CompileOptions& options, const Variation& variation,
                  const source::SourceFiles& files) {
  const auto add = [&](const std::string& name, const std::string& text) {
    input.headers.push_back({name, files.filter(text)});
    input.options.push_back("--pre-include=" + name);
  };
  std::string early = host_compiler_macros();
  if (!options.dialect.empty()) early += "#define __CUKILN_STRICT_ANSI 1\n";
  std::string late;
  // These stay as they are through the preprocessor, so that it shows whether kept code has one.
  for (const char* macro : {"__DATE__", "__TIME__", "__TIMESTAMP__"})
    early += formatted("#define {0} {0}\n", macro);
  for (const MacroOption& macro : options.macros) {
    if (macro.name == "NDEBUG") early += directive_for(macro);
    late += directive_for(macro);
  }
  // No real value is this large, so a comparison with any tells that the macro matters.
  for (const std::string& macro : variation.assumed_macros)
    late += formatted("#define {} 2000000000\n", macro);

  add(formatted("{}cukiln/start", source::kStandInFolder),
      early + "#include <cukiln/nvcc_macros.h>\n#include <cukiln/prelude.h>\n");
  add(formatted("{}cukiln/options", source::kStandInFolder), late + text_for(variation.lacks));
  for (const std::string& name : options.pre_includes)
    input.options.push_back("--pre-include=" + name);
  for (const std::string& folder : files.include_folders())
    input.options.push_back("--include-path=" + folder);
}

std::string tile_hint(std::string_view log) {
  if (!contains(log, "cuda_tile") && !contains(log, "__tile_global__")) return {};
  return "\nnote: cukiln compiles __global__ kernels, and not Tile kernels";
}

}  // namespace cukiln::compile
