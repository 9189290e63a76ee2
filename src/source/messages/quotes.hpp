// The compiler sees preprocessed code, and a message must show what the user wrote.
#pragma once

#include <string>
#include <string_view>

#include "source/messages/diagnostics.hpp"
#include "source/read/source_files.hpp"

namespace cukiln::source {

/// The log with each message quoting its file, and without the warnings about cukiln's own code.
std::string with_original_lines(std::string_view log, const SourceFiles& files);

/// A message of ours about a line, laid out as NVRTC's are. `kind` is `error` or `note`.
std::string message_at(const SourceFiles& files, const std::string& file, std::size_t line,
                       std::string_view kind, std::string_view text);
std::string message_at(const SourceFiles& files, const Code& code, Index token,
                       std::string_view kind, std::string_view text);

}  // namespace cukiln::source
