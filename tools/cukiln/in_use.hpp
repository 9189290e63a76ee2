#pragma once

#include "runner/run/output_file.hpp"

namespace cukiln::cli {

/// The compiler's libraries and the folders of its headers, which a program's inputs leave out.
runner::Paths toolkit_in_use();

/// Those, and the pack and the record that the environment names.
runner::Paths environment_in_use();

}  // namespace cukiln::cli
