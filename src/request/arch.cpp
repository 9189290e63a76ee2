#include "request/arch.hpp"

#include <algorithm>
#include <array>
#include <cukiln/error.hpp>

#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// A Tegra shares a major version with other GPUs, but not their binary code or their family.
bool is_same_family(int one, int other) {
  constexpr std::array kTegras{53, 62, 72, 87, 88, 101, 110};
  const auto is_either = [&](int tegra) { return tegra == one || tegra == other; };
  return one == other || (one / 10 == other / 10 && std::ranges::none_of(kTegras, is_either));
}

}  // namespace

Arch Arch::parse(std::string_view text) {
  Arch arch;
  arch.is_virtual = text.starts_with("compute_");
  auto digits = text.substr(text.find('_') + 1);
  if (digits.ends_with('a') || digits.ends_with('f')) {
    arch.suffix = digits.back();
    digits.remove_suffix(1);
  }
  const auto capability = parse_unsigned(digits).value_or(0);
  if ((!arch.is_virtual && !text.starts_with("sm_")) || capability < 10 || capability > 999) {
    throw ArgumentError(
        formatted("'{}' is not an architecture such as sm_90, sm_90a or compute_80", text));
  }
  arch.capability = static_cast<int>(capability);
  return arch;
}

std::string Arch::name() const {
  return formatted("{}_{}{}", is_virtual ? "compute" : "sm", capability, suffix);
}

bool Arch::cubin_runs_on(int device_capability) const {
  return !is_virtual && ptx_runs_on(device_capability) &&
         is_same_family(capability, device_capability);
}

bool Arch::ptx_runs_on(int device_capability) const {
  if (suffix == "a") return device_capability == capability;
  if (suffix == "f" && !is_same_family(capability, device_capability)) return false;
  return device_capability >= capability;
}

}  // namespace cukiln::compile
