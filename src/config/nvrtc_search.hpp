// Finding NVIDIA's libraries in toolkit, conda and pip layouts, by their file names alone.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

#include "config/settings.hpp"

namespace cukiln::compile {

constexpr int kOldestCuda = 12;
constexpr int kNewestCuda = 14;

struct WantedNvrtc {
  /// The major versions that will do.
  int newest = kNewestCuda;
  int oldest = kOldestCuda;
  /// If set, the toolkit of this minor version is looked for under its own name too.
  std::optional<int> minor{};
  /// If set, the search goes on past each one for which this is false.
  std::function<bool(const std::filesystem::path&)> accepts{};
};

/// The first one, in the order that the manual gives. Here and below, a path has its links
/// resolved, and is empty if there is no such file.
std::filesystem::path search_for_nvrtc(const Settings& settings, const WantedNvrtc& wanted);

/// `NAME.so.MAJOR`, of the newest major version in the range.
std::filesystem::path library_in(const std::filesystem::path& folder, std::string_view name,
                                 int newest, int oldest = kOldestCuda);

/// 0 if the file's name does not say.
int cuda_major_of(const std::filesystem::path& nvrtc);
/// From the name of the library of builtins beside it.
std::optional<int> cuda_minor_of(const std::filesystem::path& nvrtc);
/// Where that library is, if this is NVRTC's minor version.
std::filesystem::path builtins_path(const std::filesystem::path& nvrtc, int minor);

bool is_there(const std::filesystem::path& path);
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace cukiln::compile
