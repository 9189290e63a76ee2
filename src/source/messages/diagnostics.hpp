#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::source {

/// One entry of NVRTC's log. Lines that are about no file, like those of ptxas, are entries too.
struct Diagnostic {
  std::string file;
  std::size_t line = 0;
  std::string message;     ///< From `error` or `warning` on, with any lines that continue it.
  std::string source;      ///< The line that it quotes, if any.
  std::size_t column = 0;  ///< Of the caret under it, or `npos`.
  std::string details;     ///< Notes, and the instantiations that led to it.

  bool says(std::string_view words) const;
  bool is_warning() const { return message.starts_with("warning"); }
  bool is_error() const;
  bool is_from_instantiation() const;
  /// It is about a name expression, and not about the source.
  bool is_about_name() const { return file == "__nv_name_map"; }
  std::string text() const;
};

std::vector<Diagnostic> parse_log(std::string_view log);

}  // namespace cukiln::source
