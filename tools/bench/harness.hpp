// What the benchmarks share: their command line, timing, and the table.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace cukiln::bench {

/// Runs `benchmark` as a program's `main`. `--quick` asks for counts too small to mean anything.
int run(int argc, char** argv, void (*benchmark)(bool quick));
/// The same, for a program that reads its own command line.
int run(const std::function<void()>& benchmark);

template <class Action>
double seconds_of(Action&& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> samples);

/// As in `3.21 us`.
std::string readable_time(double seconds);
/// As in `1.02x`.
std::string readable_ratio(double ratio);

/// Whether there is a GPU. If not, it prints that `skipped` is skipped, and why.
bool have_gpu(const char* skipped);

double resident_bytes(pid_t process);

struct Target {
  std::string text;
  bool met = true;
};

/// `unit` follows the limit in the text.
Target at_most(double value, double limit, const char* unit = "x");
Target at_least(double value, double limit, const char* unit = "x");

class Table {
 public:
  /// A column for the targets follows those given.
  explicit Table(std::vector<std::string> headings);

  void add(std::vector<std::string> cells, const Target& target = {});
  void print() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace cukiln::bench
