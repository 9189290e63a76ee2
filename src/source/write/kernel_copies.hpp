// Kernels with constants for arguments. Each is a copy of the kernel under another name, on the
// same lines, so that several can be compiled together with the original.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "source/read/outline.hpp"
#include "source/write/edits.hpp"

namespace cukiln::source {

struct KernelCopy {
  /// The kernel's own identifier, as `blur` of `ns::blur<float>`, and that of the copy.
  std::string original;
  std::string identifier;
  /// The bits of parameters, by their names.
  std::vector<std::pair<std::string, std::uint64_t>> values{};
  std::optional<std::array<std::uint64_t, 3>> block{};
};

/// Every overload, specialization and declaration of each original that is kept, so that the name
/// of a copy is resolved as the original's would be.
std::vector<Repetition> copy_kernels(const Outline& outline, const Edits& edits,
                                     const std::vector<KernelCopy>& copies);

/// What must come before a text with copies in it. Empty for any other text.
std::string_view declarations_for_copies(std::string_view text);

}  // namespace cukiln::source
