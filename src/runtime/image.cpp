#include "runtime/image.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "request/loadable.hpp"
#include "support/text.hpp"

namespace cukiln::detail {

Image::~Image() {
  if (is_kept_forever()) return;
  for (const auto& module : modules_) loader_.retire(module);
}

void Image::keep_forever_if_cheap() {
  constexpr std::size_t kBudgetBytes = std::size_t{16} << 20;
  constexpr std::size_t kLeastBytes = kBudgetBytes / 64;
  static std::atomic<std::size_t> kept_bytes = 0;
  const std::size_t bytes = std::max(artifact_->cubin.size(), kLeastBytes);
  if (artifact_->has_state || is_kept_forever() || bytes > kBudgetBytes / 8) return;
  if (kept_bytes.fetch_add(bytes) + bytes <= kBudgetBytes) keep_forever();
}

CUmodule Image::module_in(const driver::ContextScope& context, int capability, CUstream stream,
                          std::string_view subject) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(modules_, context.home(), &driver::LoadedModule::home);
  if (found != modules_.end()) return found->handle;
  const std::string* code = compile::loadable_code(*artifact_, capability);
  if (code == nullptr) {
    throw ArgumentError(
        formatted("{0} was linked for {1}, and linked code does not run on sm_{2}: compile or pack "
                  "it for sm_{2}",
                  subject, artifact_->arch, capability));
  }
  return modules_.emplace_back(loader_.load(context, *code, stream, subject)).handle;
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
