#include "runner/run/watchdog.hpp"

#include "support/text.hpp"

namespace cukiln::runner {

Watchdog::Watchdog(const TimeLimit& limit, const std::string& subject)
    : thread_([limit, subject, finished = finished_.get_future()] {
        if (finished.wait_for(limit.time) != std::future_status::timeout) return;
        limit.on_expiry(formatted("{} timed out after {} s; --timeout sets the limit", subject,
                                  limit.time.count()));
      }) {}

Watchdog::~Watchdog() {
  finished_.set_value();
  thread_.join();
}

}  // namespace cukiln::runner
