#include "request/link_inputs.hpp"

#include <cukiln/error.hpp>
#include <string_view>
#include <utility>

#include "ptx/cubin.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::size_t kMaxBinaryBytes = std::size_t{256} << 20;

constexpr std::pair<std::string_view, Linked::Format> kLinkFormats[] = {
    {".cu", Linked::Format::cuda},      {".ptx", Linked::Format::ptx},
    {".cubin", Linked::Format::cubin},  {".fatbin", Linked::Format::fatbin},
    {".ltoir", Linked::Format::lto_ir}, {".o", Linked::Format::object},
    {".a", Linked::Format::library},
};

}  // namespace

std::string read_link_bytes(const std::string& path, Linked::Format format) {
  if (format == Linked::Format::cuda || format == Linked::Format::ptx) return read_text_file(path);
  std::string bytes = read_users_file(path, kMaxBinaryBytes);
  if (bytes.empty()) throw ArgumentError(formatted("{} is empty", path));
  if (format == Linked::Format::cubin && !is_whole_cubin(bytes)) {
    throw ArgumentError(formatted("{} is cut short, or is not a cubin", path));
  }
  return bytes;
}

Linked read_link_input(const std::filesystem::path& path) {
  std::vector<std::string> known;
  for (const auto& [extension, format] : kLinkFormats) {
    known.emplace_back(extension);
    if (path.extension() != extension) continue;
    return {std::filesystem::absolute(path), read_link_bytes(path, format), format, true, {}};
  }
  throw ArgumentError(
      formatted("cannot link '{}': its name must end in one of {}", path.string(), joined(known)));
}

}  // namespace cukiln::compile
