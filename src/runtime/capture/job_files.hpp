#pragma once

#include <cstdint>
#include <cukiln/layout.hpp>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::capturing {

/// A job `NAME.json` and its folder `NAME.files`, under the first name that is free of `stem`,
/// `stem-2` and so on. Only their owner can read them, and no file is ever replaced. They are
/// removed again unless the job is written. Each call throws `std::system_error`.
class JobFiles {
 public:
  JobFiles(const std::filesystem::path& folder, const std::string& stem);
  JobFiles(const JobFiles&) = delete;
  JobFiles& operator=(const JobFiles&) = delete;
  ~JobFiles();

  /// Each takes a path within `NAME.files`, and returns it as the job names it.
  std::string add_folder(const std::filesystem::path& name) const;
  std::string add_file(const std::filesystem::path& name,
                       std::initializer_list<std::string_view> parts) const;
  std::string add_link(const std::filesystem::path& name,
                       const std::filesystem::path& earlier) const;
  /// As a .npy file. With no shape it is flat, with zeros after it to fill the last element.
  std::string add_array(const std::string& name, Scalar dtype,
                        const std::optional<std::vector<std::int64_t>>& shape,
                        std::string_view bytes) const;

  /// Returns its absolute path.
  std::filesystem::path write_job(std::string_view json);

 private:
  std::filesystem::path files_;
  std::filesystem::path job_;
  bool is_written_ = false;
};

}  // namespace cukiln::capturing
