#include "worker/nvidia/pch_cache.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <utility>

#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/nvidia/header_hook.hpp"

namespace cukiln::compile {
namespace {

// Reading a precompiled header takes about as long as parsing this much.
constexpr std::size_t kMinPchCodeBytes = 64 << 10;
constexpr const char* kCodeHeader = "cukiln-reached.h";

// A limit on the size of files binds those in memory too, and passing it is fatal to NVRTC.
bool may_write_large_files() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= rlim_t{4} << 30;
}

bool complains_of_pch(const NvrtcOutput& output) {
  return contains(output.log, HeaderHook::kPchPath) || contains(output.log, "precompiled header");
}

}  // namespace

NvrtcOutput PchCache::compile(NvrtcInput input, bool expect_more, std::vector<std::string>& notes) {
  const Digest key = digest_of(encode(input.name, input.code, input.headers, input.options));
  if (const FileDescriptor* pch = pchs_.find(key)) {
    NvrtcOutput output = run(input, "--use-pch", pch->get());
    unused_in_a_row_ = 0;
    if (!complains_of_pch(output)) return output;
    notes.push_back(formatted("NVRTC refused its precompiled header of {}", input.name));
    may_pay_.put(key, false);
    pchs_.erase(key);
  } else if (expect_more && may_pay(key, input)) {
    FileDescriptor file(::memfd_create("cukiln-pch", MFD_CLOEXEC));
    NvrtcOutput output = run(input, "--create-pch", file.get());
    const bool failed = complains_of_pch(output);
    if (output.made_pch && !failed) {
      pchs_.put(key, std::move(file));
      ++unused_in_a_row_;
    } else if (output.ok || failed) {
      may_pay_.put(key, false);
      notes.push_back(formatted(
          "NVRTC made no precompiled header of {}; it needs a heap of {}, and has {}", input.name,
          readable_size(output.pch_heap_needed), readable_size(Nvrtc::kPchHeapBytes)));
    }
    if (!failed) return output;
  }
  return run(std::move(input), nullptr, -1);
}

// Making one adds a quarter to a compile. In a sweep over defines none is ever reused, so after two
// such, an input has to come twice to get one.
bool PchCache::may_pay(const Digest& key, const NvrtcInput& input) {
  if (!nvrtc_.has_pch() || input.code.size() < kMinPchCodeBytes || !may_write_large_files())
    return false;
  if (const bool* known = may_pay_.find(key)) return *known;
  may_pay_.put(key, true);
  return unused_in_a_row_ < 2;
}

NvrtcOutput PchCache::run(NvrtcInput input, const char* pch_option, int pch) const {
  if (pch_option != nullptr) {
    // NVRTC precompiles only what the source includes.
    input.headers.push_back(
        {kCodeHeader, std::exchange(input.code, formatted("#include \"{}\"\n", kCodeHeader))});
    input.options.push_back(formatted("{}={}", pch_option, HeaderHook::kPchPath));
    input.options.emplace_back("--pch-messages=false");
  }
  const HeaderHook hook([](const std::string&) { return std::nullopt; }, pch);
  return nvrtc_.compile(input);
}

}  // namespace cukiln::compile
