#include "request/link_inputs.hpp"

#include <cukiln/error.hpp>
#include <fstream>
#include <string_view>
#include <utility>

#include "ptx/cubin.hpp"
#include "request/thin_archive.hpp"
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

bool is_elf_file(const std::filesystem::path& path) {
  constexpr std::string_view kMagic = "\177ELF";
  std::string start(kMagic.size(), '\0');
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kMagic;
}

Linked read_as(const std::filesystem::path& path, Linked::Format format) {
  Linked input{std::filesystem::absolute(path), {}, format, true, {}};
  read_link_bytes(input);
  return input;
}

}  // namespace

void read_link_bytes(Linked& input) {
  if (input.format == Linked::Format::cuda || input.format == Linked::Format::ptx) {
    input.bytes = read_text_file(input.name);
    return;
  }
  input.bytes = read_users_file(input.name, kMaxBinaryBytes);
  if (input.bytes.empty()) throw ArgumentError(formatted("{} is empty", input.name));
  if (input.format == Linked::Format::cubin && !is_whole_cubin(input.bytes)) {
    throw ArgumentError(formatted("{} is cut short, or is not a cubin", input.name));
  }
  if (is_thin_archive(input.bytes)) read_thin_members(input, kMaxBinaryBytes);
}

Linked read_link_input(const std::filesystem::path& path) {
  std::vector<std::string> known;
  for (const auto& [extension, format] : kLinkFormats) {
    known.emplace_back(extension);
    if (path.extension() == extension) return read_as(path, format);
  }
  if (is_elf_file(path)) return read_as(path, Linked::Format::object);
  throw ArgumentError(
      formatted("cannot link '{}': it must be an executable or a shared library, or have a name "
                "that ends in one of {}",
                path.string(), joined(known)));
}

}  // namespace cukiln::compile
