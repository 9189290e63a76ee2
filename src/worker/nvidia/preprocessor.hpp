// NVRTC has no documented way to preprocess, but it passes `-Xcudafe` options to its front end,
// which has `-E` and a listing of the lines that it read. Each run checks that both still work.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "source/read/directives.hpp"
#include "worker/nvidia/header_hook.hpp"
#include "worker/nvidia/nvrtc.hpp"

namespace cukiln::compile {

struct Preprocessed {
  bool ok = false;
  /// It starts with NVRTC's own declarations.
  std::string text;
  std::vector<source::Directive> directives;
  std::string log;

  static auto fields(auto& self) { return std::tie(self.ok, self.text, self.directives, self.log); }
};

/// Every header comes from `lookup`. Throws `UnavailableError` if this NVRTC can't do it.
Preprocessed preprocess(const Nvrtc& nvrtc, NvrtcInput input, const HeaderLookup& lookup);

}  // namespace cukiln::compile
