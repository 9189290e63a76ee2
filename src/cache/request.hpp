#pragma once

#include <cukiln/info.hpp>
#include <memory>
#include <string>
#include <vector>

#include "cache/snapshot.hpp"
#include "request/artifact.hpp"
#include "request/recipe.hpp"

namespace cukiln::compile {

/// One program, for one architecture.
struct Unit {
  Unit(Recipe as_given, Recipe its_recipe, const Toolchain& toolchain,
       std::shared_ptr<Snapshot> its_snapshot);

  /// As the program gave it, and as it is compiled: for a debugger, its texts get paths.
  Recipe given;
  Recipe recipe;
  Roots roots;
  /// Covers the recipe and the compiler's build, but not where either lies.
  Digest key;
  std::shared_ptr<Snapshot> snapshot;
};

/// One module: these specializations, and the unit's non-template kernels.
struct Request {
  Request(std::shared_ptr<const Unit> its_unit, std::vector<std::string> its_names);

  /// For messages, as in `fill<7> of fill.cu`.
  std::string label() const;

  std::shared_ptr<const Unit> unit;
  /// Canonical.
  std::vector<std::string> names;
  Digest key;
};

/// The artifact of a batch serves several requests, so it may hold more than was asked for.
struct Served {
  std::shared_ptr<const Artifact> artifact;
  Origin origin = Origin::compiler;
};

/// The user's files that the unit has needed so far.
std::vector<InputFile> inputs_of(const Unit& unit);

/// The artifact's log, with the paths that the unit's files have now.
std::string log_of(const Artifact& artifact, const Unit& unit);

}  // namespace cukiln::compile
