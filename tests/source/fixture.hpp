// Sources that need no preprocessing, taken apart with no compiler.
#pragma once

#include <string>
#include <string_view>

#include "source/device_code.hpp"
#include "source/read/filter.hpp"

namespace cukiln::test {

struct PlainSource {
  explicit PlainSource(std::string_view text, source::Obstacles::Mode mode = {})
      : outline({text}, [](std::string_view) { return source::Author::source; }),
        obstacles(outline, mode) {}

  source::DeviceCode reached_by(std::string_view names) {
    return {outline, obstacles, outline.code.append(names), [](std::string_view) { return false; }};
  }

  source::Outline outline;
  source::Obstacles obstacles;
};

}  // namespace cukiln::test
