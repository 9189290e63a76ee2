#include "runner/check/places.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <filesystem>

#include "ptx/outline.hpp"
#include "request/flags.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

// What a job's `code` is compiled as.
constexpr const char* kInlineName = "code";

bool lies_in(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const auto rest = file.lexically_normal().lexically_relative(
      std::filesystem::absolute(folder / ".").lexically_normal());
  return !rest.empty() && *rest.begin() != "..";
}

}  // namespace

std::string Place::spelled() const { return formatted("{}:{}", file, line); }

Places::Places(const Job& job)
    : job_(job), include_dirs_(compile::read_flags(job.options).include_dirs) {}

Place Places::of(const ptx::Site& site) {
  const std::string source = job_.source.empty() ? kInlineName : job_.source.string();
  if (ptx::is_ptx(text_of(source))) return at({source, site.ptx_line});
  const auto& lines = site.source_lines;
  if (lines.empty()) return {source, 0, site.opcode, {}};
  const auto own = std::find_if(lines.begin(), lines.end() - 1,
                                [&](const auto& line) { return is_users(line.file); });
  Place place = at(*own);
  place.is_guess = site.is_line_guessed;
  if (*own != lines.back()) place.called_from = at(lines.back()).spelled();
  return place;
}

bool Places::is_inline_code(const std::string& file) const {
  return job_.source.empty() && std::filesystem::path(file).filename() == kInlineName;
}

bool Places::is_users(const std::string& file) const {
  if (is_inline_code(file)) return true;
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored)) return false;
  return (!job_.source.empty() &&
          lies_in(file, std::filesystem::absolute(job_.source).parent_path())) ||
         std::ranges::any_of(include_dirs_,
                             [&](const auto& folder) { return lies_in(file, folder); });
}

Place Places::at(const ptx::SourceLine& line) {
  const auto lines = split(text_of(line.file), '\n');
  const auto text = line.line - 1 < lines.size() ? trimmed(lines[line.line - 1]) : "";
  std::filesystem::path file = std::filesystem::path(line.file).lexically_normal();
  if (is_inline_code(line.file)) {
    file = kInlineName;
  } else if (lies_in(file, ".")) {
    file = file.lexically_relative(std::filesystem::current_path());
  }
  return {file.string(), line.line, std::string(text), {}};
}

const std::string& Places::text_of(const std::string& file) {
  if (is_inline_code(file)) return job_.code;
  const auto [known, is_new] = texts_.try_emplace(file);
  try {
    if (is_new) known->second = read_text_file(file);
  } catch (const ArgumentError&) {  // one of the compiler's own headers, or a `#line` directive's
    known->second.clear();
  }
  return known->second;
}

}  // namespace cukiln::runner
