#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/lru_map.hpp"
#include "worker/nvidia/nvrtc.hpp"

namespace cukiln::compile {

/// Compiles code that has been preprocessed. It keeps the latest few as precompiled headers, for
/// when they come again with other names. Such code reads no file, so one is never stale.
class PchCache {
 public:
  explicit PchCache(const Nvrtc& nvrtc) : nvrtc_(nvrtc) {}

  /// `expect_more` says that the same input is likely to come again. `notes` is told of a
  /// precompiled header that failed.
  NvrtcOutput compile(NvrtcInput input, bool expect_more, std::vector<std::string>& notes);

 private:
  bool may_pay(const Digest& key, const NvrtcInput& input);
  NvrtcOutput run(NvrtcInput input, const char* pch_option, int pch) const;

  const Nvrtc& nvrtc_;
  LruMap<Digest, FileDescriptor> pchs_{2};
  LruMap<Digest, bool> may_pay_{256};  // by key, for inputs that were seen before
  int unused_in_a_row_ = 0;
};

}  // namespace cukiln::compile
