#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace cukiln::tuning {

/// Has the leaders of a search timed again, and sorts `trials`: the winner and the other finalists,
/// then the rest, fastest first. `time_of` is infinite for a failure, and changes with `retime`.
void rank_with_finalists(std::vector<std::size_t>& trials,
                         const std::function<double(std::size_t)>& time_of,
                         const std::function<void(std::size_t)>& retime);

}  // namespace cukiln::tuning
