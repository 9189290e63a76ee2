#include "worker/nvidia/nvrtc.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <cukiln/error.hpp>
#include <filesystem>
#include <functional>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

std::vector<const char*> c_strings(const auto& items, auto text_of) {
  std::vector<const char*> pointers;
  pointers.reserve(items.size());
  for (const auto& item : items) pointers.push_back(std::invoke(text_of, item).c_str());
  return pointers;
}

std::string result_of(nvrtcProgram program, auto get_size, auto get) {
  std::size_t size = 0;
  if (get_size(program, &size) != NVRTC_SUCCESS || size == 0) return {};
  std::string bytes(size, '\0');
  get(program, bytes.data());
  return bytes;
}

std::string without_terminator(std::string text) {
  std::erase(text, '\0');  // the assembler's part of the log brings one of its own
  return text;
}

// `nvrtcBundledHeadersInfo`, which the header that this is built with may lack.
struct BundledHeadersInfo {
  int available;
  std::size_t compressed_size;
  std::size_t uncompressed_size;
  int cuda_major;
  int cuda_minor;
  unsigned file_count;
};

}  // namespace

struct Nvrtc::Api {
  explicit Api(const std::string& path) : library(path) {}

  SharedLibrary library;
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define CUKILN_NVRTC(name) decltype(&::name) name = library.get<decltype(&::name)>(#name)
  CUKILN_NVRTC(nvrtcVersion);
  CUKILN_NVRTC(nvrtcGetErrorString);
  CUKILN_NVRTC(nvrtcGetNumSupportedArchs);
  CUKILN_NVRTC(nvrtcGetSupportedArchs);
  CUKILN_NVRTC(nvrtcCreateProgram);
  CUKILN_NVRTC(nvrtcDestroyProgram);
  CUKILN_NVRTC(nvrtcAddNameExpression);
  CUKILN_NVRTC(nvrtcCompileProgram);
  CUKILN_NVRTC(nvrtcGetLoweredName);
  CUKILN_NVRTC(nvrtcGetProgramLogSize);
  CUKILN_NVRTC(nvrtcGetProgramLog);
  CUKILN_NVRTC(nvrtcGetPTXSize);
  CUKILN_NVRTC(nvrtcGetPTX);
  CUKILN_NVRTC(nvrtcGetCUBINSize);
  CUKILN_NVRTC(nvrtcGetCUBIN);
  CUKILN_NVRTC(nvrtcGetLTOIRSize);
  CUKILN_NVRTC(nvrtcGetLTOIR);
#undef CUKILN_NVRTC
  using PchStatus = nvrtcResult (*)(nvrtcProgram);  // from 12.8
  PchStatus pch_status = library.find<PchStatus>("nvrtcGetPCHCreateStatus");
  using SetPchHeap = nvrtcResult (*)(std::size_t);
  SetPchHeap set_pch_heap = library.find<SetPchHeap>("nvrtcSetPCHHeapSize");
  using PchHeapNeeded = nvrtcResult (*)(nvrtcProgram, std::size_t*);
  PchHeapNeeded pch_heap_needed = library.find<PchHeapNeeded>("nvrtcGetPCHHeapSizeRequired");
};

Nvrtc::Nvrtc(const std::string& path) : api_(std::make_unique<Api>(path)) {
  int major = 0;
  int minor = 0;
  api_->nvrtcVersion(&major, &minor);
  version_ = 100 * major + minor;
  if (version_ < 1202) {
    throw UnavailableError(
        formatted("{} is NVRTC {}.{}; 12.2 or later is needed", path, major, minor));
  }
  // Opened by path, NVRTC does not find the builtins beside it until they are open too.
  const auto builtins = std::filesystem::path(path).replace_filename(
      formatted("libnvrtc-builtins.so.{}.{}", major, minor));
  if (std::filesystem::exists(builtins)) const SharedLibrary opened(builtins);

  // It is address space until it is used. The default of 256 MiB is too small for CuTe.
  if (has_pch()) api_->set_pch_heap(kPchHeapBytes);

  int count = 0;
  api_->nvrtcGetNumSupportedArchs(&count);
  capabilities_.resize(static_cast<std::size_t>(count));
  api_->nvrtcGetSupportedArchs(capabilities_.data());
  std::ranges::sort(capabilities_);
}

Nvrtc::~Nvrtc() = default;

bool Nvrtc::has_pch() const { return api_->pch_status != nullptr; }

std::size_t Nvrtc::unpack_headers(const std::string& folder) const {
  using GetInfo = nvrtcResult (*)(BundledHeadersInfo*, const char**);  // both from 13.3
  using Install = nvrtcResult (*)(const char*, unsigned, const char**);
  const auto get_info = api_->library.get<GetInfo>("nvrtcGetBundledHeadersInfo");
  const auto install = api_->library.get<Install>("nvrtcInstallBundledHeaders");
  BundledHeadersInfo info{};
  const char* log = nullptr;
  nvrtcResult result = get_info(&info, &log);
  if (result == NVRTC_SUCCESS) result = install(folder.c_str(), 0, &log);
  if (result == NVRTC_SUCCESS) return info.file_count;
  throw UnavailableError(log != nullptr ? log : api_->nvrtcGetErrorString(result));
}

NvrtcOutput Nvrtc::compile(const NvrtcInput& input) const {
  const Api& api = *api_;
  const auto codes = c_strings(input.headers, &MemoryHeader::code);
  const auto names = c_strings(input.headers, &MemoryHeader::name);
  auto options = c_strings(input.options, std::identity{});
  options.push_back("--device-int128");       // nvcc always has it.
  options.push_back("--diag-suppress=3189");  // It is about the name `module` in C++20.
  if (version_ >= 1209) {
    options.push_back("--no-cache");  // or NVRTC would start the driver
    options.push_back("--frandom-seed=0");
  }

  nvrtcProgram program = nullptr;
  nvrtcResult result =
      api.nvrtcCreateProgram(&program, input.code.c_str(), input.name.c_str(),
                             static_cast<int>(codes.size()), codes.data(), names.data());
  if (result != NVRTC_SUCCESS) throw UnavailableError(api.nvrtcGetErrorString(result));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);
  for (const auto& expression : input.expressions) {
    api.nvrtcAddNameExpression(program, expression.c_str());
  }
  result = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());

  NvrtcOutput output;
  output.log =
      without_terminator(result_of(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog));
  if (result == NVRTC_ERROR_INVALID_OPTION) throw ArgumentError(std::string(trimmed(output.log)));
  if (result == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) throw UnavailableError(output.log);
  output.made_pch = has_pch() && api.pch_status(program) == NVRTC_SUCCESS;
  if (has_pch() && !output.made_pch) api.pch_heap_needed(program, &output.pch_heap_needed);
  output.ok = result == NVRTC_SUCCESS;
  if (!output.ok) {
    if (trimmed(output.log).empty()) output.log = api.nvrtcGetErrorString(result);
    return output;
  }
  output.ptx = without_terminator(result_of(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX));
  output.cubin = result_of(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
  output.lto_ir = result_of(program, api.nvrtcGetLTOIRSize, api.nvrtcGetLTOIR);
  for (const auto& expression : input.expressions) {
    const char* symbol = nullptr;
    api.nvrtcGetLoweredName(program, expression.c_str(), &symbol);
    output.symbols.emplace_back(symbol != nullptr ? symbol : "");
  }
  return output;
}

}  // namespace cukiln::compile
