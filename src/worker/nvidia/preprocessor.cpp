#include "worker/nvidia/preprocessor.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "source/messages/diagnostics.hpp"
#include "source/read/pushed_macros.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr const char* kOutputPath = "/cukiln/preprocessed";
constexpr const char* kListingPath = "/cukiln/listing";
constexpr const char* kTestPath = "/cukiln/self-test.h";
constexpr std::string_view kMissingPath = "/cukiln/missing.h";
constexpr std::string_view kTestResult = "#pragma cukiln_self_test";
constexpr std::string_view kTestCode =
    "#if !__has_include(\"/cukiln/missing.h\")\n#pragma cukiln_self_test\n#endif\n";

}  // namespace

Preprocessed preprocess(const Nvrtc& nvrtc, NvrtcInput input, const HeaderLookup& lookup) {
  input.options.insert(
      input.options.begin(),
      {formatted("--pre-include={}", kTestPath), "-Xcudafe=-E", "-Xcudafe=--output",
       formatted("-Xcudafe={}", kOutputPath), formatted("-Xcudafe=--list={}", kListingPath)});
  Preprocessed result;
  std::string listing;
  bool saw_failed_look_up = false;
  source::PushedMacros pushed;
  std::string popped;
  {
    HeaderHook hook([&](const std::string& path) -> std::optional<std::string_view> {
      if (path == kTestPath) return kTestCode;
      if (path.starts_with(source::kPopFolder)) {
        std::fflush(nullptr);  // It brings the listing up to date.
        return popped = pushed.pop(path.substr(source::kPopFolder.size()), listing);
      }
      if (path != kMissingPath) return lookup(path);
      saw_failed_look_up = true;
      return std::nullopt;
    });
    hook.capture(kOutputPath, result.text);
    hook.capture(kListingPath, listing);
    result.log = nvrtc.compile(input).log;  // It always fails, since it makes no code.
  }
  const auto entries = source::parse_log(result.log);
  if (std::ranges::all_of(
          entries, [](const auto& entry) { return entry.message.starts_with("NVRTC_ERROR"); }))
    result.log.clear();
  result.ok = std::ranges::none_of(entries, &source::Diagnostic::is_error);
  if (!saw_failed_look_up ||
      (result.ok && !(contains(result.text, kTestResult) && contains(listing, kTestResult)))) {
    throw UnavailableError(formatted(
        "NVRTC {}.{} does not preprocess as cukiln needs; choose another with CUKILN_NVRTC\n{}",
        nvrtc.version() / 100, nvrtc.version() % 100, result.log));
  }
  result.directives = source::directives_in(listing);
  return result;
}

}  // namespace cukiln::compile
