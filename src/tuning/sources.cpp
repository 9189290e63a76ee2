#include "tuning/sources.hpp"

#include "source/lexer.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"

namespace cukiln::tuning {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kChangedDuringSearch = "changed";

std::string digest_without_returns(std::string bytes) {
  std::erase(bytes, '\r');
  return digest_of(bytes).hex();
}

// The digest in an `InputFile` counts carriage returns, so the file has to be read again.
std::string source_digest_of(const InputFile& input) {
  if (input.digest.empty()) return {};
  const std::string bytes = read_file(input.path).value_or("");
  const std::size_t mark = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;  // a `Source` drops it
  // A thin archive has the digest of its members, which are inputs themselves.
  const bool is_same = bytes.starts_with("!<thin>") || digest_of(bytes).hex() == input.digest ||
                       digest_of(std::string_view(bytes).substr(mark)).hex() == input.digest;
  return is_same ? digest_without_returns(bytes) : std::string(kChangedDuringSearch);
}

}  // namespace

std::string source_digest(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) return "unreadable";
  if (!path.has_filename()) return fs::is_directory(status) ? "folder" : "";
  if (!fs::is_regular_file(status)) return {};
  auto bytes = read_file(path);
  return bytes ? digest_without_returns(std::move(*bytes)) : "unreadable";
}

std::string token_digest(std::string_view text) {
  std::string tokens;
  for (const source::Token& token : source::lex(text)) tokens.append(token.text) += '\0';
  return digest_of(tokens).hex();
}

std::string source_name(const fs::path& path, const fs::path& folder) {
  const fs::path whole = fs::current_path() / path;
  const fs::path base = fs::current_path() / folder / "";
  if (whole.native().starts_with(base.native())) {
    return fs::path(whole.native().substr(base.native().size())).relative_path();
  }
  // Each `..` leads to the parent of the real folder, and not to that of a link to it.
  return whole.lexically_relative(fs::weakly_canonical(base));
}

Sources sources_of(std::span<const InputFile> inputs, const fs::path& folder) {
  Sources sources;
  for (const InputFile& input : inputs) {
    merge_sources(sources, {{source_name(input.path, folder), source_digest_of(input)}});
  }
  return sources;
}

void merge_sources(Sources& into, const Sources& more) {
  for (const auto& [path, digest] : more) {
    std::string& known = into.try_emplace(path, digest).first->second;
    if (known != digest) known = kChangedDuringSearch;
  }
}

std::optional<std::string> changed_source(const Sources& sources, const fs::path& folder) {
  for (const auto& [path, digest] : sources) {
    if (source_digest(folder / path) != digest) return path;
  }
  return std::nullopt;
}

}  // namespace cukiln::tuning
