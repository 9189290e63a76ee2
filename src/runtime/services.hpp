#pragma once

#include <utility>

#include "compile/compiler.hpp"
#include "runtime/image.hpp"

namespace cukiln::detail {

/// The part of a `Jit` that its modules keep alive: they may yet meet another kind of GPU.
struct Services {
  Services(compile::Settings settings, LogCallback log)
      : capture(settings.capture), compiler(std::move(settings), std::move(log)) {}

  const compile::CaptureSettings capture;
  compile::Compiler compiler;
  ImagePool images;
};

}  // namespace cukiln::detail
