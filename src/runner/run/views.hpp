#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "driver/owned.hpp"
#include "runner/job/job.hpp"

namespace cukiln::runner {

CUtensorMap encode_tensor_map(const TensorMapArgument& map, const ArraySpec& array, void* address);

/// The textures and surfaces of some launches. Each of their buffers is mirrored in a CUDA array,
/// whose layout only the GPU knows. `addresses` has that of each of the job's arrays.
class TextureViews {
 public:
  TextureViews(const std::vector<LaunchSpec>& launches, const std::vector<ArraySpec>& arrays);

  std::uint64_t handle(const ImageArgument& image) const;
  /// From the buffers to their mirrors, before the launches.
  void copy_in(std::span<void* const> addresses) const;
  /// From the mirrors of surfaces to their buffers, after them.
  void copy_out(std::span<void* const> addresses) const;

 private:
  struct Mirror {
    driver::Owned<CUarray> array;
    /// Has only the extent.
    CUDA_MEMCPY3D whole{};
    bool is_written = false;
  };

  static Mirror make_mirror(const ArraySpec& array, int channels);
  void add(const ImageArgument& image, const ArraySpec& array);

  std::map<ArrayId, Mirror> mirrors_;
  std::vector<std::pair<ImageArgument, driver::Owned<unsigned long long>>> objects_;
};

}  // namespace cukiln::runner
