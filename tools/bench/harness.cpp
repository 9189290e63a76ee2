#include "harness.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cukiln/error.hpp>
#include <fstream>

#include "driver/api.hpp"
#include "support/text.hpp"

namespace cukiln::bench {

int run(int argc, char** argv, void (*benchmark)(bool quick)) {
  const bool quick = argc == 2 && std::string_view(argv[1]) == "--quick";
  if (argc > 1 && !quick) {
    std::fprintf(stderr, "usage: %s [--quick]\n", argv[0]);
    return 2;
  }
  return run([&] { benchmark(quick); });
}

int run(const std::function<void()>& benchmark) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
#ifndef __OPTIMIZE__
  std::puts("This build is not optimized. Use the release preset for figures that count.\n");
#endif
  std::printf("finished in %s\n", readable_time(seconds_of(benchmark)).c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return (samples.at((samples.size() - 1) / 2) + samples.at(samples.size() / 2)) / 2;
}

std::string readable_time(double seconds) {
  if (seconds < 1e-6) return formatted("{:.1f} ns", seconds * 1e9);
  if (seconds < 1e-3) return formatted("{:.3f} us", seconds * 1e6);
  if (seconds < 1) return formatted("{:.2f} ms", seconds * 1e3);
  return formatted("{:.2f} s", seconds);
}

std::string readable_ratio(double ratio) {
  return formatted("{:.{}f}x", ratio, ratio < 10 ? 3 : 1);
}

bool have_gpu(const char* skipped) try {
  driver::api();
  return true;
} catch (const UnavailableError& error) {
  std::printf("Skipped: %s (%s).\n\n", skipped, error.what());
  return false;
}

double resident_bytes(pid_t process) {
  double mapped = 0;
  double resident = 0;
  std::ifstream(formatted("/proc/{}/statm", process)) >> mapped >> resident;
  return resident * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

Target at_most(double value, double limit, const char* unit) {
  return {formatted("at most {:g}{}", limit, unit), value <= limit};
}

Target at_least(double value, double limit, const char* unit) {
  return {formatted("at least {:g}{}", limit, unit), value >= limit};
}

Table::Table(std::vector<std::string> headings) {
  headings.emplace_back();
  rows_.push_back(std::move(headings));
}

void Table::add(std::vector<std::string> cells, const Target& target) {
  if (!target.text.empty()) rows_.front().back() = "target";
  cells.resize(rows_.front().size() - 1);
  cells.push_back(target.text.empty() ? "" : target.text + (target.met ? ": met" : ": MISSED"));
  rows_.push_back(std::move(cells));
}

void Table::print() const {
  std::vector<std::size_t> widths(rows_.front().size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows_) {
    std::string line = formatted("{:<{}}", row[0], widths[0]);
    for (std::size_t i = 1; i + 1 < row.size(); ++i) {
      line += formatted("  {:>{}}", row[i], widths[i]);
    }
    line += "  " + row.back();
    std::puts(line.erase(line.find_last_not_of(' ') + 1).c_str());
  }
  std::puts("");
}

}  // namespace cukiln::bench
