#include "progress_bar.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "support/text.hpp"

namespace cukiln::cli {

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs("\033[K", stderr);
}

void ProgressBar::show(std::size_t done, std::size_t total, const std::string& note) {
  constexpr std::size_t kWidth = 20;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
  winsize terminal{};
  if (total == 0 || taken.count() < 0.3 || ::ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0)
    return;
  const std::string line =
      formatted("[{:<{}}] {}/{} {}, {:.0f} s{}", std::string(kWidth * done / total, '#'), kWidth,
                done, total, unit_, taken.count(), note);
  // The cursor goes back to the start of the line, so a log message writes over the bar. A line
  // that wrapped would not be erased.
  std::fprintf(stderr, "\033[K%.*s\r", terminal.ws_col > 0 ? terminal.ws_col - 1 : 79,
               line.c_str());
  shown_ = true;
}

void ProgressLog::show(std::size_t done, std::size_t total, const std::string& note) {
  if (total == 0 || ::isatty(STDERR_FILENO) != 0) return;
  const auto now = std::chrono::steady_clock::now();
  const std::size_t tenths = 10 * done / total;
  if (tenths == tenths_ && now - last_line_ < std::chrono::seconds(30)) return;
  tenths_ = tenths;
  last_line_ = now;
  std::fprintf(stderr, "cukiln: %zu/%zu %s, %.0f s%s\n", done, total, unit_.c_str(),
               std::chrono::duration<double>(now - start_).count(), note.c_str());
}

}  // namespace cukiln::cli
