// A record of requests: lines that any number of processes append, in any order and any version.
//
//   cukiln-record 2 program KEY BYTES    a `Recipe`. Of a file it holds only the path.
//   cukiln-record 2 request KEY BYTES    the names (1) of one request to that program
//
// KEY is the digest of the program's bytes. BYTES is a message of support/tagged.hpp and then its
// digest, in hexadecimal. Lines of version 1 have the payloads of cache/version1 in its place.
#pragma once

#include <atomic>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "cache/request.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// Appends to a record. It is thread-safe, and a fault is one warning.
class Recorder {
 public:
  Recorder(std::filesystem::path file, const Logger& log) : file_(std::move(file)), log_(log) {}

  void note(const Request& request);

 private:
  void append(std::string_view lines) const;

  std::filesystem::path file_;
  const Logger& log_;
  ForkSafeMutex mutex_;
  std::set<Digest> noted_;
  std::atomic<bool> failed_ = false;
};

struct RecordedProgram {
  /// With its files as they are now.
  Recipe recipe;
  std::set<std::vector<std::string>> requests;
};

/// Throws `ArgumentError`. A line that a killed process left unfinished is only a warning.
std::vector<RecordedProgram> read_record(const std::filesystem::path& file, const Logger& log);

}  // namespace cukiln::compile
