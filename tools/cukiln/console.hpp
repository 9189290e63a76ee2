#pragma once

#include <string>

#include "commands.hpp"
#include "runner/report/report.hpp"

namespace cukiln::cli {

/// Standard output, which takes one report, and standard error, which takes the rest.
class Console {
 public:
  explicit Console(bool json);

  template <class Report>
  void print(const Report& report) const {
    write(json_ ? runner::to_json(report) : runner::to_text(report, colour_));
  }

  /// Reports an error, with whatever was found before it, and returns `status`.
  Exit fail(Exit status, const std::string& message, const runner::Facts& found = {}) const;

  /// For a report that the executor makes.
  runner::Task::Format format() const;
  void write(const std::string& text) const;

 private:
  bool json_;
  bool colour_;
};

}  // namespace cukiln::cli
