#include "worker/translate.hpp"

#include <filesystem>
#include <map>
#include <utility>

#include "request/arch.hpp"
#include "request/tool_flags.hpp"
#include "source/adapt.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

// A macro of NVRTC's that is missing here costs a second compile of a source that tests it.
std::string built_in_macros(const Recipe& recipe, int version) {
  static const std::map<std::string, int> kDialects = {
      {"c++03", 199711}, {"c++11", 201103}, {"c++14", 201402}, {"c++20", 202002}};
  std::string lines = formatted(
      "#define __CUDACC_VER_MAJOR__ {0}\n#define __CUDACC_VER_MINOR__ {1}\n"
      "#define CUDART_VERSION {0}0{1}0\n#define __cplusplus 201703L\n",
      version / 100, version % 100);
  const Arch arch = Arch::parse(recipe.arch);
  lines +=
      formatted("#define __CUDA_ARCH__ {0}0\n#define __CUDA_ARCH_LIST__ {0}0\n", arch.capability);
  if (arch.suffix == "a")
    lines += formatted("#define __CUDA_ARCH_FEAT_SM{}_ALL 1\n", arch.capability);
  if (const auto dialect = kDialects.find(recipe.options.dialect); dialect != kDialects.end()) {
    lines += formatted("#define __cplusplus {}L\n", dialect->second);
  }
  if (recipe.is_linked()) lines += "#define __CUDACC_RDC__ 1\n";
  return lines;
}

source::Input source_of(const Recipe& recipe, const std::vector<std::string>& expressions,
                        HeaderFiles& files, int version) {
  source::Input input;
  input.name = recipe.name;
  input.text = recipe.code;
  input.names = expressions;
  input.built_in = built_in_macros(recipe, version);
  input.read = [&files](const std::string& path) { return files.read(path); };
  input.pre_includes = recipe.options.pre_includes;
  input.default_device = recipe.options.default_device;
  for (const auto& header : recipe.headers) input.headers.push_back({header.name, header.code});
  for (const auto& folder : recipe.include_dirs) {
    (files.is_toolkit(folder + '/') ? input.toolkit_dirs : input.include_dirs).push_back(folder);
  }
  for (const MacroOption& macro : recipe.options.macros) {
    input.predefined += macro.undefines ? formatted("#undef {}\n", macro.name)
                                        : formatted("#define {} {}\n", macro.name, macro.value);
  }
  return input;
}

// The headers and pre-includes are those of `device`, which may be edited copies.
NvrtcInput nvrtc_input(const Recipe& recipe, const std::vector<std::string>& expressions,
                       const source::DeviceSource& device) {
  NvrtcInput input{recipe.name, device.text, {probe_header()}, {}, expressions};
  // 177 is "declared but never referenced", which is the normal state of code that awaits a name.
  input.options = {"--gpu-architecture=" + recipe.arch, "--pre-include=" + input.headers[0].name,
                   "--ptxas-options=-v", "--diag-suppress=177"};
  const auto add = [&](const std::vector<std::string>& options) {
    input.options.insert(input.options.end(), options.begin(), options.end());
  };
  add(nvrtc_code_flags(recipe));
  if (!device.has_defines) add(nvrtc_macro_flags(recipe.options));
  for (const auto& folder : recipe.include_dirs)
    input.options.push_back("--include-path=" + folder);
  for (const auto& name : device.pre_includes) input.options.push_back("--pre-include=" + name);
  add(device.options);
  for (const auto& header : device.headers) input.headers.push_back({header.name, header.text});
  return input;
}

NvrtcOutput run_frontend(Frontend& frontend, const NvrtcInput& input, HeaderFiles& files,
                         bool expect_more) {
  // NVRTC matches in-memory headers by exact name only, so for "b.h" in "lib/a.h" it tries the
  // file "lib/b.h". That look-up is sent back to the header; no other relative one finds anything,
  // which keeps the working directory out of the search.
  std::map<std::string, std::string> redirects;
  for (const auto& header : input.headers) {
    redirects[std::filesystem::path(header.name).lexically_normal()] =
        formatted("#include \"{}\"\n", header.name);
  }
  const auto lookup = [&](const std::string& path) -> std::optional<std::string_view> {
    if (path.starts_with('/')) return files.read(path);
    const auto found = redirects.find(std::filesystem::path(path).lexically_normal());
    if (found == redirects.end()) return std::nullopt;
    return found->second;
  };
  return frontend.compile(input, lookup, expect_more);
}

}  // namespace

Translation translate(Frontend& frontend, const Recipe& recipe,
                      const std::vector<std::string>& expressions, HeaderFiles& files,
                      bool expect_more) {
  const Digest key = digest_of(encode(recipe.name, recipe.code, recipe.headers, recipe.options,
                                      recipe.include_dirs, recipe.arch, recipe.is_linked()));
  if (frontend.lessons().find(key) == nullptr) frontend.lessons().put(key, {});

  const source::Input written = source_of(recipe, expressions, files, frontend.nvrtc().version());
  Translation translation;
  const auto compile = [&](const source::DeviceSource& device) {
    translation.output =
        run_frontend(frontend, nvrtc_input(recipe, expressions, device), files, expect_more);
    translation.kernels = device.kernels;
    return source::Attempt{translation.output.ok, translation.output.log};
  };
  auto outcome = source::compile_device_code(written, compile, *frontend.lessons().find(key));
  translation.output.log = std::move(outcome.log);
  translation.set_aside = std::move(outcome.set_aside);
  return translation;
}

}  // namespace cukiln::compile
