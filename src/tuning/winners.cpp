#include "tuning/winners.hpp"

#include <algorithm>
#include <charconv>
#include <cukiln/error.hpp>

#include "support/digest.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

constexpr std::string_view kWinnersHeading = "cukiln winners 1";

std::string percent_encoded(std::string_view text) {
  return replaced(replaced(replaced(text, "%", "%25"), "\n", "%0A"), "\r", "%0D");
}

std::string percent_decoded(std::string_view text) {
  return replaced(replaced(replaced(replaced(text, "%3D", "="), "%0D", "\r"), "%0A", "\n"), "%25",
                  "%");
}

bool add_to_winner(Winner& winner, std::string_view keyword, std::string_view rest) {
  if (keyword == "time_ms") {
    const auto parsed = std::from_chars(rest.begin(), rest.end(), winner.time_ms);
    return parsed.ec == std::errc{} && parsed.ptr == rest.end();
  }
  auto* texts = keyword == "source"    ? &winner.sources
                : keyword == "problem" ? &winner.problem
                : keyword == "best"    ? &winner.best
                                       : nullptr;
  const auto equals = rest.find('=');
  return texts != nullptr && equals != std::string_view::npos &&
         texts
             ->emplace(percent_decoded(rest.substr(0, equals)),
                       percent_decoded(rest.substr(equals + 1)))
             .second;
}

}  // namespace

bool Winner::is_current(const std::filesystem::path& file) const {
  return std::all_of(sources.begin(), sources.end(), [&](const auto& source) {
    return source_digest(file.parent_path() / source.first) == source.second;
  });
}

std::filesystem::path winners_file_of(const std::filesystem::path& job) {
  return std::filesystem::path(job).replace_extension(".tuned");
}

std::string source_digest(const std::filesystem::path& path) {
  auto bytes = read_file(path);
  if (!bytes) return {};
  std::erase(*bytes, '\r');
  return digest_of(*bytes).hex();
}

std::vector<Winner> read_winners(const std::filesystem::path& file) {
  if (std::error_code unreachable; !std::filesystem::exists(file, unreachable)) return {};
  return parse_winners(read_text_file(file), file.string());
}

std::vector<Winner> parse_winners(std::string_view text, std::string_view name) {
  const std::string unix_text = replaced(text, "\r", "");
  const auto lines = split(unix_text, '\n');
  if (lines.empty() || trimmed(lines[0]) != kWinnersHeading) {
    throw ArgumentError(
        formatted("{} does not start with '{}'; remove it, and tune again", name, kWinnersHeading));
  }
  std::vector<Winner> winners;
  for (std::size_t n = 1; n < lines.size(); ++n) {
    if (trimmed(lines[n]).empty()) continue;
    const auto keyword = lines[n].substr(0, lines[n].find(' '));
    const auto rest = trimmed(lines[n].substr(keyword.size()));
    if (keyword == "gpu") {
      winners.push_back({percent_decoded(rest)});
    } else if (winners.empty() || !add_to_winner(winners.back(), keyword, rest)) {
      throw ArgumentError(formatted(
          "{}: line {} is damaged; mend it, or remove the file and tune again", name, n + 1));
    }
  }
  return winners;
}

std::string text_of(const std::vector<Winner>& winners) {
  std::string text = formatted("{}\n", kWinnersHeading);
  const auto add = [&](std::string_view keyword, const Winner::Texts& texts) {
    for (const auto& [key, value] : texts) {
      text += formatted("{} {}={}\n", keyword, replaced(percent_encoded(key), "=", "%3D"),
                        percent_encoded(value));
    }
  };
  for (const auto& winner : winners) {
    text += formatted("\ngpu {}\ntime_ms {}\n", percent_encoded(winner.gpu), winner.time_ms);
    add("source", winner.sources);
    add("problem", winner.problem);
    add("best", winner.best);
  }
  return text;
}

}  // namespace cukiln
