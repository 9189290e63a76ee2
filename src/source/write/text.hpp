#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "source/read/code.hpp"
#include "source/write/edits.hpp"
#include "support/digest.hpp"

namespace cukiln::source {

struct DeviceText {
  /// With `#line`, so that each token is on its line of its file.
  std::string text;
  /// Of the tokens and pragmas alone, which an edit that only moves them leaves the same.
  Digest tokens;
  /// The `unroll` pragmas. In a `_Pragma` their macros have not been expanded.
  std::string unrolls;
  bool has_time = false;
  /// The code asks the compiler where it is, as `source_location` does.
  bool has_places = false;
  /// The paths that `__FILE__` put into it.
  std::set<std::string> paths;
};

/// `repetitions` are in the order of their ends.
DeviceText write_text(const Code& code, const Edits& edits,
                      std::span<const Repetition> repetitions = {});

/// A word as it stands in that text.
std::string respelled(std::string_view word);

/// NVRTC copies a path's `"` into the PTX with no escape. So the text has this byte in its place,
/// which no real path has.
constexpr std::string_view kQuoteInPath = "\x7f";
std::string without_quotes(std::string_view path);

}  // namespace cukiln::source
