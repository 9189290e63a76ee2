#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "store/store.hpp"
#include "support/digest.hpp"
#include "support/files.hpp"

namespace cukiln::store {

/// One opening of a store's lock file. Each lock is a byte of that file, held as an
/// open-file-description lock: it works on NFS, excludes other openings in this process too, dies
/// with its holder, and leaves nothing to unlink. All are released together at the end.
class LockFile : public Turns {
 public:
  /// Throws `std::system_error`.
  LockFile(const std::filesystem::path& root, mode_t mode);
  ~LockFile() override;

  /// False while another has it. On a file system with no locks, everyone has it.
  bool try_take(const Digest& key) override;
  bool try_lock_eviction() const;

  /// The bytes in use, where the count is intact.
  using Usage = std::optional<std::uint64_t>;
  /// Replaces the count, waiting briefly for its lock, and returns the new one.
  Usage update_usage(const std::function<Usage(Usage)>& update) const;

 private:
  bool set_lock(short type, off_t start, off_t length = 1) const;

  FileDescriptor file_;
  pid_t owner_;
};

}  // namespace cukiln::store
