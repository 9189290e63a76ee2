#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "source/device_code.hpp"
#include "source/read/kernels.hpp"
#include "worker/nvidia/pch_cache.hpp"
#include "worker/translate/source_reader.hpp"

namespace cukiln::compile {

/// What some kernels reach of a source.
struct Reached {
  std::shared_ptr<ReadSource> source;
  std::unique_ptr<source::DeviceCode> device;
  /// As they were given, with their macros expanded. A variant has that of its generic kernel.
  std::vector<std::string> names;
  /// The same, but a variant has that of its copy of the kernel.
  std::vector<std::string> compiled_names{};
};

/// CUDA C++ as the user wrote it, to PTX and a cubin: preprocess, split, keep what is reached, and
/// compile once. Not thread-safe.
class Translator {
 public:
  explicit Translator(const std::string& nvrtc_path) : nvrtc_(nvrtc_path) {}

  const Nvrtc& nvrtc() const { return nvrtc_; }

  /// Every file is read through the context. Throws `Rejection`.
  Reached reach(const ReadContext& context, const std::vector<std::string>& names);

  /// The log quotes the user's files, and has notes on what to do. `expect_more` says that the same
  /// source is likely to come again with other names. `notes` is for cukiln's own log.
  NvrtcOutput compile(const ReadContext& context, const Reached& reached,
                      const std::vector<std::string>& expressions, bool expect_more,
                      std::vector<std::string>& notes);

 private:
  Reached reach_with(const ReadContext& context, const std::vector<std::string>& names,
                     Variation& variation);
  void settle_host_macros(const ReadContext& context, const std::vector<std::string>& names,
                          Variation& variation, Reached& reached);
  void add_type_headers(const ReadContext& context, const std::vector<std::string>& names,
                        Variation variation, Reached& reached);

  Nvrtc nvrtc_;
  SourceReader reader_{nvrtc_};
  PchCache pchs_{nvrtc_};
};

}  // namespace cukiln::compile
