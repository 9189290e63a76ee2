// After its magic, an archive is a list of members, each padded to an even size:
//
//   name    16 bytes   "/" is the symbol table, "//" the list of long names, each ending in "/\n",
//                      and "/123" the name at that offset in the list
//           32 bytes   time, owner, group and mode
//   size    10 bytes   in decimal
//           2 bytes    "`\n"
//   bytes              in a thin archive, only for the symbol table and the list of names
#include "request/thin_archive.hpp"

#include <cukiln/error.hpp>
#include <filesystem>
#include <utility>

#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

constexpr std::string_view kArchiveMagic = "!<arch>\n";
constexpr std::size_t kMemberHeaderBytes = 60;

std::vector<std::filesystem::path> member_paths(const Linked& archive) {
  const auto require = [&](bool holds) {
    if (holds) return;
    throw ArgumentError(formatted(
        "the thin archive {} is damaged, or holds another archive; make it without ar's option T",
        archive.name));
  };
  std::vector<std::filesystem::path> paths;
  std::string_view names;
  for (auto rest = std::string_view(archive.bytes).substr(kArchiveMagic.size()); !rest.empty();) {
    require(rest.size() >= kMemberHeaderBytes && rest.substr(58, 2) == "`\n");
    const auto name = trimmed(rest.substr(0, 16));
    const auto size = parse_unsigned(trimmed(rest.substr(48, 10)));
    rest.remove_prefix(kMemberHeaderBytes);
    if (name == "/" || name == "/SYM64/" || name == "//") {
      require(size && *size + *size % 2 <= rest.size());
      if (name == "//") names = rest.substr(0, *size);
      rest.remove_prefix(*size + *size % 2);
      continue;
    }
    // GNU ar may leave a stray `/` at the end of the field.
    require(name.starts_with('/'));
    const auto start = parse_unsigned(name.substr(1, name.find(' ') - 1)).value_or(names.size());
    const auto end = names.find("/\n", start);
    require(end != std::string_view::npos);
    paths.push_back(std::filesystem::path(archive.name).parent_path() /
                    names.substr(start, end - start));
  }
  return paths;
}

}  // namespace

void read_thin_members(Linked& archive, std::size_t limit) {
  std::string whole(kArchiveMagic);
  archive.members.clear();
  for (const auto& path : member_paths(archive)) {
    const std::string bytes = read_users_file(path, limit);
    archive.members.push_back({path, digest_of(bytes).hex()});
    std::string name = path.filename().string().substr(0, 15) + '/';
    name.resize(16, ' ');
    whole += formatted("{}{:<12}{:<6}{:<6}{:<8}{:<10}`\n", name, 0, 0, 0, 644, bytes.size());
    whole.append(bytes).append(bytes.size() % 2, '\n');
    if (whole.size() > limit) {
      throw ArgumentError(
          formatted("the members of {} are larger than {}", archive.name, readable_size(limit)));
    }
  }
  archive.bytes = std::move(whole);
}

}  // namespace cukiln::compile
