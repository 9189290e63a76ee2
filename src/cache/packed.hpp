// A pack holds two kinds of payload, each a message of support/tagged.hpp:
//
//   under a `portable_key`    its builds (1), each an architecture (1) and an id (2)
//   under such an id          an `Artifact` (1), and the user's files that it read (2)
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cache/pack_search.hpp"
#include "cache/request.hpp"
#include "store/pack.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// Serves requests from a pack of any version. Thread-safe.
class PackedArtifacts {
 public:
  PackedArtifacts(const store::Pack& pack, const Logger& log) : pack_(pack), log_(log) {}

  /// With `runnable`, a request that follows the GPU also takes the newest older code that it runs.
  enum class Match { exact, runnable };

  /// Only an artifact that agrees with the request's snapshot. Otherwise `why_not` is set.
  std::optional<Served> find(const Request& request, Match match, std::string& why_not);

 private:
  std::vector<PackedBuild> builds_under(const Digest& key) const;
  std::shared_ptr<const Artifact> artifact(const Digest& id);

  const store::Pack& pack_;
  const Logger& log_;
  ForkSafeMutex mutex_;
  std::map<Digest, std::weak_ptr<const Artifact>> decoded_;
};

/// Throws `CompileError` for an artifact that could not be checked against its source later.
void add_to_pack(store::Pack& pack, const Request& request, const Artifact& artifact);

}  // namespace cukiln::compile
