#include "runner/tune/results_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cukiln/error.hpp>
#include <iterator>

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

std::optional<Results> resumable_results(const std::filesystem::path& path, const Results& search) {
  if (!std::filesystem::is_regular_file(path) || is_stream(path)) return std::nullopt;
  const auto text = read_file(path);
  if (!text) throw_errno("cannot read " + path.string());
  if (trimmed(*text).empty()) return std::nullopt;
  auto results = parse_t4(*text);
  if (!results) refuse_foreign(path);
  if (!search.can_resume(*results)) return std::nullopt;
  return results;
}

ResultsFile::ResultsFile(std::filesystem::path path, Results& results, bool is_scratch)
    : path_(std::move(path)), is_scratch_(is_scratch) {
  if (is_stream(path_)) return;
  const bool existed = std::filesystem::exists(path_);
  lock();
  const auto text = read_all(file_.get());
  if (!text) throw_errno("cannot read " + path_.string());
  if (auto earlier = parse_t4(*text); earlier && results.can_resume(*earlier)) {
    results.trials = std::move(earlier->trials);
    results.sources = std::move(earlier->sources);
  } else if (earlier) {
    if (!is_scratch_) set_aside(*text);
  } else if (!is_scratch_ && !trimmed(*text).empty()) {
    refuse_foreign(path_);
  } else if (existed) {
    return;  // it may be a header, which only a compile can tell
  }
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

void ResultsFile::set_aside(std::string_view text) {
  for (int number = 1; aside_.empty() || exists(symlink_status(aside_)); ++number) {
    aside_ = formatted("{}.{}", path_.string(), number);
  }
  write_atomically(aside_, text);
  warn(formatted("the results in {} are of another job, source, data or GPU, and are now in {}",
                 path_.string(), aside_.string()));
}

void ResultsFile::rewrite(const Results& results) {
  std::string text = t4_opening(results);
  for (const auto& trial : results.trials) {
    text += (&trial == results.trials.data() ? "" : ",") + t4_entry(trial);
  }
  end_ = text.size();
  is_empty_ = results.trials.empty();
  written_ = results.sources;
  write_output(path_, text.append(kT4Closing));
}

// It makes one write, so that no signal that we handle can leave half an entry.
void ResultsFile::append_last(const Results& results) {
  if (!file_) return;
  if (end_ == 0) {
    rewrite(results);
    return lock();
  }
  tuning::Sources new_sources;
  std::set_difference(results.sources.begin(), results.sources.end(), written_.begin(),
                      written_.end(), std::inserter(new_sources, new_sources.end()));
  const std::string text = formatted("{}{}{}", is_empty_ ? "" : ",",
                                     t4_entry(results.trials.back(), new_sources), kT4Closing);
  const auto write_at_end = [&](std::string_view bytes) {
    return ::pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(end_)) ==
           std::ssize(bytes);
  };
  if (write_at_end(text)) {
    end_ += text.size() - kT4Closing.size();
    is_empty_ = false;
    tuning::merge_sources(written_, new_sources);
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
