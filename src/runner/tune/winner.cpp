#include "runner/tune/winner.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/context.hpp"
#include "driver/device.hpp"
#include "runner/report/warning.hpp"
#include "runner/run/output_file.hpp"
#include "runner/tune/space.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

namespace fs = std::filesystem;

// Conditions are ignored: a header too many only makes a winner stale sooner.
std::vector<std::string> included_names(std::string_view code) {
  std::vector<std::string> names;
  for (auto line : split(code, '\n')) {
    const auto hash = line.find('#');
    if (hash == std::string_view::npos || !trimmed(line.substr(hash + 1)).starts_with("include"))
      continue;
    const auto open = line.find_first_of("\"<", hash);
    if (open == std::string_view::npos) continue;
    line.remove_prefix(open + 1);
    names.emplace_back(line.substr(0, line.find_first_of("\">")));
  }
  return names;
}

void add_with_headers(const fs::path& file, const std::string& code, const Job& job,
                      std::set<fs::path>& found) {
  if (!found.insert(fs::weakly_canonical(file)).second) return;
  auto folders = job.options.include_dirs;
  folders.insert(folders.begin(), file.parent_path());
  for (const auto& name : included_names(code)) {
    for (const auto& folder : folders) {
      if (std::error_code missing; !fs::is_regular_file(folder / name, missing)) continue;
      add_with_headers(folder / name, read_file(folder / name).value_or(""), job, found);
    }
  }
}

auto same_place_as(const Winner& winner) {
  return [&](const Winner& other) {
    return other.gpu == winner.gpu && other.problem == winner.problem;
  };
}

}  // namespace

Winner::Texts problem_of(const Document& document, const Assignments& settings) {
  const Overrides overrides = overrides_from(settings);
  std::set<std::string> varied;
  for (const auto& name : axis_names(document)) varied.merge(users_of(document, overrides, name));
  const Params params = resolve_params(document, overrides);
  Winner::Texts problem;
  for (const auto& param : params) {
    if (!varied.contains(param.first))
      problem[param.first] = trimmed(value_of(param.first, params));
  }
  return problem;
}

Winner::Texts sources_of(const Job& job) {
  std::set<fs::path> files;
  if (job.source.empty()) add_with_headers(job.name, job.code, job, files);
  for (const auto& file : code_files(job))
    add_with_headers(file, read_file(file).value_or(""), job, files);
  const fs::path folder = fs::weakly_canonical(fs::absolute(job.name).parent_path());
  Winner::Texts sources;
  for (const auto& file : files)
    sources[fs::absolute(file).lexically_proximate(folder)] = source_digest(file);
  return sources;
}

Assignments stored_winner(const Document& document, const Assignments& settings) {
  const auto names = axis_names(document);
  const auto is_axis = [&](const Assignment& one) {
    return std::count(names.begin(), names.end(), one.name) > 0;
  };
  if (names.empty() || std::any_of(settings.begin(), settings.end(), is_axis) ||
      !driver::available())
    return {};

  const Winner wanted{.gpu = driver::describe(driver::current_device()).name,
                      .problem = problem_of(document, settings)};
  const fs::path file = winners_file_of(document.name);
  std::vector<Winner> winners;
  try {
    winners = read_winners(file);
  } catch (const ArgumentError& error) {
    warn(error.what());
  }
  const auto winner = std::find_if(winners.begin(), winners.end(), same_place_as(wanted));
  if (winner == winners.end()) return {};
  Assignments best;
  for (const auto& name : names) {
    if (winner->best.contains(name)) best.push_back({name, winner->best.at(name)});
  }
  if (winner->is_current(file) && best.size() == names.size() &&
      best.size() == winner->best.size() &&
      meets_constraints(document, overrides_from(combined(settings, best)))) {
    return best;
  }
  warn(formatted(
      "the winner in {} is not used, since the source or the space has changed; tune again",
      file.string()));
  return {};
}

std::vector<Assignments> all_winners(const Document& document) {
  const fs::path file = winners_file_of(document.name);
  std::vector<Assignments> all;
  for (const Winner& winner : read_winners(file)) {
    if (!winner.is_current(file)) {
      warn(formatted("the winner for {} in {} is left out, since the source has changed",
                     winner.gpu, file.string()));
      continue;
    }
    Assignments& settings = all.emplace_back();
    for (const auto* part : {&winner.problem, &winner.best}) {
      for (const auto& [name, value] : *part) settings.push_back({name, value});
    }
  }
  return all;
}

bool store_winner(const fs::path& job, const Winner& winner, bool only_if_faster) {
  // Searches on several GPUs may end together. The file itself is replaced, so it can't be the
  // lock.
  const FileDescriptor turn(::open(job.c_str(), O_RDONLY | O_CLOEXEC));
  ::flock(turn.get(), LOCK_EX);
  const fs::path file = winners_file_of(job);
  check_output(file, {job});
  auto winners = read_winners(file);
  const auto old = std::find_if(winners.begin(), winners.end(), same_place_as(winner));
  if (old == winners.end()) {
    winners.push_back(winner);
  } else if (only_if_faster && old->time_ms <= winner.time_ms && old->is_current(file)) {
    return false;
  } else {
    *old = winner;
  }
  write_output(file, text_of(winners));
  return true;
}

}  // namespace cukiln::runner
