// What the writers of JSON share. The library's header is slow to compile, so only they include it.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "runner/report/report.hpp"

namespace cukiln::runner {

using Json = nlohmann::ordered_json;

/// With a line feed at its end. Bytes that are not UTF-8 become U+FFFD.
std::string one_line(const Json& json);
/// A value becomes a number or a boolean if it is then read back as the same text, as `0.50` is
/// not.
Json json_of_settings(const Assignments& settings);
/// Adds `time_ms`, and the rates that `work` gives.
void add_times(Json& json, const Times& times, const Work& work);

}  // namespace cukiln::runner
