#include <cukiln/error.hpp>

#include "commands.hpp"
#include "config/settings.hpp"
#include "console.hpp"
#include "store/maintenance.hpp"

namespace cukiln::cli {
namespace {

store::DiskOptions cache_options() {
  auto disk = compile::disk_options();
  if (disk.folder.empty()) {
    throw ArgumentError("there is no cache folder; set CUKILN_CACHE_DIR or HOME");
  }
  return disk;
}

}  // namespace

Exit cache_stats_command(Console& console) {
  const auto cache = cache_options();
  const auto used = store::measure(cache.folder);
  console.print(runner::Facts{{{"folder", cache.folder.string()},
                               {"entries", used.entries},
                               {"total_bytes", used.bytes},
                               {"max_bytes", cache.max_bytes}}});
  return Exit::done;
}

Exit cache_verify_command(Console& console) {
  const auto folder = cache_options().folder;
  const auto verdict = store::verify(folder);
  const bool failed = verdict.damaged.entries > 0;
  console.print(runner::Facts{{{"folder", folder.string()},
                               {"intact", verdict.intact.entries},
                               {"damaged", verdict.damaged.entries}},
                              failed});
  return failed ? Exit::wrong_result : Exit::done;
}

Exit cache_clear_command(Console& console) {
  const auto folder = cache_options().folder;
  const auto removed = store::clear(folder);
  console.print(runner::Facts{{{"folder", folder.string()},
                               {"removed", removed.entries},
                               {"removed_bytes", removed.bytes}}});
  return Exit::done;
}

}  // namespace cukiln::cli
