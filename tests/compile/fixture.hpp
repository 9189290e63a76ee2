#pragma once

#include <gtest/gtest.h>

#include <cukiln/cukiln.hpp>
#include <mutex>
#include <string>
#include <vector>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "config/toolchain.hpp"
#include "support/text.hpp"
#include "worker/nvidia/nvrtc.hpp"

namespace cukiln::test {

/// Stores `V`, which the test defines before it.
inline const std::string kStoreV = "__global__ void k(int* p) { *p = V; }\n";
inline const std::string kFill =
    "template <int S> __global__ void fill(int* p) { *p = 70000 + S; }\n";

inline std::vector<std::string> fills(int count) {
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(count));
  for (int value = 0; value < count; ++value) names.push_back(formatted("fill<{}>", value));
  return names;
}

/// The NVRTC that the workers use, opened in this process.
inline const compile::Nvrtc& nvrtc() {
  static const compile::Nvrtc library(compile::find_toolchain(compile::read_settings()).nvrtc);
  return library;
}

/// Real NVRTC, a cache of its own, and a log that the test can read.
class CompileTest : public testing::Test {
 protected:
  CompileTest() {
    jit_options.cache_dir = scratch / "cache";
    jit_options.log_level = LogLevel::debug;
    jit_options.log = [this](LogLevel level, std::string_view text) {
      const std::lock_guard lock(mutex_);
      log_.append(level == LogLevel::warning ? "warning: " : "").append(text).append("\n");
    };
  }

  /// Each has a `Jit` of its own, so only the disk connects it to the others.
  Program program(const Source& source) const { return Jit(jit_options).program(source, options); }
  Program program(const std::string& code) const { return program(Source::text("k.cu", code)); }

  std::string log() const {
    const std::lock_guard lock(mutex_);
    return log_;
  }

  Scratch scratch;
  JitOptions jit_options;
  ProgramOptions options{.arch = "sm_80"};

 private:
  mutable std::mutex mutex_;
  std::string log_;
};

/// Whether the kernel came from `origin`, and has `value` in its code.
inline testing::AssertionResult gives(const Kernel& kernel, int value, Origin origin) {
  if (kernel.info().origin == origin) return mentions(kernel.info().ptx, {std::to_string(value)});
  return testing::AssertionFailure() << "its origin is " << static_cast<int>(kernel.info().origin);
}

}  // namespace cukiln::test
