#include "cache/record.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cukiln/error.hpp>
#include <map>
#include <system_error>
#include <utility>

#include "request/link_inputs.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"

namespace cukiln::compile {
namespace {

constexpr std::string_view kRecordMagic = "cukiln-record";
constexpr std::string_view kRecordVersion = "1";
constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 30;

// It starts a line of its own even after one that was cut off.
std::string line_for(std::string_view kind, const Digest& key, const std::string& bytes) {
  std::string line = formatted("\n{} {} {} {} ", kRecordMagic, kRecordVersion, kind, key.hex());
  for (const unsigned char byte : bytes + encode(digest_of(bytes)))
    line += formatted("{:02x}", byte);
  return line + "\n";
}

template <class T>
std::optional<T> checked_value(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    bytes += static_cast<char>(parse_unsigned(hex.substr(at, 2), 16).value_or(0));
  }
  const auto payload = std::string_view(bytes).substr(0, bytes.size() - sizeof(Digest));
  if (bytes.substr(payload.size()) != encode(digest_of(payload))) return std::nullopt;
  return decode<T>(payload);
}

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
    if (linked.is_file) linked.bytes = read_link_bytes(linked.name, linked.format);
  }
  return recipe;
}

}  // namespace

void Recorder::note(const Request& request) try {
  if (failed_) return;
  const std::string program = encode(without_files(request.unit->given));
  const Digest key = digest_of(program);
  const std::string names = encode(request.names);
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
  std::map<std::string_view, Recipe> recipes;
  std::map<std::string_view, std::set<std::vector<std::string>>> requests;
  std::size_t damaged = 0;
  for (const auto line : split(text, '\n')) {
    const auto words = split(trimmed(line), ' ');
    if (words.empty()) continue;
    const bool is_ours = words.size() == 5 && words[0] == kRecordMagic;
    if (is_ours && words[1] != kRecordVersion) {
      throw ArgumentError(
          formatted("{} is a record of version {}, but this cukiln reads version {}", file.string(),
                    words[1], kRecordVersion));
    }
    if (auto recipe =
            is_ours && words[2] == "program" ? checked_value<Recipe>(words[4]) : std::nullopt) {
      recipes[words[3]] = std::move(*recipe);
    } else if (auto names =
                   is_ours ? checked_value<std::vector<std::string>>(words[4]) : std::nullopt) {
      requests[words[3]].insert(std::move(*names));
    } else {
      ++damaged;
    }
  }

  std::vector<RecordedProgram> programs;
  for (auto& [key, names] : requests) {
    if (recipes.contains(key)) {
      programs.push_back({with_files(std::move(recipes[key])), std::move(names)});
    } else {
      damaged += names.size();
    }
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
