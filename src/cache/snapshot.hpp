#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "request/artifact.hpp"
#include "request/inputs.hpp"
#include "support/threads.hpp"

namespace cukiln::compile {

/// The user's files as one program first saw them, so that all its kernels agree. Thread-safe.
class Snapshot {
 public:
  /// By absolute path, as in `SeenFile`. Nothing where there was no file to read.
  using Digests = std::map<std::string, std::optional<Digest>>;

  /// Why the artifact does not suit this program. If it does, its inputs join the snapshot.
  /// The user's files are always compared by content, and the toolkit's whenever a stamp differs.
  std::optional<std::string> why_stale(const Artifact& artifact, const Roots& roots);

  /// Adds what a compile for this program read. False, with no change, if that contradicts the
  /// snapshot: a file was edited while two compiles ran.
  bool adopt(const Artifact& artifact, std::vector<SeenFile> files);

  /// Lists what a failed compile read among `digests`. Later compiles read those files again, so
  /// that they see a header that has been mended.
  void note_failure(const std::vector<SeenFile>& files);

  /// What later compiles must use in place of the disk.
  std::vector<SeenFile> files() const;
  /// Every look-up so far, of compiles that failed too.
  Digests digests() const;

 private:
  std::optional<std::string> check_inputs(const Artifact& artifact, const Roots& roots);
  std::optional<std::string> bytes_of(const std::string& path) const;
  void note(const SeenFile& file);

  mutable ForkSafeMutex mutex_;
  SeenFiles files_;
  Digests digests_;
  std::set<Digest> adopted_;  // the latest few artifacts, to check a batch only once
};

}  // namespace cukiln::compile
