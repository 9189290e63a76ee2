#pragma once

#include <memory>
#include <string>
#include <vector>

#include "request/recipe.hpp"

namespace cukiln::compile {

struct NvrtcInput {
  std::string name;
  std::string code;
  std::vector<MemoryHeader> headers;
  std::vector<std::string> options;
  std::vector<std::string> expressions;
};

struct NvrtcOutput {
  bool ok = false;
  std::string log;
  std::string ptx;
  std::string cubin;
  std::string lto_ir;
  /// One for each name expression.
  std::vector<std::string> symbols;
  bool made_pch = false;
  std::size_t pch_heap_needed = 0;

  static auto fields(auto& self) {
    return std::tie(self.ok, self.log, self.ptx, self.cubin, self.lto_ir, self.symbols);
  }
};

/// The NVRTC library, opened at run time.
class Nvrtc {
 public:
  static constexpr std::size_t kPchHeapBytes = std::size_t{2} << 30;

  /// Throws `UnavailableError`.
  explicit Nvrtc(const std::string& path);
  ~Nvrtc();

  /// 1209 for CUDA 12.9.
  int version() const { return version_; }
  /// Compute capabilities, in rising order.
  const std::vector<int>& capabilities() const { return capabilities_; }
  bool has_pch() const;

  /// Throws `ArgumentError` for an option that NVRTC refuses.
  NvrtcOutput compile(const NvrtcInput& input) const;

  /// Writes the headers that it carries into an empty folder, with some files of its own whose
  /// names start with a dot, and returns the number of headers. Throws `UnavailableError`.
  std::size_t unpack_headers(const std::string& folder) const;

 private:
  struct Api;

  std::unique_ptr<const Api> api_;
  int version_ = 0;
  std::vector<int> capabilities_;
};

}  // namespace cukiln::compile
