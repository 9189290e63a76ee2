#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ptx/instrument/instrument.hpp"
#include "runner/job/job.hpp"

namespace cukiln::runner {

struct Place {
  std::string file;
  std::uint64_t line = 0;
  /// The line itself, without its indentation.
  std::string text;
  /// Where the kernel calls the code, if it was inlined there, as in `k.cu:7`.
  std::string called_from;
  /// The instruction has no line of its own, and this is that of the code before it.
  bool is_guess = false;

  /// As in `k.cu:3`.
  std::string spelled() const;
};

/// Tells where in a job's own files an instruction comes from. It refers to the job.
class Places {
 public:
  explicit Places(const Job& job);

  /// For code that was inlined from a library, it is the line that calls the library.
  Place of(const ptx::Site& site);

 private:
  bool is_inline_code(const std::string& file) const;
  bool is_users(const std::string& file) const;
  Place at(const ptx::SourceLine& line);
  const std::string& text_of(const std::string& file);

  const Job& job_;
  std::vector<std::string> include_dirs_;
  std::map<std::string, std::string> texts_;
};

}  // namespace cukiln::runner
