#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cstdint>
#include <cukiln/argument.hpp>
#include <cukiln/kernel.hpp>
#include <cukiln/launch_config.hpp>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln {

/// A launch set up step by step, as a value: copy it, change it, and launch it again.
/// It holds copies of its arguments, but does not own the memory that they point at.
class CUKILN_API Launch {
 public:
  void set_block_shape(std::int64_t x, std::int64_t y = 1, std::int64_t z = 1) {
    config_.block = {x, y, z};
  }
  void set_grid_shape(std::int64_t x, std::int64_t y = 1, std::int64_t z = 1) {
    config_.grid = {x, y, z};
  }
  void set_block_shape(const Dim3& shape) { config_.block = shape; }
  void set_grid_shape(const Dim3& shape) { config_.grid = shape; }
  void set_shared_size(std::size_t bytes) { config_.shared_bytes = bytes; }
  void set_stream(Stream stream) { config_.stream = stream; }
  /// Replaces all four settings above, and reaches the rest of `LaunchConfig`.
  void set_config(const LaunchConfig& config);

  /// Both throw `ArgumentError`, and change nothing, if the value does not suit the parameter.
  void set_param(std::size_t position, const Argument& value);
  void set_param(std::string_view name, const Argument& value);

  /// What `Program` calls the code that it runs. For a specialized kernel that has the values in
  /// it, as in `blur[radius=3]`. It compiles nothing, and throws while a parameter is unset.
  std::string kernel_name() const;

  /// Makes those checks of `launch` that need no GPU, against the limits of the architecture.
  void check() const;
  /// Throws `ArgumentError` while a parameter is unset.
  void launch() const;

 private:
  friend struct detail::Access;
  explicit Launch(Kernel kernel);

  Kernel kernel_;
  LaunchConfig config_;
  std::shared_ptr<const void> arrays_;          // what `config_.arrays` refers to
  std::vector<std::vector<std::byte>> values_;  // empty while unset
};

}  // namespace cukiln
