#include "runner/arrays/array_file.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "runner/arrays/text_file.hpp"
#include "runner/job/errors.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

void read_exactly(std::ifstream& stream, std::string& bytes, const std::filesystem::path& path) {
  if (stream.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) return;
  throw ArgumentError(
      formatted("cannot read {}: {}", path.string(),
                stream.eof() ? "it has become shorter" : std::generic_category().message(errno)));
}

bool has_ending(const std::filesystem::path& path, const char* ending) {
  return ::strcasecmp(path.extension().c_str(), ending) == 0;
}

}  // namespace

bool has_npy_name(const std::filesystem::path& path) { return has_ending(path, ".npy"); }

bool has_foreign_name(const std::filesystem::path& path) {
  constexpr std::array kEndings{".csv", ".tsv", ".txt", ".json",        ".pt", ".pth",
                                ".pkl", ".mat", ".h5",  ".safetensors", ".gz", ".zip"};
  return std::ranges::any_of(kEndings, [&](auto ending) { return has_ending(path, ending); });
}

ArrayFile inspect_array_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw ArgumentError(formatted("cannot read {}: {}", path.string(), error.message()));
  std::string start(std::min<std::size_t>(size, kMaxNpyHeader), '\0');
  std::ifstream stream(path, std::ios::binary);
  read_exactly(stream, start, path);
  if (!start.starts_with(kNpyMagic) && !has_npy_name(path) && path.extension() != ".npz") {
    return {path, std::nullopt, size, looks_like_text(start)};
  }

  const auto header = located(path, [&] { return parse_npy_header(start); });
  const std::uint64_t bytes = element_count(header.shape) * scalar_size(header.dtype);
  if (size - header.size != bytes) {
    throw ArgumentError(formatted("{} has {} bytes of elements, but its shape {} of {} takes {}",
                                  path.string(), size - header.size, spelled_shape(header.shape),
                                  scalar_name(header.dtype), bytes));
  }
  return {path, header, bytes};
}

void read_elements(const ArrayFile& file, const std::function<void(std::string_view)>& take) {
  std::ifstream stream(file.path, std::ios::binary);
  if (file.npy) stream.seekg(static_cast<std::streamoff>(file.npy->size));
  std::string chunk;
  for (std::uint64_t left = file.bytes; left > 0; left -= chunk.size()) {
    chunk.resize(std::min<std::uint64_t>(left, kChunkBytes));
    read_exactly(stream, chunk, file.path);
    if (file.npy && file.npy->big_endian) {
      const auto size = scalar_size(part_of(file.npy->dtype));
      for (std::size_t at = 0; at < chunk.size(); at += size) {
        std::reverse(chunk.data() + at, chunk.data() + at + size);
      }
    }
    take(chunk);
  }
}

}  // namespace cukiln::runner
