#include "tuning/winners.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cukiln/error.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::tuning {
namespace {

constexpr std::string_view kWinnersHeading = "cukiln winners ";
constexpr std::uint64_t kWinnersVersion = 2;
// In the order of `WrittenParam::Type`.
constexpr std::array<std::string_view, 3> kParamKeywords{"param", "integer", "real"};

std::string percent_encoded(std::string_view text) {
  return replaced(replaced(replaced(text, "%", "%25"), "\n", "%0A"), "\r", "%0D");
}

std::string percent_decoded(std::string_view text) {
  return replaced(replaced(replaced(replaced(text, "%3D", "="), "%0D", "\r"), "%0A", "\n"), "%25",
                  "%");
}

bool add_pair(Winner& winner, std::string_view keyword, const std::string& key, std::string value) {
  if (keyword == "source") return winner.sources.emplace(key, std::move(value)).second;
  if (keyword == "problem") return winner.problem.emplace(key, std::move(value)).second;
  if (keyword == "best") return winner.best.emplace(key, std::move(value)).second;
  const auto* found = std::find(kParamKeywords.begin(), kParamKeywords.end(), keyword);
  const auto type = static_cast<WrittenParam::Type>(found - kParamKeywords.begin());
  return found != kParamKeywords.end() &&
         winner.constraints.params.emplace(key, WrittenParam{std::move(value), type}).second;
}

// False if the line is damaged.
bool add_line(Winner& winner, std::string_view keyword, std::string_view rest) {
  if (keyword == "time_ms") {
    const auto parsed = std::from_chars(rest.begin(), rest.end(), winner.time_ms);
    return parsed.ec == std::errc{} && parsed.ptr == rest.end();
  }
  if (keyword == "code" || keyword == "job") {
    (keyword == "code" ? winner.code : winner.job) = percent_decoded(rest);
    return !rest.empty();
  }
  if (keyword == "constraint") {
    winner.constraints.list.push_back({percent_decoded(rest)});
    return true;
  }
  const auto equals = rest.find('=');
  return equals != std::string_view::npos &&
         add_pair(winner, keyword, percent_decoded(rest.substr(0, equals)),
                  percent_decoded(rest.substr(equals + 1)));
}

void check_heading(std::string_view line, std::string_view name) {
  const std::uint64_t version =
      line.starts_with(kWinnersHeading)
          ? parse_unsigned(line.substr(kWinnersHeading.size())).value_or(0)
          : 0;
  if (version == 0) {
    throw ArgumentError(formatted("{} does not start with '{}{}'; remove it, and tune again", name,
                                  kWinnersHeading, kWinnersVersion));
  }
  if (version > kWinnersVersion) {
    throw ArgumentError(formatted("{} is of version {}, but this cukiln reads versions 1 to {}",
                                  name, version, kWinnersVersion));
  }
}

std::string pair_line(std::string_view keyword, std::string_view key, std::string_view value) {
  return formatted("{} {}={}\n", keyword, replaced(percent_encoded(key), "=", "%3D"),
                   percent_encoded(value));
}

std::string lines_of(const Winner& winner) {
  std::string text = formatted("gpu {}\ntime_ms {}\n", percent_encoded(winner.gpu), winner.time_ms);
  if (!winner.code.empty()) text += formatted("code {}\n", percent_encoded(winner.code));
  if (!winner.job.empty()) text += formatted("job {}\n", percent_encoded(winner.job));
  for (const auto& [path, digest] : winner.sources) text += pair_line("source", path, digest);
  for (const auto& [name, value] : winner.problem) text += pair_line("problem", name, value);
  for (const auto& [name, value] : winner.best) text += pair_line("best", name, value);
  for (const auto& [name, param] : winner.constraints.params) {
    text += pair_line(kParamKeywords.at(static_cast<std::size_t>(param.type)), name, param.text);
  }
  for (const Constraint& constraint : winner.constraints.list) {
    text += formatted("constraint {}\n", percent_encoded(constraint.expression));
  }
  return text;
}

}  // namespace

Assignments Winner::settings() const {
  Assignments all;
  for (const Texts* part : {&problem, &best}) {
    for (const auto& [name, value] : *part) all.push_back({name, replaced(value, "${", "$${")});
  }
  return all;
}

bool Winner::is_allowed_with(const Assignments& changes) const {
  // A parameter of the problem that is computed from a changed one has to be computed again.
  Assignments kept = settings();
  for (const Assignment& change : changes) {
    const auto users = users_of(constraints.params, change.name);
    std::erase_if(kept, [&](const Assignment& one) {
      return problem.contains(one.name) && users.contains(one.name);
    });
  }
  return constraints.hold_with(combined(std::move(kept), changes));
}

std::filesystem::path winners_file_of(const std::filesystem::path& job) {
  return std::filesystem::path(job).replace_extension(".tuned");
}

std::vector<Winner> read_winners(const std::filesystem::path& file) {
  if (std::error_code unreachable; !std::filesystem::exists(file, unreachable)) return {};
  return parse_winners(read_text_file(file), file.string());
}

std::vector<Winner> parse_winners(std::string_view text, std::string_view name) {
  const std::string unix_text = replaced(text, "\r", "");
  const auto lines = split(unix_text, '\n');
  check_heading(lines.empty() ? "" : trimmed(lines[0]), name);
  std::vector<Winner> winners;
  for (std::size_t n = 1; n < lines.size(); ++n) {
    if (trimmed(lines[n]).empty()) continue;
    const auto keyword = lines[n].substr(0, lines[n].find(' '));
    const auto rest = trimmed(lines[n].substr(keyword.size()));
    if (keyword == "gpu") {
      winners.push_back({percent_decoded(rest)});
    } else if (winners.empty() || !add_line(winners.back(), keyword, rest)) {
      throw ArgumentError(formatted(
          "{}: line {} is damaged; mend it, or remove the file and tune again", name, n + 1));
    }
  }
  return winners;
}

std::string text_of(const std::vector<Winner>& winners) {
  std::string text = formatted("{}{}\n", kWinnersHeading, kWinnersVersion);
  for (const Winner& winner : winners) text.append("\n").append(lines_of(winner));
  return text;
}

}  // namespace cukiln::tuning
