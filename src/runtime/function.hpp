#pragma once

#include <atomic>
#include <cukiln/launch_config.hpp>
#include <string_view>

#include "driver/context.hpp"
#include "driver/kernel_call.hpp"
#include "runtime/image.hpp"
#include "runtime/limits.hpp"

namespace cukiln::detail {

/// One kernel, loaded in one context. Thread-safe.
class Function {
 public:
  /// `image` and `name` must outlive it.
  Function(const driver::ContextScope& context, Image& image, const compile::CompiledKernel& entry,
           driver::Device device, CUstream stream, std::string_view name);

  driver::ContextId context() const { return context_; }
  const Limits& limits() const { return limits_; }

  /// Both check the shape, and opt in to what it needs.
  void launch(const driver::Api& cuda, const LaunchConfig& config, void** params);
  driver::KernelCall checked_call(const LaunchConfig& config, void** params);

 private:
  void admit(const LaunchConfig& config);
  void launch_with_attributes(const LaunchConfig& config, void** params);
  void check_cooperative(const LaunchConfig& config) const;

  driver::ContextId context_;
  CUfunction handle_ = nullptr;
  Image& image_;
  std::string_view name_;
  std::atomic<bool> allows_large_shared_ = false;
  Limits limits_;
};

}  // namespace cukiln::detail
