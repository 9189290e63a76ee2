#pragma once

#include <cukiln/export.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cukiln/log.hpp>
#include <cukiln/program.hpp>
#include <cukiln/source.hpp>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cukiln {

namespace detail {
struct JitAccess;
struct JitState;
}  // namespace detail

/// An option that is left unset comes from its environment variable, and then from its default.
struct JitOptions {
  bool disk_cache = true;
  /// `CUKILN_CACHE_DIR`; `$XDG_CACHE_HOME/cukiln`.
  std::filesystem::path cache_dir{};
  /// `CUKILN_CACHE_SIZE`; 2 GiB.
  std::optional<std::uint64_t> cache_bytes{};
  /// The most compiles at once. `CUKILN_WORKERS`; what the usable cores and memory allow.
  std::optional<unsigned> workers{};
  /// The NVRTC library. `CUKILN_NVRTC`; the first one found.
  std::filesystem::path nvrtc{};
  std::chrono::milliseconds compile_timeout = std::chrono::seconds(300);
  /// The resident memory that one compile may take.
  std::uint64_t compile_memory_bytes = std::uint64_t{8} << 30;
  /// How many modules that no handle refers to are kept ready.
  std::size_t max_modules = 1024;
  /// `CUKILN_LOG`; `warning`.
  std::optional<LogLevel> log_level{};
  /// Takes the log in place of standard error.
  LogCallback log{};
  /// A file from `cukiln pack`, which is asked before the caches. `CUKILN_PACK`; none.
  std::filesystem::path pack{};
  /// In its place, the bytes of one, as from `cukiln_embed`. They are copied.
  std::string_view pack_bytes{};
  /// False uses no pack, whatever `CUKILN_PACK` says.
  bool use_pack = true;
  /// A Redis server, as in `redis://host:6379`. An empty text means none. `CUKILN_REMOTE`; none.
  std::optional<std::string> remote{};
  /// A file to append each request to, for `cukiln pack --record`. An empty path means none.
  /// `CUKILN_RECORD`; none.
  std::optional<std::filesystem::path> record{};
  /// If false, what no pack or cache holds is an `UnavailableError`. `CUKILN_COMPILE`; true.
  std::optional<bool> may_compile{};
  /// The program `cukiln-worker`. `CUKILN_WORKER_PATH`; the first one found.
  std::filesystem::path worker_path{};
  /// The most compiled code to keep in memory for modules that no handle refers to.
  std::uint64_t memory_cache_bytes = std::uint64_t{512} << 20;
  /// Called at least 20 times a second on each thread that waits for a compile, with no lock held.
  /// What it throws leaves the waiting call, and cancels the compiles that only that call wanted.
  std::function<void()> while_waiting{};
  /// A folder to look for NVRTC in first. Unlike `nvrtc`, it is passed over if it has none that is
  /// usable. `CUKILN_NVRTC_HINT`; none.
  std::filesystem::path nvrtc_hint{};
};

/// A request is a module that a program asked for and did not have yet.
struct JitStats {
  /// Requests that the compiler served, and those that it refused.
  std::uint64_t compiled = 0;
  std::uint64_t failed = 0;
  /// Requests that the caches and the pack served.
  std::uint64_t memory_hits = 0;
  std::uint64_t disk_hits = 0;
  std::uint64_t remote_hits = 0;
  std::uint64_t pack_hits = 0;
  /// Disk entries that were passed over: a header had changed, or the entry was damaged.
  std::uint64_t stale_entries = 0;
  std::uint64_t damaged_entries = 0;
  /// Worker processes alive now.
  std::uint64_t workers = 0;
};

/// The caches and the compiler's workers: a cheap, thread-safe handle. Programs, modules and
/// kernels keep what they need of it alive.
class CUKILN_API Jit {
 public:
  Jit() : Jit(JitOptions{}) {}
  /// Starts nothing. Throws `ArgumentError` for a bad option, environment variable or pack.
  explicit Jit(const JitOptions& options);

  /// Compiles nothing yet.
  Program program(const Source& source, const ProgramOptions& options = {}) const;

  JitStats stats() const;

 private:
  friend struct detail::JitAccess;

  std::shared_ptr<detail::JitState> state_;
};

}  // namespace cukiln
