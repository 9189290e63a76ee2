#pragma once

#include <optional>

#include "request/order.hpp"
#include "worker/header_files.hpp"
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
  Reply build(const Order& order, HeaderFiles& files);
  Object make_object(const Order& order, HeaderFiles& files);
  Translator& translator(const Toolchain& toolchain);
  const NvJitLink& linker(const Toolchain& toolchain);

  std::optional<Translator> translator_;
  std::optional<NvJitLink> linker_;
  ToolkitFiles toolkit_;
};

}  // namespace cukiln::compile
