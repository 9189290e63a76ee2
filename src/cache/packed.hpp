// A pack holds two kinds of payload. Its keys, unlike the cache's, outlast NVRTC and cukiln's own
// version, so they and the encoding of `Artifact` are part of the pack's format.
//
//   under an artifact's id    the `Artifact`, with only the user's files among its inputs
//   under a request's key     a list of an architecture and an artifact's id
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "cache/request.hpp"
#include "store/pack.hpp"
#include "support/logger.hpp"

namespace cukiln::compile {

/// Serves requests from a pack. Thread-safe.
class PackedArtifacts {
 public:
  PackedArtifacts(const store::Pack& pack, const Logger& log) : pack_(pack), log_(log) {}

  /// With `runnable`, a request that follows the GPU also takes the newest older code that it runs.
  enum class Match { exact, runnable };

  /// Only an artifact that agrees with the request's snapshot. Otherwise `why_not` is set.
  std::optional<Served> find(const Request& request, Match match, std::string& why_not);

 private:
  std::shared_ptr<const Artifact> artifact(const Digest& id);

  const store::Pack& pack_;
  const Logger& log_;
  ForkSafeMutex mutex_;
  std::map<Digest, std::weak_ptr<const Artifact>> decoded_;
};

/// Throws `CompileError` for an artifact that could not be checked against its source later.
void add_to_pack(store::Pack& pack, const Request& request, const Artifact& artifact);

}  // namespace cukiln::compile
