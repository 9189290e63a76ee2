#include "worker/nvidia/frontend.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// Reading a precompiled header takes about as long as parsing this much.
constexpr std::size_t kMinPchHeaderBytes = 64 << 10;

// Every compile tests the hook, which is far cheaper than a compile of its own. NVRTC looks for
// the second file only if it has read the bytes that were served for the first.
constexpr const char* kTestHeader = "cukiln-hook-test.h";
constexpr std::string_view kServedPath = "/cukiln/served.h";
constexpr std::string_view kMissingPath = "/cukiln/missing.h";
constexpr std::string_view kServedCode = "#if __has_include(\"/cukiln/missing.h\")\n#endif\n";
constexpr const char* kTestCode =
    "#if __has_include(\"/cukiln/served.h\")\n#include \"/cukiln/served.h\"\n#endif\n";

std::optional<Digest> digest_if(std::optional<std::string_view> text) {
  return text ? std::optional(digest_of(*text)) : std::nullopt;
}

// A limit on the size of files binds those in memory too, and passing it is fatal to NVRTC.
bool may_write_large_files() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= rlim_t{4} << 30;
}

bool complains_of_pch(const NvrtcOutput& output) {
  return contains(output.log, HeaderHook::kPchPath) || contains(output.log, "precompiled header");
}

}  // namespace

NvrtcOutput Frontend::compile(NvrtcInput input, const HeaderLookup& lookup, bool expect_more) {
  input.headers.push_back({kTestHeader, kTestCode});
  input.options.insert(input.options.begin(), formatted("--pre-include={}", kTestHeader));
  if (nvrtc_.version() >= 1209) {
    input.options.emplace_back("--no-cache");  // or NVRTC would start the driver
    input.options.emplace_back("--frandom-seed=0");
  }
  const Digest key = digest_of(encode(input.name, input.code, input.headers, input.options));
  if (auto output = reuse_pch(key, input, lookup)) return std::move(*output);
  if (expect_more && pch_may_pay(key, input)) {
    if (auto output = create_pch(key, input, lookup)) return std::move(*output);
  }
  return run(std::move(input), lookup);
}

std::optional<NvrtcOutput> Frontend::reuse_pch(const Digest& key, const NvrtcInput& input,
                                               const HeaderLookup& lookup) {
  const Pch* pch = pchs_.find(key);
  if (pch == nullptr) return std::nullopt;
  if (std::ranges::all_of(pch->lookups, [&](const auto& seen) {
        return digest_if(lookup(seen.first)) == seen.second;
      })) {
    auto output = run(input, lookup, "--use-pch", pch->file.get());
    unused_in_a_row_ = 0;
    if (!complains_of_pch(output)) return output;
    may_pay_.put(key, false);
  }
  pchs_.erase(key);
  return std::nullopt;
}

// Making one adds a quarter to a compile. In a sweep over defines none is ever reused, so after two
// such, an input has to come twice to get one.
bool Frontend::pch_may_pay(const Digest& key, const NvrtcInput& input) {
  if (!nvrtc_.has_pch() || !HeaderHook::is_installed() || !may_write_large_files()) return false;
  const auto is_pre_include = [](const auto& option) {
    return option.starts_with("--pre-include");
  };
  if (!contains(input.code, "include") &&
      std::ranges::count_if(input.options, is_pre_include) < 2) {
    return false;
  }
  if (const bool* known = may_pay_.find(key)) return *known;
  may_pay_.put(key, true);
  return unused_in_a_row_ < 2;
}

std::optional<NvrtcOutput> Frontend::create_pch(const Digest& key, const NvrtcInput& input,
                                                const HeaderLookup& lookup) {
  Pch pch{FileDescriptor(::memfd_create("cukiln-pch", MFD_CLOEXEC)), {}};
  std::size_t header_bytes = 0;
  for (const auto& header : input.headers) header_bytes += header.code.size();
  const auto recording = [&](const std::string& path) {
    const auto text = lookup(path);
    if (pch.lookups.emplace(path, digest_if(text)).second && text) header_bytes += text->size();
    return text;
  };
  auto output = run(input, recording, "--create-pch", pch.file.get());
  const bool failed = complains_of_pch(output);
  if (output.made_pch && !failed && sees_headers_ && header_bytes >= kMinPchHeaderBytes) {
    pchs_.put(key, std::move(pch));
    ++unused_in_a_row_;
  } else if (output.ok || failed) {
    may_pay_.put(key, false);
  }
  return failed ? std::nullopt : std::optional(std::move(output));
}

NvrtcOutput Frontend::run(NvrtcInput input, const HeaderLookup& lookup, const char* pch_option,
                          int pch) {
  if (pch_option != nullptr) {
    input.options.push_back(formatted("{}={}", pch_option, HeaderHook::kPchPath));
    input.options.emplace_back("--pch-messages=false");
  }
  const HeaderHook hook(
      [&](const std::string& path) -> std::optional<std::string_view> {
        if (path == kServedPath) return kServedCode;
        if (path != kMissingPath) return lookup(path);
        sees_headers_ = true;
        return std::nullopt;
      },
      pch);
  return nvrtc_.compile(input);
}

}  // namespace cukiln::compile
