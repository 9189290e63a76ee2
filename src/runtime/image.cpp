#include "runtime/image.hpp"

#include <algorithm>

#include "request/arch.hpp"

namespace cukiln::detail {

Image::~Image() {
  if (is_kept_forever()) return;
  for (const auto& module : modules_) loader_.retire(module);
}

CUmodule Image::module_in(const driver::ContextScope& context, int capability, CUstream stream,
                          std::string_view subject) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(modules_, context.home(), &driver::LoadedModule::home);
  if (found != modules_.end()) return found->handle;
  const bool cubin_runs =
      !artifact_->cubin.empty() && compile::Arch::parse(artifact_->arch).cubin_runs_on(capability);
  const std::string& code = cubin_runs ? artifact_->cubin : artifact_->ptx;
  return modules_.emplace_back(loader_.load(context, code, stream, subject)).handle;
}

std::shared_ptr<Image> ImagePool::shared(const std::shared_ptr<const compile::Artifact>& artifact) {
  const std::lock_guard lock(mutex_);
  if (shared_.size() >= prune_at_) {
    std::erase_if(shared_, [](const auto& item) { return item.second.expired(); });
    prune_at_ = 2 * shared_.size() + 16;
  }
  auto& known = shared_[artifact->id];
  auto image = known.lock();
  if (!image) known = image = unshared(artifact);
  return image;
}

}  // namespace cukiln::detail
