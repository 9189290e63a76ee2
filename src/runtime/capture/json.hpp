// The little that it takes to write JSON. Each result is the text of one value.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cukiln::capturing {

using Json = std::string;

/// A string that a job reads back as `text`, whatever is in it.
Json json_text(std::string_view text);
/// A string in which a job replaces each `${...}`.
Json json_pattern(std::string_view text);

/// An item of an object.
std::string json_member(std::string_view key, const Json& value);
/// With a `depth` of 0 they take one line, and otherwise a line for each item, indented so deep.
Json json_object(const std::vector<std::string>& members, std::size_t depth = 0);
Json json_list(const std::vector<Json>& items, std::size_t depth = 0);

}  // namespace cukiln::capturing
