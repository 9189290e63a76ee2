#include "runner/tune/results_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cukiln/error.hpp>

#include "runner/report/warning.hpp"
#include "runner/run/output_file.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

[[noreturn]] void refuse_foreign(const std::filesystem::path& path) {
  throw ArgumentError(formatted(
      "{} is damaged, or was not written by cukiln tune; pick another name", path.string()));
}

}  // namespace

std::vector<Trial> trials_in(const std::filesystem::path& path, const std::string& identity) {
  if (!std::filesystem::is_regular_file(path)) return {};
  const auto text = read_file(path);
  if (!text) throw_errno("cannot read " + path.string());
  if (trimmed(*text).empty()) return {};
  auto results = parse_t4(*text);
  if (!results) refuse_foreign(path);
  return results->identity == identity ? std::move(results->trials) : std::vector<Trial>();
}

ResultsFile::ResultsFile(std::filesystem::path path, Results& results, bool is_scratch)
    : path_(std::move(path)), is_scratch_(is_scratch) {
  if (is_stream(path_)) return;
  lock();
  take_earlier(results);
  rewrite(results);
  lock();
}

void ResultsFile::lock() {
  file_ = FileDescriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_) throw_errno("cannot write " + path_.string());
  if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw ArgumentError(formatted("another search is writing {}", path_.string()));
  }
}

void ResultsFile::take_earlier(Results& results) const {
  const auto text = read_all(file_.get());
  if (!text) throw_errno("cannot read " + path_.string());
  auto earlier = parse_t4(*text);
  if (earlier && earlier->identity == results.identity) {
    results.trials = std::move(earlier->trials);
    return;
  }
  if (is_scratch_ || trimmed(*text).empty()) return;
  if (!earlier) refuse_foreign(path_);
  int number = 1;
  const auto aside = [&] { return formatted("{}.{}", path_.string(), number); };
  while (std::filesystem::exists(aside())) ++number;
  write_atomically(aside(), *text);
  warn(formatted("the results in {} are of another job, source, data or GPU, and are now in {}",
                 path_.string(), aside()));
}

void ResultsFile::rewrite(const Results& results) {
  std::string text = t4_opening(results);
  for (const auto& trial : results.trials) {
    text += (&trial == results.trials.data() ? "" : ",") + t4_entry(trial);
  }
  end_ = text.size();
  is_empty_ = results.trials.empty();
  write_output(path_, text.append(kT4Closing));
}

// One write, which no signal that we handle can split.
void ResultsFile::append(const Trial& trial) {
  if (!file_) return;
  const std::string text = formatted("{}{}{}", is_empty_ ? "" : ",", t4_entry(trial), kT4Closing);
  const auto write_at_end = [&](std::string_view bytes) {
    return ::pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(end_)) ==
           std::ssize(bytes);
  };
  if (write_at_end(text)) {
    end_ += text.size() - kT4Closing.size();
    is_empty_ = false;
    return;
  }
  const bool is_whole = write_at_end(kT4Closing) &&
                        ::ftruncate(file_.get(), static_cast<off_t>(end_ + kT4Closing.size())) == 0;
  throw ArgumentError(formatted("cannot add to {}; the disk may be full{}", path_.string(),
                                is_whole ? ". The search can resume from it" : ""));
}

void ResultsFile::finish(const Results& results) {
  if (is_scratch_) {
    ::unlink(path_.c_str());
  } else {
    rewrite(results);
  }
}

}  // namespace cukiln::runner
