#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "request/inputs.hpp"
#include "request/order.hpp"

namespace cukiln::compile {

struct FileContent {
  std::string bytes;
  Digest digest;
  std::uint64_t stamp = 0;
  /// `bytes` with no byte-order mark or, if they are not text, an `#error` that says so.
  std::string_view text() const;
  std::string complaint;
};

/// The toolkit's headers, kept from one compile to the next.
using ToolkitFiles = std::map<std::string, std::shared_ptr<const FileContent>>;

/// The files of one compile. Each is read once, so what is hashed is what was compiled, and every
/// look-up is recorded, whether it finds a file or not.
class HeaderFiles {
 public:
  HeaderFiles(const Order& order, ToolkitFiles& toolkit);

  /// The text at an absolute path, valid for this object's life.
  std::optional<std::string_view> read(const std::string& path);
  bool is_toolkit(std::string_view path) const { return roots_.is_toolkit(roots_.root_of(path)); }

  const Roots& roots() const { return roots_; }
  /// The texts of the user's files that were read so far.
  std::vector<std::string_view> user_texts() const;
  /// Fills in what the cache and the snapshot need.
  void report(std::vector<Dependency>& inputs, std::vector<SeenFile>& user_files) const;

 private:
  std::shared_ptr<const FileContent> load(const std::string& path);
  std::string first_missing_part(const std::string& path,
                                 std::map<std::string, bool>& folders) const;

  Roots roots_;
  SeenFiles snapshot_;
  ToolkitFiles& toolkit_;
  std::map<std::string, std::shared_ptr<const FileContent>> files_;  // null where there is none
};

}  // namespace cukiln::compile
