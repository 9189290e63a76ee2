#include "runner/tune/winner.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/context.hpp"
#include "driver/device.hpp"
#include "runner/job/job_space.hpp"
#include "runner/report/warning.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::optional<std::string> why_stale(const Winner& winner, const Document& document) try {
  if (const auto path = tuning::changed_source(winner.sources, document.folder)) {
    return *path + " has changed";
  }
  const auto axes = axis_names(document);
  const auto has_value = [&](const std::string& axis) { return winner.best.contains(axis); };
  if (axes.size() != winner.best.size() || !std::all_of(axes.begin(), axes.end(), has_value)) {
    return "the space has changed";
  }
  if (!winner.code.empty() && winner.code != code_digest(document, winner.settings())) {
    return "the job's code, options or launches have changed";
  }
  if (!read_constraints(document, {}).hold_with(winner.settings())) {
    return "the constraints have changed";
  }
  return std::nullopt;
} catch (const ArgumentError&) {
  return "the job's parameters have changed";
}

}  // namespace

Winner::Texts problem_of(const Document& document, const Assignments& settings) {
  const WrittenParams written = read_params(document, settings);
  std::set<std::string> varied;
  for (const auto& name : axis_names(document)) varied.merge(users_of(written, name));
  const Params params = tuning::resolve_params(written);
  Winner::Texts problem;
  for (const auto& param : params) {
    if (!varied.contains(param.first))
      problem[param.first] = trimmed(tuning::value_of(param.first, params));
  }
  return problem;
}

std::string code_digest(const Document& document, const Assignments& settings) {
  const Params params = resolve_params(document, settings);
  const Field root(document, params);
  std::string text;
  for (const char* key : {"source", "code", "defines", "include_dirs", "options", "link", "arch",
                          "launches", "graph"}) {
    if (const auto field = root.find(key)) text += key + outline_of(field->node());
  }
  for (const auto& param : params) {
    text += formatted("{}={}\n", param.first, trimmed(tuning::value_of(param.first, params)));
  }
  return digest_of(text).hex();
}

Assignments stored_winner(const Document& document, const Assignments& settings) {
  const auto axes = axis_names(document);
  const auto is_set = [&](const std::string& axis) {
    return find_value(settings, axis) != nullptr;
  };
  if (axes.empty() || std::any_of(axes.begin(), axes.end(), is_set) || !driver::available())
    return {};

  const std::string gpu = driver::describe(driver::current_device()).name;
  const Winner::Texts problem = problem_of(document, settings);
  const auto file = tuning::winners_file_of(document.name);
  std::vector<Winner> winners;
  try {
    winners = tuning::read_winners(file);
  } catch (const ArgumentError& error) {
    warn(error.what());
  }
  const auto winner = std::find_if(winners.begin(), winners.end(), [&](const Winner& one) {
    return one.gpu == gpu && one.problem == problem;
  });
  if (winner == winners.end()) return {};
  if (const auto why = why_stale(*winner, document)) {
    warn(formatted("the winner in {} is not used, since {}; tune again", file.string(), *why));
    return {};
  }
  const Assignments all = winner->settings();
  Assignments best;
  for (const auto& axis : axes) best.push_back({axis, *find_value(all, axis)});
  return best;
}

std::vector<Assignments> all_winners(const Document& document) {
  const auto file = tuning::winners_file_of(document.name);
  std::vector<Assignments> all;
  for (const Winner& winner : tuning::read_winners(file)) {
    if (const auto why = why_stale(winner, document)) {
      warn(formatted("the winner for {} in {} is left out, since {}", winner.gpu, file.string(),
                     *why));
    } else {
      all.push_back(winner.settings());
    }
  }
  return all;
}

tuning::WinnerChange store_outcome(const Document& document, std::string_view text,
                                   const tuning::SearchOutcome& outcome) {
  const auto file = tuning::winners_file_of(document.name);
  const auto is_current = [&](const Winner& winner) { return !why_stale(winner, document); };
  auto change = tuning::WinnerChange::none;
  const auto locking = tuning::update_winners(file, [&](std::vector<Winner>& winners) {
    change = apply_outcome(outcome, winners, is_current);
    for (Winner& winner : winners) {
      if (!is_current(winner)) continue;
      winner.job = tuning::token_digest(text);
      winner.constraints = read_constraints(document, {});
      winner.code = code_digest(document, winner.settings());
    }
  });
  if (locking == tuning::Locking::unsupported) {
    warn(
        formatted("{} can't be locked, so of two searches that end together, one may lose its "
                  "winner",
                  file.string()));
  }
  return change;
}

}  // namespace cukiln::runner
