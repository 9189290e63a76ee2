#include "worker/nvidia/nvjitlink.hpp"

#include <nvJitLink.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cukiln/error.hpp>
#include <deque>

#include "support/files.hpp"
#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// In the order of `Linked::Format`.
constexpr std::array kInputTypes{
    NVJITLINK_INPUT_NONE,  NVJITLINK_INPUT_PTX,    NVJITLINK_INPUT_CUBIN,  NVJITLINK_INPUT_FATBIN,
    NVJITLINK_INPUT_LTOIR, NVJITLINK_INPUT_OBJECT, NVJITLINK_INPUT_LIBRARY};

// nvJitLink reports a symbol that is defined twice on standard error alone, and then succeeds.
class ErrorCapture {
 public:
  ErrorCapture() { ::dup2(file_.get(), STDERR_FILENO); }
  ~ErrorCapture() { ::dup2(saved_.get(), STDERR_FILENO); }

  std::string text() const {
    ::lseek(file_.get(), 0, SEEK_SET);
    return read_all(file_.get()).value_or("");
  }

 private:
  FileDescriptor saved_{::dup(STDERR_FILENO)};
  FileDescriptor file_{::memfd_create("cukiln-stderr", MFD_CLOEXEC)};
};

}  // namespace

struct NvJitLink::Api {
  explicit Api(const std::string& path) : library(path) {}

  // The header's functions are inline, and call ones that are named for a release.
  template <class Function>
  Function get(const char* name) const {
    const auto function = library.find<Function>(name);
    return function != nullptr ? function
                               : library.get<Function>(formatted("__{}_12_0", name).c_str());
  }

  SharedLibrary library;
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define CUKILN_NVJITLINK(name) decltype(&::name) name = get<decltype(&::name)>(#name)
  CUKILN_NVJITLINK(nvJitLinkCreate);
  CUKILN_NVJITLINK(nvJitLinkDestroy);
  CUKILN_NVJITLINK(nvJitLinkAddData);
  CUKILN_NVJITLINK(nvJitLinkComplete);
  CUKILN_NVJITLINK(nvJitLinkGetLinkedCubinSize);
  CUKILN_NVJITLINK(nvJitLinkGetLinkedCubin);
  CUKILN_NVJITLINK(nvJitLinkGetLinkedPtxSize);
  CUKILN_NVJITLINK(nvJitLinkGetLinkedPtx);
  CUKILN_NVJITLINK(nvJitLinkGetErrorLogSize);
  CUKILN_NVJITLINK(nvJitLinkGetErrorLog);
  CUKILN_NVJITLINK(nvJitLinkGetInfoLogSize);
  CUKILN_NVJITLINK(nvJitLinkGetInfoLog);
#undef CUKILN_NVJITLINK

  bool accepts(const char* option) const {
    const ErrorCapture silence;
    std::array words{"-arch=sm_80", option};
    nvJitLinkHandle link = nullptr;
    const bool is_known = nvJitLinkCreate(&link, words.size(), words.data()) == NVJITLINK_SUCCESS;
    if (link != nullptr) nvJitLinkDestroy(&link);
    return is_known;
  }

  bool has_cache = accepts("-no-cache");
};

NvJitLink::NvJitLink(const std::string& path) : api_(std::make_unique<Api>(path)) {}

NvJitLink::~NvJitLink() = default;

LinkOutput NvJitLink::link(const std::vector<LinkInput>& inputs,
                           const std::vector<std::string>& options) const {
  const Api& api = *api_;
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const auto& option : options) words.push_back(option.c_str());
  if (api.has_cache) words.push_back("-no-cache");  // or nvJitLink would start the driver

  const ErrorCapture capture;
  nvJitLinkHandle link = nullptr;
  nvJitLinkResult result =
      api.nvJitLinkCreate(&link, static_cast<std::uint32_t>(words.size()), words.data());
  const std::unique_ptr<nvJitLinkHandle, decltype(api.nvJitLinkDestroy)> owner(
      link != nullptr ? &link : nullptr, api.nvJitLinkDestroy);
  if (result != NVJITLINK_SUCCESS) {
    throw ArgumentError(formatted("nvJitLink refuses the options {}", joined(options, " ")));
  }
  LinkOutput output;
  std::deque<std::string> names;  // nvJitLink keeps their addresses, for its messages
  for (const auto& input : inputs) {
    const std::string& name = names.emplace_back(input.name);
    std::string bytes(input.bytes);
    if (input.format == Linked::Format::ptx) bytes += '\0';
    result = api.nvJitLinkAddData(link, kInputTypes.at(static_cast<std::size_t>(input.format)),
                                  bytes.data(), bytes.size(), name.c_str());
    if (result == NVJITLINK_SUCCESS) continue;
    if (input.format != Linked::Format::ptx)
      output.log = formatted(
          "{} is damaged, is not relocatable, or has no code for this architecture\n", name);
    break;
  }
  if (result == NVJITLINK_SUCCESS) result = api.nvJitLinkComplete(link);

  const auto read = [&](auto get_size, auto get) {
    std::size_t size = 0;
    if (get_size(link, &size) != NVJITLINK_SUCCESS || size == 0) return std::string();
    std::string bytes(size, '\0');
    get(link, bytes.data());
    return bytes;
  };
  const std::string printed = capture.text();
  output.log += printed + read(api.nvJitLinkGetErrorLogSize, api.nvJitLinkGetErrorLog) + "\n" +
                read(api.nvJitLinkGetInfoLogSize, api.nvJitLinkGetInfoLog);
  std::erase(output.log, '\0');
  output.ok = result == NVJITLINK_SUCCESS && !contains(printed, "error   :");
  if (output.ok && std::ranges::count(options, "-ptx") > 0) {
    output.code = read(api.nvJitLinkGetLinkedPtxSize, api.nvJitLinkGetLinkedPtx);
    std::erase(output.code, '\0');
  } else if (output.ok) {
    output.code = read(api.nvJitLinkGetLinkedCubinSize, api.nvJitLinkGetLinkedCubin);
  }
  return output;
}

}  // namespace cukiln::compile
