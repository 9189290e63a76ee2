#pragma once

#include <map>
#include <optional>
#include <string>

#include "source/adapt.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/lru_map.hpp"
#include "worker/nvidia/header_hook.hpp"
#include "worker/nvidia/nvrtc.hpp"

namespace cukiln::compile {

/// NVRTC, with its headers served by a look-up, and with precompiled headers that are never stale.
class Frontend {
 public:
  explicit Frontend(const std::string& nvrtc_path) : nvrtc_(nvrtc_path) {}

  const Nvrtc& nvrtc() const { return nvrtc_; }

  /// Whether NVRTC has been seen to take its headers from the look-up, failed ones too.
  bool sees_headers() const { return sees_headers_; }

  /// `lookup` is asked for every header that the result depends on, precompiled or not.
  /// `expect_more` says that the same input is likely to come again with other names.
  NvrtcOutput compile(NvrtcInput input, const HeaderLookup& lookup, bool expect_more);

  /// What earlier compiles taught about the host code of a source, by the digest of its input.
  LruMap<Digest, source::Lessons>& lessons() { return lessons_; }

 private:
  using Lookups = std::map<std::string, std::optional<Digest>>;

  /// NVRTC itself would reuse one after a header has changed.
  struct Pch {
    FileDescriptor file;
    Lookups lookups;
  };

  std::optional<NvrtcOutput> reuse_pch(const Digest& key, const NvrtcInput& input,
                                       const HeaderLookup& lookup);
  bool pch_may_pay(const Digest& key, const NvrtcInput& input);
  std::optional<NvrtcOutput> create_pch(const Digest& key, const NvrtcInput& input,
                                        const HeaderLookup& lookup);
  NvrtcOutput run(NvrtcInput input, const HeaderLookup& lookup, const char* pch_option = nullptr,
                  int pch = -1);

  Nvrtc nvrtc_;
  bool sees_headers_ = false;
  LruMap<Digest, Pch> pchs_{2};
  LruMap<Digest, bool> may_pay_{256};  // by key, for inputs that were seen before
  int unused_in_a_row_ = 0;
  LruMap<Digest, source::Lessons> lessons_{64};
};

}  // namespace cukiln::compile
