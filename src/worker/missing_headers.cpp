#include "worker/missing_headers.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::compile {

namespace {

std::optional<HeaderPart> part_wanted_by(std::string_view log) {
  constexpr std::string_view kBeforeName = "open source file \"";
  if (const auto at = log.find(kBeforeName); at != std::string_view::npos)
    return part_with(log.substr(at + kBeforeName.size()));
  // Much of `std::` comes from libcu++, if that is there.
  if (contains(log, "namespace \"std\" has no member")) return HeaderPart::cccl;
  return std::nullopt;
}

}  // namespace

std::string notes_on_missing_headers(std::string_view log, const Toolchain& toolchain) {
  const auto wanted = part_wanted_by(log);
  if (!wanted || std::ranges::count(toolchain.missing_headers, *wanted) == 0) return {};
  std::string notes;
  // The parts include each other, so all are named. Only cuRAND is included by none.
  for (const HeaderPart part : toolchain.missing_headers) {
    if (part != HeaderPart::curand || part == wanted)
      notes += formatted("\nnote: {}", missing_headers_advice(part, toolchain.cuda_major));
  }
  return notes;
}

}  // namespace cukiln::compile
