#pragma once

#include <functional>

#include "source/write/text.hpp"
#include "worker/translate/source_reader.hpp"

namespace cukiln::compile {

/// NVRTC's output in the disk cache, under a digest of the code that was reached. So an edit that
/// reaches no kernel, such as a comment, costs only the preprocessing. It refers to `context`.
class StoredOutput {
 public:
  StoredOutput(const ReadContext& context, const NvrtcInput& input,
               const source::DeviceText& written);

  /// What is stored, or else the result of `compile`, which is stored if it took long.
  NvrtcOutput find_or(const std::function<NvrtcOutput()>& compile) const;

 private:
  const store::Store* store_;
  Digest key_;
  /// Of the code with its lines, which a warning in the log has too.
  Digest text_;
};

}  // namespace cukiln::compile
