// NVRTC can't list the files that it reads, but it opens each with libc's `fopen`, and then checks
// with `__xstat` that it is a regular file. The worker defines both, and passes their calls here.
// That is observed behaviour, not a documented one, so `preprocess` tests it.
#pragma once

#include <sys/stat.h>

#include <cstdio>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "support/digest.hpp"

namespace cukiln::compile {

/// The text that NVRTC gets for a path, which need not be on disk. It must outlive the compile.
using HeaderLookup = std::function<std::optional<std::string_view>(const std::string& path)>;

/// While one lives, the worker's NVRTC sees no headers but those that `lookup` gives it.
class HeaderHook {
 public:
  /// A name for the precompiled header, which lives in memory and so can never be left behind.
  static constexpr const char* kPchPath = "/cukiln/headers.pch";

  /// `pch` is the descriptor behind `kPchPath`, if any.
  explicit HeaderHook(HeaderLookup lookup, int pch = -1);
  HeaderHook(const HeaderHook&) = delete;
  HeaderHook& operator=(const HeaderHook&) = delete;
  ~HeaderHook();

  /// What NVRTC writes to `path` goes to `text`, which must outlive this object.
  void capture(const std::string& path, std::string& text) { outputs_[path] = &text; }

  /// Each returns nothing for a call that is libc's to answer.
  static std::optional<std::FILE*> open(const char* path, const char* mode);
  static std::optional<int> status(const char* path, struct stat* result);

 private:
  std::FILE* open_header(const std::string& path);

  HeaderLookup lookup_;
  int pch_;
  bool pch_is_open_ = false;
  std::map<std::string, std::size_t> sizes_;  // of the files that were opened
  std::set<Digest> identities_;
  std::map<std::string, std::string*> outputs_;
};

}  // namespace cukiln::compile
