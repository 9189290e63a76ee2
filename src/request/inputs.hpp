// What a compile read, recorded so that it can be checked later, and from another place.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "request/recipe.hpp"
#include "request/toolchain.hpp"
#include "support/digest.hpp"

namespace cukiln::compile {

/// The folders that includes start from: the toolkit's, then the sources', then the user's `-I`.
/// Files are recorded relative to them, so a tree that is moved keeps its cache entries.
class Roots {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  Roots(const Recipe& recipe, const Toolchain& toolchain);

  /// Each ends in `/`.
  const std::vector<std::string>& folders() const { return folders_; }
  /// The first root that `path` lies under, or `kNone`.
  std::uint32_t root_of(std::string_view path) const;
  std::uint32_t toolkit_count() const { return static_cast<std::uint32_t>(toolkit_count_); }
  bool is_toolkit(std::uint32_t root) const { return root < toolkit_count_; }
  /// How the roots lie within each other. Where this is equal, relative paths mean the same.
  std::string nesting() const;

 private:
  std::vector<std::string> folders_;
  std::size_t toolkit_count_;
};

/// One file that was read, or one look-up that failed.
struct Dependency {
  std::uint32_t root = Roots::kNone;
  /// From the root, or absolute. With a final `/` it is a missing folder, which stands for every
  /// look-up inside it.
  std::string path;
  /// Nothing if there was no such file.
  std::optional<Digest> content;
  /// For a toolkit header, its `stamp_of`.
  std::uint64_t stamp = 0;
  /// `#pragma once` tells a link from a copy. So among inputs with the same content, those that
  /// are one file on disk have the same number, and the others differ. 0 says nothing.
  std::uint32_t file_number = 0;

  static auto fields(auto& self) {
    return std::tie(self.root, self.path, self.content, self.stamp, self.file_number);
  }
};

/// Where a root was when the artifact was made.
struct Anchor {
  std::string folder;
  /// The result may depend on this path, so it holds nowhere else.
  bool is_fixed = false;

  static auto fields(auto& self) { return std::tie(self.folder, self.is_fixed); }
};

/// A user's file as a program first saw it, with its path as in `Dependency`, but absolute.
struct SeenFile {
  std::string path;
  std::optional<std::string> bytes;

  static auto fields(auto& self) { return std::tie(self.path, self.bytes); }
};

using SeenFiles = std::map<std::string, std::optional<std::string>, std::less<>>;

/// What `files` says of `path`, or of a missing folder above it. Null if it says nothing.
const std::optional<std::string>* find_seen(const SeenFiles& files, std::string_view path);

/// A number that changes with every change to a file: it covers the change time, which an edit
/// can't set back. 0 if the file changed so lately that a further change might keep that time.
std::uint64_t stamp_of(const struct stat& status);
/// Whether the file is unchanged since it had this stamp. False for a stamp of 0.
bool has_stamp(const std::string& path, std::uint64_t stamp);

/// Equal for two paths exactly if `#pragma once` takes them for one file.
Digest file_identity(const std::string& path);

/// The bytes of a header, or nothing if it is absent or a folder. For a path that ends in `/`,
/// empty bytes if it is a folder. It stops just past `kMaxTextBytes`. Throws `UnreadableInput` for
/// any other failure, since a search must not go on to a later header of that name.
std::optional<std::string> read_input(const std::string& path, std::uint64_t* stamp = nullptr);

struct UnreadableInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace cukiln::compile
