#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "driver/loaded_module.hpp"
#include "request/artifact.hpp"

namespace cukiln::detail {

/// An artifact's code, loaded at most once in each context. Thread-safe.
class Image {
 public:
  Image(std::shared_ptr<const compile::Artifact> artifact, driver::ModuleLoader& loader)
      : artifact_(std::move(artifact)), loader_(loader) {}
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  const compile::Artifact& artifact() const { return *artifact_; }

  CUmodule module_in(const driver::ContextScope& context, int capability, CUstream stream,
                     std::string_view subject);

  /// A graph does not keep its kernels' modules alive, and may be launched at any later time.
  void keep_forever() { is_kept_.store(true, std::memory_order_relaxed); }
  /// Only code with no state, and only while the process has kept little in this way.
  void keep_forever_if_cheap();
  bool is_kept_forever() const { return is_kept_.load(std::memory_order_relaxed); }

 private:
  std::shared_ptr<const compile::Artifact> artifact_;
  driver::ModuleLoader& loader_;
  std::atomic<bool> is_kept_ = false;
  std::mutex mutex_;
  std::vector<driver::LoadedModule> modules_;
};

/// Lets modules with no state share one image, so that a batch is loaded once. Thread-safe.
class ImagePool {
 public:
  std::shared_ptr<Image> shared(const std::shared_ptr<const compile::Artifact>& artifact);
  std::shared_ptr<Image> unshared(const std::shared_ptr<const compile::Artifact>& artifact) {
    return std::make_shared<Image>(artifact, loader_);
  }

 private:
  driver::ModuleLoader loader_;
  ForkSafeMutex mutex_;
  std::map<Digest, std::weak_ptr<Image>> shared_;
  std::size_t prune_at_ = 0;
};

}  // namespace cukiln::detail
