// The wording that the runner's messages share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::runner {

using tuning::character_start;
using tuning::in_quotes;
using tuning::suggestion;

/// As in `1 element` and `2 elements`.
inline std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace cukiln::runner
