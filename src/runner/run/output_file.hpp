#pragma once

#include <cukiln/info.hpp>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace cukiln::runner {

/// A device, a pipe, or the file that standard output or standard error goes to.
bool is_stream(const std::filesystem::path& path);

using Paths = std::vector<std::filesystem::path>;

/// Those of a program's inputs that exist.
Paths files_among(const std::vector<InputFile>& inputs);

/// Throws `ArgumentError` if `path` is one of `in_use`, under any name or link. A folder among them
/// stands for the files that are in it.
void check_not_in_use(const std::filesystem::path& path, const Paths& in_use);

/// Throws `ArgumentError` if an output is in use, is another of the outputs, or can't be written.
/// An empty path is no output.
void check_outputs(const Paths& outputs, Paths in_use);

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
