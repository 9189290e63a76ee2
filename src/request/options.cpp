#include "request/options.hpp"

namespace cukiln::compile {

MacroOption MacroOption::defining(std::string_view text) {
  const std::size_t equals = text.find('=');
  return {std::string(text.substr(0, equals)),
          std::string(equals == std::string_view::npos ? "1" : text.substr(equals + 1))};
}

}  // namespace cukiln::compile
