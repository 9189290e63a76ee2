#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "runner/arrays/npy.hpp"

namespace cukiln::runner {

/// The most of an array that is in host memory at once.
constexpr std::size_t kChunkBytes = std::size_t{16} << 20;

/// An array on disk, of which only the header has been read.
struct ArrayFile {
  std::filesystem::path path;
  /// Nothing for raw bytes.
  std::optional<NpyHeader> npy;
  /// The size of the elements.
  std::uint64_t bytes = 0;
  bool looks_like_text = false;
};

/// Whether the name ends in `.npy`, in either case.
bool has_npy_name(const std::filesystem::path& path);
/// Whether it names text or a container, which would pass for elements if its size happened to fit.
bool has_foreign_name(const std::filesystem::path& path);

/// Both throw `ArgumentError`. A file is a .npy file if it starts as one or is named as one.
ArrayFile inspect_array_file(const std::filesystem::path& path);
/// Hands over the elements in the file's order, little-endian, a chunk at a time.
void read_elements(const ArrayFile& file, const std::function<void(std::string_view)>& take);

}  // namespace cukiln::runner
