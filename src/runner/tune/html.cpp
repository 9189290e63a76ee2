// The page has no script. Its charts are SVG, and share one logarithmic scale of time.
#include <cmath>
#include <map>

#include "runner/tune/trial.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::string_view kStyle = R"(
:root { color-scheme: light dark; --ink: #1c2430; --soft: #5d6878; --rule: #dde2e9; --dot: #3572b0; --best: #d9480f; --paper: #fff }
@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ee; --soft: #9aa5b4; --rule: #333c48; --dot: #6aa9e9; --best: #ff922b; --paper: #14181e } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper); max-width: 860px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; margin: 0; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin: 1.8em 0 0 } h3 { font-size: 1em; margin: .8em 0 0 }
p { color: var(--soft); margin: .3em 0 } .verdict { color: var(--ink); border-left: 4px solid var(--best); padding: .3em 1em; margin: 1em 0 }
.verdict b { font-size: 1.5em } code, pre { font: 13px ui-monospace, monospace } pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: .2em 0 .8em; color: var(--soft) }
div { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: right; padding: .2em .6em; border-bottom: 1px solid var(--rule); white-space: nowrap }
svg { width: 100%; display: block } text { font-size: 12px; fill: var(--soft) } line { stroke: var(--rule) }
rect, circle { fill: var(--dot) } circle { opacity: .45 } .best { fill: var(--best); opacity: 1 } summary { cursor: pointer; margin: .4em 0 }
)";

constexpr int kPlotLeft = 110;
constexpr int kPlotWidth = 650;
constexpr int kChartWidth = 860;
constexpr std::size_t kLeaderRows = 10;
constexpr std::size_t kFailuresOfAKind = 200;

std::string as_html(std::string_view text) {
  return replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
}

std::string svg_text(int x, int y, const char* anchor, std::string_view text) {
  return formatted(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", x, y, anchor,
                   as_html(text));
}

class Charts {
 public:
  explicit Charts(const TuneReport& report) : report_(report), best_ms_(report.best()->time_ms()) {
    for (const auto& trial : report.trials) {
      if (trial.outcome == TrialStatus::correct)
        most_ = std::max(most_, 1.02 * trial.time_ms() / best_ms_);
    }
  }

  std::string histogram() const {
    constexpr int kBarWidth = 13;
    constexpr int kHeight = 150;
    std::map<int, int> counts;
    int highest = 1;
    for (const auto& trial : report_.trials) {
      if (trial.outcome != TrialStatus::correct) continue;
      highest = std::max(highest, ++counts[(x_of(trial.time_ms()) - kPlotLeft) / kBarWidth]);
    }
    std::string bars = svg_text(kPlotLeft - 12, 14, "end", std::to_string(highest)) +
                       svg_text(kPlotLeft - 12, kHeight, "end", "0");
    for (const auto& [bar, count] : counts) {
      const int height = std::max(2, (kHeight - 4) * count / highest);
      bars +=
          formatted(R"(<rect x="{}" y="{}" width="{}" height="{}"><title>{}</title></rect>)",
                    kPlotLeft + bar * kBarWidth, kHeight - height, kBarWidth - 1, height, count);
    }
    return chart(kHeight, bars);
  }

  std::string effect_of(const Axis& axis) const {
    constexpr int kRowHeight = 20;
    std::map<std::string, std::vector<double>> times;
    for (const auto& trial : report_.trials) {
      auto& of_value = times[*find_value(trial.settings, axis.name)];
      if (trial.outcome == TrialStatus::correct) of_value.push_back(trial.time_ms());
    }
    std::string rows;
    int y = -kRowHeight / 2;
    for (const auto& value : axis.values) {
      if (!times.contains(value)) continue;
      y += kRowHeight;
      auto& of_value = times[value];
      std::sort(of_value.begin(), of_value.end());
      rows += svg_text(kPlotLeft - 12, y + 4, "end", value);
      rows += svg_text(kChartWidth, y + 4, "end",
                       of_value.empty() ? "all failed" : readable_time(of_value[0]));
      std::set<int> places;
      for (const double time : of_value) places.insert(x_of(time));
      for (const int x : places) rows += formatted(R"(<circle cx="{}" cy="{}" r="3.5"/>)", x, y);
      if (!of_value.empty())
        rows += formatted(R"(<circle class="best" cx="{}" cy="{}" r="4"/>)", x_of(of_value[0]), y);
    }
    return chart(y + kRowHeight / 2, rows);
  }

