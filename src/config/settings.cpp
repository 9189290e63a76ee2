#include "config/settings.hpp"

#include <strings.h>
#include <sys/auxv.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cukiln/error.hpp>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kDefaultCacheBytes = std::uint64_t{2} << 30;
constexpr unsigned kMaxWorkers = 1024;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool same_word(std::string_view a, std::string_view b) {
  return ::strcasecmp(std::string(a).c_str(), std::string(b).c_str()) == 0;
}

// The option if it is set, else the parsed variable if that is set.
template <class T, class Parse>
std::optional<T> setting(std::optional<T> option, const char* name, Parse parse,
                         std::string_view expected) {
  const auto text = trimmed(variable(name));
  if (option || text.empty()) return option;
  if (const std::optional<T> value = parse(text)) return value;
  throw ArgumentError(formatted("{} is '{}', but must be {}", name, text, expected));
}

std::optional<LogLevel> parse_level(std::string_view text) {
  constexpr std::array kNames{"debug", "info", "warning", "error", "off"};
  for (std::size_t level = 0; level < kNames.size(); ++level) {
    if (same_word(text, kNames[level])) return static_cast<LogLevel>(level);
  }
  return same_word(text, "warn") ? std::optional(LogLevel::warning) : std::nullopt;
}

std::optional<unsigned> parse_workers(std::string_view text) {
  const auto count = parse_unsigned(text).value_or(0);
  if (count < 1 || count > kMaxWorkers) return std::nullopt;
  return static_cast<unsigned>(count);
}

std::optional<bool> parse_may_compile(std::string_view text) {
  if (same_word(text, "never")) return false;
  return same_word(text, "auto") ? std::optional(true) : std::nullopt;
}

// The message does not quote it, since it may hold a password.
std::optional<store::RedisAddress> remote_setting(const std::optional<std::string>& option) {
  const auto url = trimmed(option ? *option : variable("CUKILN_REMOTE"));
  auto address = store::RedisAddress::parse(url);
  if (address || url.empty()) return address;
  throw ArgumentError(
      formatted("{} must be redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE][?expiry=SECONDS]",
                option ? "JitOptions::remote" : "CUKILN_REMOTE"));
}

fs::path absolute_or_empty(const fs::path& path) {
  return path.empty() ? path : fs::absolute(path);
}

fs::path path_setting(const fs::path& option, const char* name) {
  return absolute_or_empty(option.empty() ? variable(name) : option);
}

std::vector<fs::path> folders_in(const char* name) {
  std::vector<fs::path> folders;
  for (const auto folder : split(variable(name), ':')) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

// The running program's folder comes first, since notebooks and editors start a Python without
// activating its environment. That Python is a link, so the name it was started by counts.
std::vector<fs::path> program_folders() {
  auto folders = folders_in("PATH");
  const fs::path program = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
  std::error_code missing;
  if (program.is_absolute() || fs::equivalent(program, "/proc/self/exe", missing)) {
    folders.insert(folders.begin(), fs::absolute(program).lexically_normal().parent_path());
  }
  return folders;
}

std::shared_ptr<const store::Pack> open_pack(const JitOptions& options) {
  constexpr std::size_t kMaxPackBytes = std::size_t{4} << 30;
  if (options.pack_bytes.data() != nullptr) {
    if (!options.pack.empty()) throw ArgumentError("give JitOptions::pack or pack_bytes, not both");
    return std::make_shared<store::Pack>(
        store::unseal_pack(options.pack_bytes, "JitOptions::pack_bytes"));
  }
  const fs::path path = path_setting(options.pack, "CUKILN_PACK");
  if (path.empty()) return nullptr;
  const std::string bytes = read_users_file(path, kMaxPackBytes, "cukiln-pack");
  return std::make_shared<store::Pack>(store::unseal_pack(bytes, path.native()));
}

CaptureSettings capture_settings() {
  const auto parse_launch = [](std::string_view text) {
    const auto number = parse_unsigned(text);
    return number == std::uint64_t{0} ? std::nullopt : number;
  };
  const std::optional<std::uint64_t> no_option;
  CaptureSettings capture;
  capture.kernels = trimmed(variable("CUKILN_CAPTURE"));
  capture.launch = setting(no_option, "CUKILN_CAPTURE_LAUNCH", parse_launch, "a number from 1 up")
                       .value_or(capture.launch);
  capture.folder = path_setting({}, "CUKILN_CAPTURE_DIR");
  capture.max_bytes =
      setting(no_option, "CUKILN_CAPTURE_SIZE", parse_size, "a size such as 500M or 2G")
          .value_or(capture.max_bytes);
  return capture;
}

}  // namespace

