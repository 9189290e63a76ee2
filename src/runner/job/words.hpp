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

/// The library's refusal, with a job's way to skip the check in place of the one for C++.
inline std::string with_remedy(std::string_view refusal, std::string_view remedy) {
  constexpr std::string_view kLead = "skip the check with ";
  const std::size_t at = refusal.rfind(kLead);
  if (at == std::string_view::npos) return std::string(refusal);
  return formatted("{}{}{}", refusal.substr(0, at), kLead, remedy);
}

}  // namespace cukiln::runner
