#include "cache/record.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cukiln/error.hpp>
#include <map>
#include <system_error>
#include <utility>

#include "cache/tags.hpp"
#include "cache/version1/formats.hpp"
#include "request/link_inputs.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"

namespace cukiln::compile {
namespace {

struct RecordedNames {
  std::vector<std::string> all;
};

}  // namespace
}  // namespace cukiln::compile

template <>
struct cukiln::Tags<cukiln::compile::RecordedNames> {
  static void list(auto field, auto& it) { field(1, it.all); }
};

namespace cukiln::compile {
namespace {

constexpr std::string_view kRecordMagic = "cukiln-record";
constexpr std::string_view kRecordVersion = "2";
constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 30;

// It starts a line of its own even after one that was cut off.
std::string line_for(std::string_view kind, const Digest& key, const std::string& bytes) {
  std::string line = formatted("\n{} {} {} {} ", kRecordMagic, kRecordVersion, kind, key.hex());
  for (const unsigned char byte : bytes + encode(digest_of(bytes)))
    line += formatted("{:02x}", byte);
  return line + "\n";
}

std::optional<std::string> checked_payload(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    bytes += static_cast<char>(parse_unsigned(hex.substr(at, 2), 16).value_or(0));
  }
  std::string payload = bytes.substr(0, bytes.size() - sizeof(Digest));
  if (bytes.substr(payload.size()) != encode(digest_of(payload))) return std::nullopt;
  return payload;
}

std::optional<std::vector<std::string>> names_from(std::string_view bytes) {
  auto names = from_tagged<RecordedNames>(bytes);
  return names ? std::optional(std::move(names->all)) : std::nullopt;
}

// The lines of a record, by their KEY.
struct RecordLines {
  // Tells whether the line was whole.
  bool add(const std::vector<std::string_view>& words) {
    const auto payload = checked_payload(words[4]);
    if (!payload) return false;
    const bool is_version1 = words[1] == "1";
    if (words[2] == "program") {
      auto recipe = is_version1 ? version1::read_recipe(*payload) : from_tagged<Recipe>(*payload);
      if (recipe) recipes[words[3]] = std::move(*recipe);
      return recipe.has_value();
    }
    auto names = is_version1 ? version1::read_names(*payload) : names_from(*payload);
    if (names) requests[words[3]].insert(std::move(*names));
    return names.has_value();
  }

  std::map<std::string_view, Recipe> recipes;
  std::map<std::string_view, std::set<std::vector<std::string>>> requests;
};

bool is_empty_or_a_record(int fd) {
  std::string start(64, ' ');
  return ::pread(fd, start.data(), start.size(), 0) <= 0 || trimmed(start).empty() ||
         contains(start, kRecordMagic);
}

Recipe without_files(Recipe recipe) {
  if (recipe.is_file) recipe.code.clear();
  if (recipe.arch_follows_gpu) recipe.arch.clear();
  for (Linked& linked : recipe.links) {
    if (linked.is_file) linked.bytes.clear();
  }
  return recipe;
}

Recipe with_files(Recipe recipe) {
  if (recipe.is_file) recipe.code = read_text_file(recipe.name);
  for (Linked& linked : recipe.links) {
    if (linked.is_file) read_link_bytes(linked);
  }
  return recipe;
}

}  // namespace

void Recorder::note(const Request& request) try {
  if (failed_) return;
  const std::string program = to_tagged(without_files(request.unit->given));
  const Digest key = digest_of(program);
  const std::string names = to_tagged(RecordedNames{request.names});
  std::string lines;
  {
    const std::lock_guard lock(mutex_);
    if (noted_.insert(key).second) lines += line_for("program", key, program);
    if (noted_.insert(digest_of(encode(key, names))).second)
      lines += line_for("request", key, names);
  }
  if (!lines.empty()) append(lines);
} catch (const std::runtime_error& error) {
  if (!failed_.exchange(true)) log_.warn(formatted("not recording: {}", error.what()));
}

// On NFS, appending is atomic only under a lock.
void Recorder::append(std::string_view lines) const {
  const FileDescriptor file(::open(file_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!file) throw_errno("cannot open " + file_.string());
  TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX));
  const bool is_record = is_empty_or_a_record(file.get());
  const bool is_written =
      is_record && ::write(file.get(), lines.data(), lines.size()) == std::ssize(lines);
  ::flock(file.get(), LOCK_UN);  // a fork may hold the descriptor open
  if (!is_record) throw ArgumentError(file_.string() + " exists, and is not a record");
  if (!is_written) throw_errno("cannot write " + file_.string());
}

std::vector<RecordedProgram> read_record(const std::filesystem::path& file, const Logger& log) {
  const std::string text = read_users_file(file, kMaxRecordBytes);
  RecordLines lines;
  std::size_t damaged = 0;
  for (const auto line : split(text, '\n')) {
    const auto words = split(trimmed(line), ' ');
    if (words.empty()) continue;
    const bool is_ours = words.size() == 5 && words[0] == kRecordMagic;
    if (is_ours && words[1] != "1" && words[1] != kRecordVersion) {
      throw ArgumentError(
          formatted("{} is a record of version {}, but this cukiln reads versions 1 to {}",
                    file.string(), words[1], kRecordVersion));
    }
    if (!is_ours || !lines.add(words)) ++damaged;
  }

  std::vector<RecordedProgram> programs;
  std::map<Digest, std::size_t> places;  // one program has a KEY in each version
  for (auto& [key, requests] : lines.requests) {
    const auto recipe = lines.recipes.find(key);
    if (recipe == lines.recipes.end()) {
      damaged += requests.size();
      continue;
    }
    const auto [place, is_new] =
        places.try_emplace(digest_of(to_tagged(recipe->second)), programs.size());
    if (is_new) programs.push_back({with_files(std::move(recipe->second)), {}});
    programs[place->second].requests.merge(requests);
  }
  if (programs.empty()) {
    throw ArgumentError(
        formatted("{} holds no request; CUKILN_RECORD names the file that a run writes them to",
                  file.string()));
  }
  if (damaged > 0) log.warn(formatted("{}: leaving out {} damaged lines", file.string(), damaged));
  return programs;
}

}  // namespace cukiln::compile
