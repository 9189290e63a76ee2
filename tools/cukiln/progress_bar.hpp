#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>

namespace cukiln::cli {

/// Shows on standard error, if that is a terminal, once the work has taken a while.
/// It erases itself.
class ProgressBar {
 public:
  explicit ProgressBar(const char* unit) : unit_(unit) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::size_t done, std::size_t total, const std::string& note = {});

 private:
  const char* unit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool shown_ = false;
};

/// For a batch log: whole lines on standard error, if that is no terminal. It writes one for the
/// first step, for each tenth of the work, and for any step that ends after a long silence.
class ProgressLog {
 public:
  explicit ProgressLog(std::string unit) : unit_(std::move(unit)) {}

  void show(std::size_t done, std::size_t total, const std::string& note);

 private:
  std::string unit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point last_line_ = start_;
  std::optional<std::size_t> tenths_;
};

}  // namespace cukiln::cli
