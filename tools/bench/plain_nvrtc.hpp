#pragma once

#include <string>
#include <vector>

#include "support/shared_library.hpp"

namespace cukiln::bench {

/// The baseline: the NVRTC that cukiln uses, called in this process as its manual shows.
class PlainNvrtc {
 public:
  explicit PlainNvrtc(const std::string& arch);

  /// Compiles one specialization to a cubin. Throws `CompileError`.
  void compile(const char* code, const std::string& name,
               const std::vector<std::string>& extra_options = {}) const;

 private:
  SharedLibrary library_;
  std::vector<std::string> options_;
};

}  // namespace cukiln::bench
