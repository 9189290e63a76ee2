// How nvcc's flags are written: words, quotes and lists. What they mean is in flags.cpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "request/flag_rules.hpp"

namespace cukiln::compile {

/// Each option is one word or a piece of a command line, such as `-O3 -Xcompiler "-fPIC -Wall"`.
std::vector<std::string> words_in(const std::vector<std::string>& options);

/// Gives each flag its rule and its value. Throws `ArgumentError` if a value is missing.
std::vector<Flag> flags_in(const std::vector<std::string>& words);

/// The flags in the value of `-Xcompiler`. Only macros, folders and pre-includes get a rule.
std::vector<Flag> host_flags_in(std::string_view value);

/// The paths of `a,b`. Quotes keep a comma in its path.
std::vector<std::string> paths_in(std::string_view value);

/// The macros of `A=1,B`. A value that is no such list, like `P=pair<int,int>`, is one macro.
std::vector<std::string> macros_in(std::string_view value);

std::string unquoted(std::string_view text);

}  // namespace cukiln::compile