 private:
  int x_of(double time_ms) const {
    return kPlotLeft + static_cast<int>(kPlotWidth * std::log(std::max(time_ms / best_ms_, 1.0)) /
                                        std::log(most_));
  }

  std::string chart(int height, const std::string& marks) const {
    std::string scale;
    int last = 0;
    for (const double factor :
         {1.0, 1.05, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 1e3, 1e4}) {
      const int x = x_of(factor * best_ms_);
      if (factor > most_ || x < last + 50) continue;
      last = x;
      scale += formatted(R"(<line x1="{0}" x2="{0}" y2="{1}"/>)", x, height) +
               svg_text(x, height + 14, "middle", formatted("{:g}×", factor));
    }
    return formatted("<svg viewBox=\"0 0 {} {}\" role=\"img\">{}{}</svg>\n", kChartWidth,
                     height + 20, scale, marks);
  }

  const TuneReport& report_;
  double best_ms_;
  /// The end of the scale, as a multiple of the best time.
  double most_ = 1.1;
};

std::string leaders_table(const TuneReport& report) {
  std::string html = "<h2>Leaders</h2>\n<div><table><tr><th>median<th>slower by";
  for (const auto& axis : report.space.axes) html += "<th>" + as_html(axis.name);
  for (const Trial& trial : report.leaders(kLeaderRows)) {
    html += formatted("\n<tr><td>{}<td>{:.1f}%", readable_time(trial.time_ms()),
                      100 * (trial.time_ms() / report.best()->time_ms() - 1));
    for (const auto& setting : trial.settings) html += "<td>" + as_html(setting.value);
  }
  return html + "</table></div>\n";
}

std::string winner_sections(const TuneReport& report) {
  const Trial& best = *report.best();
  std::string html =
      formatted("<p class=\"verdict\"><b>{}</b> &nbsp; {}<br><code>{}</code>{}</p>\n",
                readable_time(best.time_ms()), readable_rates(report.work, best.time_ms()),
                as_html(spelled(best.settings)),
                report.verified ? "" : "<br>No buffer is compared, so nothing was verified.");
  html += leaders_table(report);
  const Charts charts(report);
  html +=
      "<h2>Spread of times</h2>\n<p>How many configurations take each multiple of the best "
      "time.</p>\n" +
      charts.histogram();
  html +=
      "<h2>Effect of each parameter</h2>\n<p>A dot is a configuration. The best with each value is "
      "orange, and its time is on the right.</p>\n";
  for (const auto& axis : report.space.axes) {
    if (axis.values.size() > 1)
      html += formatted("<h3>{}</h3>\n{}", as_html(axis.name), charts.effect_of(axis));
  }
  return html;
}

std::string failures_section(const TuneReport& report) {
  std::map<TrialStatus, std::vector<const Trial*>> failures;
  for (const auto& trial : report.trials) {
    if (trial.outcome != TrialStatus::correct) failures[trial.outcome].push_back(&trial);
  }
  std::string html = failures.empty() ? "<h2>Failures</h2>\n<p>None.</p>\n" : "<h2>Failures</h2>\n";
  for (const auto& [outcome, trials] : failures) {
    html += formatted("<details{}><summary>{}: {}</summary>\n", trials.size() <= 3 ? " open" : "",
                      description_of(outcome), trials.size());
    for (std::size_t n = 0; n < std::min(trials.size(), kFailuresOfAKind); ++n) {
      html += formatted("<code>{}</code><pre>{}</pre>\n", as_html(spelled(trials[n]->settings)),
                        as_html(trials[n]->message));
    }
    if (trials.size() > kFailuresOfAKind)
      html += formatted("<p>These are the first {}.</p>", kFailuresOfAKind);
    html += "</details>\n";
  }
  return html;
}

}  // namespace

std::string to_html(const TuneReport& report) {
  return formatted(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tuning of {0}</title>
<style>{1}</style>
<h1>Tuning of {0}</h1>
<p>{2}</p>
{3}{4}</html>
)",
                   as_html(report.job), kStyle, as_html(report.extent()),
                   report.best() != nullptr
                       ? winner_sections(report)
                       : "<p class=\"verdict\">No configuration is correct.</p>\n",
                   failures_section(report));
}

}  // namespace cukiln::runner
