// The PTX that takes the place of one instruction. `instrument.hpp` lists the hooks.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ptx/instrument/effect.hpp"
#include "ptx/instrument/scopes.hpp"

namespace cukiln::ptx {

/// Which operand is the address in global memory. Nothing if the access is to a variable of
/// another state space, or is malformed.
std::optional<std::size_t> global_operand(const Instruction& access, Effect effect,
                                          const Scopes& scopes);

struct HookedAccess {
  Effect effect = Effect::none;
  std::size_t operand = 0;
  std::size_t site = 0;
  std::size_t writer = 0;
};

std::string with_access_hook(const Instruction& instruction, const HookedAccess& access,
                             const Scopes& scopes);

/// For a barrier, or for what orders memory and is no global access.
std::string with_ordering_hook(const Statement& statement, const Instruction& instruction,
                               Effect effect);

}  // namespace cukiln::ptx