store::DiskOptions disk_options(const JitOptions& options) {
  store::DiskOptions disk;
  disk.max_bytes =
      setting(options.cache_bytes, "CUKILN_CACHE_SIZE", parse_size, "a size such as 500M or 2G")
          .value_or(kDefaultCacheBytes);
  disk.folder = path_setting(options.cache_dir, "CUKILN_CACHE_DIR");
  disk.is_default = disk.folder.empty();
  if (!disk.is_default) return disk;
  // The XDG specification says to ignore a relative path.
  if (const fs::path cache = variable("XDG_CACHE_HOME"); cache.is_absolute()) {
    disk.folder = cache / "cukiln";
  } else if (const fs::path home = variable("HOME"); home.is_absolute()) {
    disk.folder = home / ".cache/cukiln";
  }
  return disk;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number, std::chars_format::fixed);
  if (parsed.ec != std::errc{} || !(number >= 0)) return std::nullopt;
  const auto unit = trimmed({parsed.ptr, end});
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    if (same_word(unit, prefix) || same_word(unit, prefix + "B") ||
        same_word(unit, prefix + "iB")) {
      return number < 0x1p63 ? std::optional(static_cast<std::uint64_t>(number)) : std::nullopt;
    }
    number *= 1024;
  }
  return std::nullopt;
}

Settings read_settings(const JitOptions& options) {
  if (options.workers && (*options.workers < 1 || *options.workers > kMaxWorkers)) {
    throw ArgumentError(formatted("JitOptions::workers must be from 1 to {}", kMaxWorkers));
  }
  if (options.compile_timeout.count() <= 0 || options.compile_memory_bytes == 0) {
    throw ArgumentError("a compile's limits of time and memory must be above 0");
  }
  Settings settings;
  if (options.disk_cache) settings.disk = disk_options(options);
  settings.remote = remote_setting(options.remote);
  if (options.use_pack) settings.pack = open_pack(options);
  settings.record = absolute_or_empty(options.record.value_or(variable("CUKILN_RECORD")));
  settings.capture = capture_settings();
  settings.may_compile =
      setting(options.may_compile, "CUKILN_COMPILE", parse_may_compile, "never or auto")
          .value_or(true);
  settings.workers = setting(options.workers, "CUKILN_WORKERS", parse_workers,
                             formatted("a number from 1 to {}", kMaxWorkers));
  settings.log_level =
      setting(options.log_level, "CUKILN_LOG", parse_level, "debug, info, warning, error or off")
          .value_or(LogLevel::warning);
  settings.nvrtc = path_setting(options.nvrtc, "CUKILN_NVRTC");
  settings.nvrtc_hint = path_setting(options.nvrtc_hint, "CUKILN_NVRTC_HINT");
  settings.worker = path_setting(options.worker_path, "CUKILN_WORKER_PATH");
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV"}) {
    for (auto& folder : folders_in(name)) settings.cuda_prefixes.push_back(std::move(folder));
  }
  settings.library_folders = folders_in("LD_LIBRARY_PATH");
  settings.program_folders = program_folders();
  if (auto folder = path_setting({}, "TMPDIR"); !folder.empty())
    settings.temporary_folder = std::move(folder);
  settings.compile_timeout = options.compile_timeout;
  settings.compile_memory_bytes = options.compile_memory_bytes;
  settings.max_modules = options.max_modules;
  settings.memory_cache_bytes = options.memory_cache_bytes;
  return settings;
}

}  // namespace cukiln::compile
