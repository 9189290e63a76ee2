#include "worker/translate.hpp"

#include <filesystem>
#include <map>
#include <utility>

#include "request/arch.hpp"
#include "source/adapt.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

std::optional<std::string> value_of_option(const std::string& option, std::string_view lead) {
  return option.starts_with(lead) ? std::optional(option.substr(lead.size())) : std::nullopt;
}

// A macro of NVRTC's that is missing here costs a second compile of a source that tests it.
std::string built_in_macros(const NvrtcInput& input, int version) {
  static const std::map<std::string, int> kDialects = {
      {"c++03", 199711}, {"c++11", 201103}, {"c++14", 201402}, {"c++20", 202002}};
  std::string lines = formatted(
      "#define __CUDACC_VER_MAJOR__ {0}\n#define __CUDACC_VER_MINOR__ {1}\n"
      "#define CUDART_VERSION {0}0{1}0\n#define __cplusplus 201703L\n",
      version / 100, version % 100);
  for (const auto& option : input.options) {
    if (const auto name = value_of_option(option, "--gpu-architecture=")) {
      const Arch arch = Arch::parse(*name);
      lines += formatted("#define __CUDA_ARCH__ {0}0\n#define __CUDA_ARCH_LIST__ {0}0\n",
                         arch.capability);
      if (arch.suffix == "a") {
        lines += formatted("#define __CUDA_ARCH_FEAT_SM{}_ALL 1\n", arch.capability);
      }
    } else if (const auto dialect = value_of_option(option, "--std=");
               dialect && kDialects.contains(*dialect)) {
      lines += formatted("#define __cplusplus {}L\n", kDialects.at(*dialect));
    } else if (option == "--relocatable-device-code=true" || option == "--device-c") {
      lines += "#define __CUDACC_RDC__ 1\n";
    }
  }
  return lines;
}

// Takes the user's headers and pre-includes out of `input`, since NVRTC may get edited copies.
source::Input take_source(NvrtcInput& input, HeaderFiles& files, int version) {
  source::Input taken;
  taken.name = input.name;
  taken.text = input.code;
  taken.names = input.expressions;
  taken.built_in = built_in_macros(input, version);
  taken.read = [&files](const std::string& path) { return files.read(path); };

  const std::string probe = probe_header().name;
  for (auto& header : std::exchange(input.headers, {})) {
    if (header.name == probe) {
      input.headers.push_back(std::move(header));
    } else {
      taken.headers.push_back({std::move(header.name), std::move(header.code)});
    }
  }
  for (auto& option : std::exchange(input.options, {})) {
    if (auto name = value_of_option(option, "--pre-include="); name && *name != probe) {
      taken.pre_includes.push_back(std::move(*name));
      continue;
    }
    if (const auto folder = value_of_option(option, "--include-path=")) {
      (files.is_toolkit(*folder + '/') ? taken.toolkit_dirs : taken.include_dirs)
          .push_back(*folder);
    } else if (const auto define = value_of_option(option, "--define-macro=")) {
      const std::size_t equals = define->find('=');
      taken.predefined += formatted("#define {} {}\n", define->substr(0, equals),
                                    equals == std::string::npos ? "1" : define->substr(equals + 1));
    } else if (const auto macro = value_of_option(option, "--undefine-macro=")) {
      taken.predefined += formatted("#undef {}\n", *macro);
    } else if (option == "--device-as-default-execution-space") {
      taken.default_device = true;
    }
    input.options.push_back(std::move(option));
  }
  return taken;
}

NvrtcInput with_source(NvrtcInput input, const source::DeviceSource& device) {
  input.code = device.text;
  for (const auto& header : device.headers) input.headers.push_back({header.name, header.text});
  for (const auto& name : device.pre_includes) input.options.push_back("--pre-include=" + name);
  input.options.insert(input.options.end(), device.options.begin(), device.options.end());
  std::erase_if(input.options, [&](const std::string& option) {
    return device.has_defines && option.starts_with("--define-macro=");
  });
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

Translation translate(Frontend& frontend, const NvrtcInput& input, HeaderFiles& files,
                      bool expect_more) {
  const Digest key = digest_of(encode(input.name, input.code, input.headers, input.options));
  if (frontend.lessons().find(key) == nullptr) frontend.lessons().put(key, {});

  NvrtcInput rest = input;
  const source::Input written = take_source(rest, files, frontend.nvrtc().version());
  Translation translation;
  const auto compile = [&](const source::DeviceSource& device) {
    translation.output = run_frontend(frontend, with_source(rest, device), files, expect_more);
    translation.kernels = device.kernels;
    return source::Attempt{translation.output.ok, translation.output.log};
  };
  auto outcome = source::compile_device_code(written, compile, *frontend.lessons().find(key));
  translation.output.log = std::move(outcome.log);
  translation.set_aside = std::move(outcome.set_aside);
  return translation;
}

}  // namespace cukiln::compile
