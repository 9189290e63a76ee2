// What a driver learns from a cubin or from PTX. It shares no code with the library's own readers,
// so that it can catch their mistakes.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fake_driver/control.hpp"

namespace cukiln::fake {

struct KernelImage {
  std::vector<std::size_t> param_sizes;
  /// Read from a cubin only.
  int registers = 0;
  int shared_bytes = 0;
  int local_bytes = 0;
  int max_threads = 1024;
  std::optional<Shape> cluster;
  std::optional<Shape> required_block;
  bool blocks_are_clusters = false;
};

struct Image {
  int arch = 0;
  bool is_ptx = false;
  std::map<std::string, KernelImage> kernels;
  /// The initial bytes of each variable. Those of PTX are zeros.
  std::map<std::string, std::string> variables;
  /// A function that PTX declares `.extern`, and that the driver does not have.
  std::string unresolved;
};

/// Like `cuModuleLoadData`, it trusts the image to be whole.
std::optional<Image> read_image(const char* bytes);

}  // namespace cukiln::fake
