#pragma once

#include <atomic>
#include <cstdint>
#include <cukiln/source.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "store/lock_file.hpp"
#include "store/store.hpp"
#include "support/digest.hpp"
#include "support/logger.hpp"

namespace cukiln::store {

struct DiskOptions {
  /// Empty where there is no home to keep one in.
  std::filesystem::path folder;
  std::uint64_t max_bytes = 0;
  /// A folder that nobody chose is used only if it is ours alone.
  bool is_default = false;
};

/// A store in a folder.
class DiskStore : public Store {
 public:
  DiskStore(DiskOptions options, const Logger& log);

  Lookup get(const Digest& key) const override;
  void put(const Digest& key, std::string_view payload) const override;
  std::unique_ptr<Turns> turns() const override;

  /// Makes sure that a folder of these files exists, as plain text, and returns it.
  std::optional<std::filesystem::path> keep_source(const Digest& key,
                                                   const std::vector<Header>& files) const;

  /// Takes the turn for `key` and, unless `is_intact` then says that there is no need, replaces the
  /// folder `headers_path` with what `fill` writes into an empty one. It is evicted and cleared
  /// file by file, so a reader must check what it read. Throws `std::runtime_error`.
  void keep_headers(const Digest& key, const std::function<bool()>& is_intact,
                    const std::function<void(const std::filesystem::path&)>& fill) const;

  /// False for a folder that this store will neither read nor write.
  bool is_trusted() const;

 private:
  mode_t make_root() const;
  void add_usage(const LockFile& lock, std::uint64_t bytes) const;
  void evict(const LockFile& lock) const;
  void warn_once(std::string_view reason) const;

  DiskOptions options_;
  const Logger& log_;
  mutable std::atomic<bool> warned_ = false;
};

}  // namespace cukiln::store
