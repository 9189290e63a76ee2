// What a worker is asked, and what it answers. It speaks first, with `worker_greeting`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "request/inputs.hpp"
#include "request/recipe.hpp"
#include "request/toolchain.hpp"
#include "support/build_id.hpp"

namespace cukiln::compile {

inline std::string worker_greeting() { return std::string("cukiln-worker ").append(build_id()); }

struct Order {
  Toolchain toolchain;
  Recipe recipe;
  std::vector<std::string> names;
  /// To be used in place of what is on disk now.
  std::vector<SeenFile> snapshot;
  /// More orders for this recipe are likely, so a precompiled header may pay.
  bool expect_more = false;
  /// Where a worker keeps the steps of a compile that a later one can start from.
  std::optional<CacheFolder> cache{};

  static auto fields(auto& self) {
    return std::tie(self.toolchain, self.recipe, self.names, self.snapshot, self.expect_more,
                    self.cache);
  }
};

struct Reply {
  enum class Outcome : std::uint8_t { built, rejected, bad_argument, unavailable, worker_lost };

  Outcome outcome = Outcome::built;
  /// Why nothing was built.
  std::string message;
  /// The encoded `Artifact`.
  std::string artifact;
  /// The user's files that were looked up, whether or not the compile succeeded.
  std::vector<SeenFile> files;
  /// After several names were rejected: those that the log points at, and whether the source
  /// fails with no name at all.
  std::vector<std::string> suspects;
  bool source_is_bad = false;
  /// After several names were built: each alone might have come out otherwise.
  bool names_interfere = false;
  /// For the log, about what made the compile slower.
  std::vector<std::string> notes;

  static Reply failure(Outcome outcome, std::string message) {
    Reply reply;
    reply.outcome = outcome;
    reply.message = std::move(message);
    return reply;
  }

  static auto fields(auto& self) {
    return std::tie(self.outcome, self.message, self.artifact, self.files, self.suspects,
                    self.source_is_bad, self.names_interfere, self.notes);
  }
};

}  // namespace cukiln::compile
