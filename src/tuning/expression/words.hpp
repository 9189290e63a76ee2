// Names in users' text, and users' text in messages.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::tuning {

bool is_identifier(std::string_view text);
/// The length of the C number that `text` starts with, suffix included. 0 if there is none.
std::size_t number_length(std::string_view text);
/// Views of the names in C++ text, as in `n` or `physics::gravity`. Members, and what is in
/// literals and comments, are left out.
std::vector<std::string_view> names_in(std::string_view code);

/// The nearest place from `at` on that is not inside a UTF-8 character, or else the end.
std::size_t character_start(std::string_view text, std::size_t at);
/// In single quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// The end of a message about an unknown name: the nearest known one, or else all of them.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

}  // namespace cukiln::tuning
