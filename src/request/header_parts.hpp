// CUDA's headers come in several packages, and an installation may have only some of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cukiln::compile {

enum class HeaderPart : std::uint8_t { runtime, crt, cccl, curand };

/// A header that an include folder has if it has the part.
std::string_view marker_of(HeaderPart part);

/// The part that has the header of this name, as an `#include` spells it.
std::optional<HeaderPart> part_with(std::string_view header);

/// Says that the part was not found, and how to install it. `cuda_major` is 0 if it is not known.
std::string missing_headers_advice(HeaderPart part, int cuda_major);

}  // namespace cukiln::compile
