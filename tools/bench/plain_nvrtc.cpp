#include "plain_nvrtc.hpp"

#include <nvrtc.h>

#include <cukiln/error.hpp>

#include "config/toolchain.hpp"
#include "support/text.hpp"

#define NVRTC(name, ...) library_.get<decltype(&(name))>(#name)(__VA_ARGS__)

namespace cukiln::bench {
namespace {

compile::Toolchain toolchain() {
  const auto settings = compile::read_settings();
  auto found = compile::find_toolchain(settings);
  if (found.nvrtc.empty()) throw UnavailableError(compile::missing_nvrtc_advice(settings));
  return found;
}

}  // namespace

PlainNvrtc::PlainNvrtc(const std::string& arch)
    : library_(toolchain().nvrtc), options_{"-arch=" + arch, "-std=c++17"} {
  int major = 0;
  int minor = 0;
  NVRTC(nvrtcVersion, &major, &minor);
  if (std::pair(major, minor) >= std::pair(12, 9)) options_.emplace_back("--no-cache");
  const auto found = toolchain();
  for (const auto& folder : found.include_dirs) options_.push_back("-I" + folder);
  // Opened by path, NVRTC does not find the library beside it until that has been opened.
  const SharedLibrary builtins(
      std::filesystem::path(found.nvrtc)
          .replace_filename(formatted("libnvrtc-builtins.so.{}.{}", major, minor)));
}

void PlainNvrtc::compile(const char* code, const std::string& name,
                         const std::vector<std::string>& extra_options) const {
  std::vector<const char*> options;
  options.reserve(options_.size() + extra_options.size());
  for (const auto& option : options_) options.push_back(option.c_str());
  for (const auto& option : extra_options) options.push_back(option.c_str());

  nvrtcProgram program = nullptr;
  NVRTC(nvrtcCreateProgram, &program, code, "plain.cu", 0, nullptr, nullptr);
  NVRTC(nvrtcAddNameExpression, program, name.c_str());
  const bool compiled = NVRTC(nvrtcCompileProgram, program, static_cast<int>(options.size()),
                              options.data()) == NVRTC_SUCCESS;
  std::size_t size = 0;
  std::string output;
  if (compiled) {
    NVRTC(nvrtcGetCUBINSize, program, &size);
    output.resize(size);
    NVRTC(nvrtcGetCUBIN, program, output.data());
  } else {
    NVRTC(nvrtcGetProgramLogSize, program, &size);
    output.resize(size);
    NVRTC(nvrtcGetProgramLog, program, output.data());
  }
  NVRTC(nvrtcDestroyProgram, &program);
  if (!compiled) throw CompileError("plain NVRTC failed", output);
}

}  // namespace cukiln::bench
