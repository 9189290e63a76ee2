#pragma once

#include <utility>

#include "compile/compiler.hpp"
#include "runtime/image.hpp"

namespace cukiln::detail {

/// The part of a `Jit` that its modules keep alive: they may yet meet another kind of GPU.
struct Services {
  Services(compile::Settings settings, LogCallback log)
      : capture(settings.capture),
        cache_folder(settings.disk ? settings.disk->folder : ""),
        compiler(std::move(settings), std::move(log)) {}

  const compile::CaptureSettings capture;
  /// Empty with no disk cache.
  const std::filesystem::path cache_folder;
  compile::Compiler compiler;
  ImagePool images;
};

}  // namespace cukiln::detail
