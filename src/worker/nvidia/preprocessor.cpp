#include "worker/nvidia/preprocessor.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "source/messages/diagnostics.hpp"
#include "source/read/filter.hpp"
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
    "#if !__has_include(\"/cukiln/missing.h\")\n#pragma cukiln_self_test\n#endif\n"
    "__cukiln_now __DATE__ __TIME__ __cukiln_now\n";

/// Pasted tokens can form `__DATE__` or `__TIME__`, which NVRTC then expands. This puts the name
/// back, as it stands wherever it was written out, unless one of the `texts` has that literal.
void restore_time_macros(std::string& output, const std::vector<std::string_view>& texts) {
  constexpr std::string_view kMark = "__cukiln_now";
  const std::size_t begin = output.find(kMark);
  if (begin == std::string::npos) return;
  const std::size_t size = output.find(kMark, begin + 1) + kMark.size() - begin;
  const std::string now = output.substr(begin, size);
  output.erase(begin, size);
  const auto pieces = split(now, '"');
  for (const auto& [at, macro] : {std::pair{1U, "__DATE__"}, {3U, "__TIME__"}}) {
    const std::string literal = formatted("\"{}\"", pieces.at(at));
    if (contains(output, literal) &&
        std::ranges::none_of(texts, [&](std::string_view text) { return contains(text, literal); }))
      output = replaced(output, literal, formatted(" {}{} ", source::kNvccPrefix, macro));
  }
}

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
  std::vector<std::string_view> texts{input.code};
  for (const auto& header : input.headers) texts.emplace_back(header.code);
  {
    HeaderHook hook([&](const std::string& path) -> std::optional<std::string_view> {
      if (path == kTestPath) return kTestCode;
      if (path.starts_with(source::kPopFolder)) {
        std::fflush(nullptr);  // It brings the listing up to date.
        return popped = pushed.pop(path.substr(source::kPopFolder.size()), listing);
      }
      if (path != kMissingPath) {
        const auto text = lookup(path);
        if (text) texts.push_back(*text);
        return text;
      }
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
  if (result.ok) restore_time_macros(result.text, texts);
  result.directives = source::directives_in(listing);
  return result;
}

}  // namespace cukiln::compile
