#include "runner/tune/verification.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "runner/job/field.hpp"
#include "runner/job/job_space.hpp"
#include "runner/job/words.hpp"

namespace cukiln::runner {
namespace {

bool has_expect(const Job& job) {
  return std::ranges::any_of(job.arrays, [](const auto& one) { return one.expect.has_value(); });
}

std::vector<std::string> read_may_differ(const Document& document, const Job& job) {
  std::vector<std::string> known;
  known.reserve(job.arrays.size());
  for (const ArraySpec& array : job.arrays) known.push_back(array.name);
  const Params none;
  std::vector<std::string> names;
  for (const Field& item : Field(document, none).at("tune").items_at("may_differ")) {
    const std::string& name = names.emplace_back(item.text());
    if (std::ranges::count(known, name) == 0)
      item.fail("there is no buffer or global " + in_quotes(name) + suggestion(name, known));
  }
  return names;
}

bool is_valid_job(const Document& document, const Assignments& settings) try {
  resolve(document, settings);
  return true;
} catch (const ArgumentError&) {
  return false;
}

Assignments default_settings(const Document& document, Assignments problem) {
  const auto axes = axis_names(document);
  std::erase_if(problem,
                [&](const Assignment& one) { return std::ranges::count(axes, one.name) > 0; });
  if (read_constraints(document, problem).hold_with({}) && is_valid_job(document, problem))
    return problem;
  const Space space = read_space(document, problem);
  for (const Point point : space.allowed) {
    Assignments settings = combined(problem, space.settings_at(point));
    if (is_valid_job(document, settings)) return settings;
  }
  return problem;  // running it gives the error
}

}  // namespace

std::optional<DefaultComparison> comparison_for(const Task& task, const Document& document,
                                                const Job& job) {
  auto may_differ = read_may_differ(document, job);
  if (has_expect(job)) return std::nullopt;
  return DefaultComparison{default_settings(document, task.settings), std::move(may_differ)};
}

bool verifies_anything(const Task& task, const Job& job) {
  if (!task.comparison) return has_expect(job);
  const auto& exempt = task.comparison->may_differ;
  return std::ranges::any_of(
      job.arrays, [&](const auto& one) { return std::ranges::count(exempt, one.name) == 0; });
}

}  // namespace cukiln::runner
