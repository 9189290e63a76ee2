#pragma once

#include <filesystem>
#include <memory>

#include "config/settings.hpp"
#include "support/child_process.hpp"

namespace cukiln::compile {

struct WorkerProcess {
  std::filesystem::path program;
  std::unique_ptr<ChildProcess> process;
};

/// Starts the first `cukiln-worker` whose greeting shows that it was built with this library.
/// Throws `UnavailableError`, which says where it looked and what was wrong with each one found.
WorkerProcess start_worker(const Settings& settings);

}  // namespace cukiln::compile
