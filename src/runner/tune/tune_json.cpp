// A search's JSON: its report, and its results as T4.
#include <cukiln/error.hpp>

#include "runner/job/field.hpp"
#include "runner/report/json.hpp"
#include "runner/tune/t4.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

Trial read_t4_entry(const Field& entry) {
  Trial trial;
  for (const auto& [name, value] : entry.at("configuration").members()) {
    trial.settings.push_back({name, written_value(value)});
  }
  const auto* outcome =
      std::find(kOutcomeNames.begin(), kOutcomeNames.end(), written_value(entry.at("invalidity")));
  for (const auto& time : entry.at("times").items_at("runtimes")) {
    if (!(trial.times_ms.emplace_back(as_real(time.number())) > 0)) time.fail("is no time");
  }
  trial.outcome = static_cast<TrialStatus>(outcome - kOutcomeNames.begin());
  if (outcome == kOutcomeNames.end() ||
      (trial.outcome == TrialStatus::correct && trial.times_ms.empty())) {
    entry.fail("is no result");
  }
  if (const auto message = entry.find("message")) trial.message = written_value(*message);
  trial.compile_ms = as_real(entry.at("times").at("compilation_time").number());
  trial.timestamp = written_value(entry.at("timestamp"));
  return trial;
}

void read_t4_sources(const Field& object, tuning::Sources& sources) {
  for (const auto& [path, digest] : object.members_at("cukiln_sources")) {
    tuning::merge_sources(sources, {{path, written_value(digest)}});
  }
}

std::optional<Results> parse_whole_t4(std::string_view text) try {
  const Document document{{}, {}, parse_json(text)};
  const Params none;
  const Field root(document, none);
  const Field metadata = root.at("metadata");
  Results results{written_value(metadata.at("device")), written_value(metadata.at("cukiln_job"))};
  read_t4_sources(metadata, results.sources);
  for (const auto& entry : root.items_at("results")) {
    results.trials.push_back(read_t4_entry(entry));
    read_t4_sources(entry, results.sources);
  }
  return results;
} catch (const ArgumentError&) {
  return std::nullopt;
}

}  // namespace

std::string to_json(const TuneReport& report) {
  const Trial* best = report.best();
  Json json{{"status", best != nullptr || report.missing_shards ? "ok" : "failed"},
            {"device", report.device},
            {"verified", report.verified},
            {"resumed", report.resumed},
            {"best", nullptr}};
  if (best != nullptr) {
    json["best"]["params"] = json_of_settings(best->settings);
    add_times(json["best"], summarize(best->times_ms), report.work);
  }
  for (std::size_t n = 0; n < kOutcomeNames.size(); ++n) {
    const auto outcome = static_cast<TrialStatus>(n);
    json["counts"][kOutcomeNames[n]] =
        report.count(outcome) +
        (outcome == TrialStatus::constraints && !report.missing_shards ? report.excluded : 0);
  }
  json["stored"] = report.stored.empty() ? Json() : Json(report.stored);
  if (report.missing_shards) json["missing_shards"] = *report.missing_shards;
  return one_line(json);
}

std::string t4_opening(const Results& results) {
  Json metadata{
      {"timeunit", "milliseconds"}, {"device", results.device}, {"cukiln_job", results.identity}};
  if (!results.sources.empty()) metadata["cukiln_sources"] = results.sources;
  return formatted("{{\"schema_version\":\"1.0.0\",\"metadata\":{},\"results\":[\n",
                   trimmed(one_line(metadata)));
}

std::string t4_entry(const Trial& trial, const tuning::Sources& new_sources) {
  const bool correct = trial.outcome == TrialStatus::correct;
  Json json{{"timestamp", trial.timestamp},
            {"configuration", json_of_settings(trial.settings)},
            {"invalidity", kOutcomeNames.at(static_cast<std::size_t>(trial.outcome))},
            {"correctness", correct ? 1 : 0},
            {"objectives", Json::array({"time"})},
            {"measurements", Json::array()},
            {"times", {{"compilation_time", trial.compile_ms}, {"runtimes", trial.times_ms}}}};
  if (correct) {
    json["measurements"].push_back({{"name", "time"}, {"value", trial.time_ms()}, {"unit", "ms"}});
  } else {
    json["message"] = trial.message;
  }
  if (!new_sources.empty()) json["cukiln_sources"] = new_sources;
  return one_line(json);
}

std::optional<Results> parse_t4(std::string_view text) {
  if (auto results = parse_whole_t4(text)) return results;
  return parse_whole_t4(formatted("{}{}", text.substr(0, text.rfind('\n') + 1), kT4Closing));
}

}  // namespace cukiln::runner
