// A name such as `axpy<__half>` may use a type of the toolkit that the source does not include. Its
// header then follows the source, where it changes the meaning of nothing that the user wrote.
#pragma once

#include <string>
#include <vector>

#include "worker/translate/source_reader.hpp"

namespace cukiln::compile {

/// The headers of the toolkit's number types that the names use and the source does not define.
/// The names have their macros expanded.
std::vector<std::string> missing_type_headers(const source::Outline& outline,
                                              const std::vector<std::string>& names);

/// Directives that include the headers after the source, and keep its macros out of them.
std::string epilogue_including(const std::vector<std::string>& headers, const ReadSource& source);

}  // namespace cukiln::compile
