#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace cukiln::runner {

/// A device, a pipe, or the file that standard output or standard error goes to.
bool is_stream(const std::filesystem::path& path);

/// Throws `ArgumentError` if `path` can't be written, or if writing it would lose one of `others`.
void check_output(const std::filesystem::path& path,
                  const std::vector<std::filesystem::path>& others);

/// A file that the user asked for. It appears whole or not at all, behind any symbolic link and
/// with the permissions of the one that it replaces. A stream is just written to.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path path_;
  std::optional<AtomicFile> file_;
  std::ofstream device_;
  std::ostream* stream_ = &device_;
};

void write_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace cukiln::runner
