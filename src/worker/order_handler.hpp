#pragma once

#include <optional>

#include "request/artifact.hpp"
#include "request/order.hpp"
#include "worker/header_files.hpp"
#include "worker/nvidia/bundled_headers.hpp"
#include "worker/nvidia/nvjitlink.hpp"
#include "worker/object.hpp"
#include "worker/translate/translator.hpp"

namespace cukiln::compile {

/// Turns orders into replies: all that a worker does. It opens the libraries of the first order's
/// toolchain when it needs them. Not thread-safe.
class OrderHandler {
 public:
  Reply handle(const Order& order);

 private:
  /// A reply whose artifact is not encoded yet. A failed compile's artifact has only its inputs.
  struct Attempt {
    Reply reply;
    Artifact artifact;
  };

  static Reply reply_for(Attempt done);
  Attempt attempt_with(BundledHeaders& headers, const Order& order);
  Attempt attempt(const Order& order);
  Reply build(const Order& order, HeaderFiles& files, Artifact& artifact);
  Object make_object(const Order& order, HeaderFiles& files);
  Translator& translator(const Toolchain& toolchain);
  const NvJitLink& linker(const Toolchain& toolchain);

  std::optional<Translator> translator_;
  std::optional<NvJitLink> linker_;
  std::optional<BundledHeaders> bundle_;
  ToolkitFiles toolkit_;
};

}  // namespace cukiln::compile
