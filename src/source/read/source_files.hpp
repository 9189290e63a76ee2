// The files as NVRTC's preprocessor sees them: filtered, with stand-ins for the host's headers.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "source/read/code.hpp"
#include "source/read/filter.hpp"

namespace cukiln::source {

/// Folders that are on no disk. The second has the libraries of the host's compiler, set aside.
constexpr std::string_view kStandInFolder = "/cukiln/include/";
constexpr std::string_view kLibraryFolder = "/cukiln/set-aside/";

struct NamedText {
  std::string name;
  std::string text;

  static auto fields(auto& self) { return std::tie(self.name, self.text); }
};

/// Where a source's files are.
struct SearchPath {
  std::string source;
  /// Each ends in `/`.
  std::vector<std::string> users_folders;
  std::vector<std::string> toolkit_folders;

  Author author_of(std::string_view path) const;
  /// The header that a stand-in's path stands in for.
  std::optional<std::string_view> stand_in_at(std::string_view path) const;

  static auto fields(auto& self) {
    return std::tie(self.source, self.users_folders, self.toolkit_folders);
  }
};

/// The bytes at an absolute path. They must outlive the compile.
using ReadFile = std::function<std::optional<std::string_view>(const std::string& path)>;

class SourceFiles {
 public:
  struct Options {
    SearchPath search;
    std::vector<NamedText> memory_headers;
    /// The user's files don't see `__CUDACC_RTC__`.
    bool hides_nvrtc = false;
    /// Libraries in the host's folders are read, and not set aside.
    bool reads_libraries = false;

    static auto fields(auto& self) {
      return std::tie(self.search, self.memory_headers, self.hides_nvrtc, self.reads_libraries);
    }
  };

  /// It refers to `options` and `source_text`.
  SourceFiles(const Options& options, std::string_view source_text, ReadFile read);

  const SearchPath& search() const { return options_.search; }
  /// For NVRTC, in order.
  std::vector<std::string> include_folders() const;

  /// What NVRTC gets when it opens a path. It is valid for this object's life.
  std::optional<std::string_view> serve(const std::string& path);
  /// A text of the user's that is in no file. `name` is that of a header in memory, if it is one.
  std::string filter(std::string_view text, std::string_view name = {}) const;
  /// A file as it was written, by the name that messages give it.
  std::optional<std::string_view> original(const std::string& name) const;
  /// A header that the host's compiler would find with no `-I`, and its path.
  std::optional<NamedText> library_header(std::string_view name) const;

 private:
  std::optional<std::string> load(const std::string& path) const;
  const NamedText* memory_header(std::string_view path) const;

  const Options& options_;
  std::string_view source_text_;
  ReadFile read_;
  WordSet renamed_;
  std::map<std::string, std::optional<std::string>> served_;
};

}  // namespace cukiln::source
