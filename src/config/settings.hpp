// The one place that reads the environment.
#pragma once

#include <chrono>
#include <cstdint>
#include <cukiln/jit.hpp>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/disk_store.hpp"
#include "store/pack.hpp"
#include "store/redis_address.hpp"

namespace cukiln::compile {

/// Which launches are written as jobs, and where.
struct CaptureSettings {
  /// Names of kernels, with commas between them. Empty for none.
  std::string kernels;
  /// Which launch of each, counted from 1.
  std::uint64_t launch = 1;
  /// Empty for the working directory.
  std::filesystem::path folder;
  std::uint64_t max_bytes = std::uint64_t{512} << 20;
};

struct Settings {
  std::optional<store::DiskOptions> disk;
  std::optional<store::RedisAddress> remote;
  /// Each is empty for none.
  std::shared_ptr<const store::Pack> pack;
  std::filesystem::path record;
  CaptureSettings capture;
  bool may_compile = true;
  /// Unset means as many as the machine allows.
  std::optional<unsigned> workers;
  /// If set, nowhere else is searched.
  std::filesystem::path nvrtc;
  /// A folder that is searched before all others. Empty for none.
  std::filesystem::path nvrtc_hint;
  /// Folders that may hold a toolkit, or a conda or Python environment, best first.
  std::vector<std::filesystem::path> cuda_prefixes;
  /// `LD_LIBRARY_PATH`; and `PATH`, after the folder of the running program.
  std::vector<std::filesystem::path> library_folders;
  std::vector<std::filesystem::path> program_folders;
  /// `TMPDIR`, for NVRTC's bundled headers when the disk cache can't hold them.
  std::filesystem::path temporary_folder = "/tmp";
  /// If set, the worker is looked for nowhere else.
  std::filesystem::path worker;
  std::chrono::milliseconds compile_timeout{};
  std::uint64_t compile_memory_bytes = 0;
  /// A worker that has had no work for this long ends. The last one stays six times as long.
  std::chrono::milliseconds worker_idle_time = std::chrono::seconds(10);
  std::size_t max_modules = 0;
  std::uint64_t memory_cache_bytes = 0;
  LogLevel log_level = LogLevel::warning;
};

/// Fills what `options` leaves unset. Throws `ArgumentError` for a bad value.
Settings read_settings(const JitOptions& options = {});
/// That part of them alone. The folder is empty if none is named and there is no home.
store::DiskOptions disk_options(const JitOptions& options = {});

/// As in `500M`, `1.5 GiB` or `4096`. Units are powers of 1024.
std::optional<std::uint64_t> parse_size(std::string_view text);

}  // namespace cukiln::compile
