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
  std::string error_directive;
};

/// The toolkit's headers, kept from one compile to the next.
using ToolkitFiles = std::map<std::string, std::shared_ptr<const FileContent>>;

/// The files of one compile. Each is read once, so what is hashed is what was compiled, and every
/// look-up is recorded, whether it finds a file or not.
class HeaderFiles {
 public:
  HeaderFiles(const Order& order, ToolkitFiles& toolkit);

  /// The text at an absolute path, valid for this object's life. NVRTC calls this, so it does not
  /// throw: a file that can't be read is given as an `#error`, and noted in `read_error`.
  std::optional<std::string_view> read(const std::string& path);
  bool is_toolkit(std::string_view path) const { return roots_.is_toolkit(roots_.root_of(path)); }

  /// Why the first unreadable file could not be read. The compile must then fail, as nvcc's does,
  /// even if only `__has_include` asked for the file.
  const std::optional<std::string>& read_error() const { return read_error_; }

  const Roots& roots() const { return roots_; }
  /// The texts of the user's files that were read so far.
  std::vector<std::string_view> user_texts() const;
  /// Fills in what the cache and the snapshot need.
  void report(std::vector<Dependency>& inputs, std::vector<SeenFile>& user_files) const;

 private:
  struct File {
    /// Null if there is no such file.
    std::shared_ptr<const FileContent> content;
    Digest identity;
    bool is_unreadable = false;
  };

  std::shared_ptr<const FileContent> load(const std::string& path);
  std::map<Digest, std::uint32_t> number_lookalikes() const;
  bool has_folder(const std::string& folder) const;
  std::string first_missing_part(const std::string& path,
                                 std::map<std::string, bool>& folders) const;

  Roots roots_;
  SeenFiles snapshot_;
  ToolkitFiles& toolkit_;
  std::map<std::string, File> files_;
  std::optional<std::string> read_error_;
};

}  // namespace cukiln::compile
