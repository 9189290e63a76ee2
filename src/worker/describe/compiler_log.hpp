// Reading what NVRTC and the assembler print.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "request/artifact.hpp"

namespace cukiln::compile {

/// By symbol, from the lines that `ptxas -v` prints.
std::map<std::string, Resources, std::less<>> resources_in(std::string_view log, int capability);

/// The log without those lines, and without any trace of how names are passed to NVRTC.
std::string readable_log(std::string_view log);

/// The name expressions that the log points at. It is a guess, good for splitting a batch.
std::vector<std::string> blamed_expressions(std::string_view log,
                                            std::vector<std::string> expressions);

}  // namespace cukiln::compile
