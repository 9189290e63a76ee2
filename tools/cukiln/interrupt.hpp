#pragma once

namespace cukiln::cli {

/// Makes Ctrl-C, SIGTERM and SIGHUP remove every unfinished `AtomicFile` before they end the
/// process, the cache's too. The compiler's workers end with their parent, and
/// leases in the remote cache expire within seconds.
void clean_up_on_interrupt();

/// That removal alone, for a process that is about to end.
void remove_unfinished_files();

}  // namespace cukiln::cli
