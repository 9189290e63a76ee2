// The files of a disk store.
//
//   cukiln.lock                    the locks, and the count of bytes in use
//   XX/<32 digits>.entry           an envelope; XX is its key's first two digits
//   XX/<32 digits>.source/...      a source that was given as text, for debuggers
//   XX/<32 digits>.headers/...     the headers that came out of one build of the compiler
//   XX/<32 digits>.entry.tmp-...   an entry that is being written; likewise .headers.tmp-...
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "support/digest.hpp"

namespace cukiln::store {

std::filesystem::path entry_path(const std::filesystem::path& root, const Digest& key);
std::filesystem::path source_path(const std::filesystem::path& root, const Digest& key);
std::filesystem::path headers_path(const std::filesystem::path& root, const Digest& key);

struct StoredFile {
  std::filesystem::path path;
  /// Set for a finished entry.
  std::optional<Digest> key;
  std::uint64_t bytes = 0;
  std::int64_t last_used_ns = 0;
};

/// What a store wrote under `root`, apart from the lock file, and nothing else that lies there.
std::vector<StoredFile> list_files(const std::filesystem::path& root);

/// Whether the file is gone.
bool remove_file(const StoredFile& file);

}  // namespace cukiln::store
