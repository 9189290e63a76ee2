// The PTX that takes the place of one instruction. `instrument.hpp` lists the hooks.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "ptx/instrument/effect.hpp"
#include "ptx/instrument/ordering.hpp"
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
  Ordering ordering{};
  bool is_among_fences = false;
};

std::string with_access_hook(const Instruction& instruction, const HookedAccess& access,
                             const Scopes& scopes);

std::string with_barrier_hook(const Statement& statement, const Instruction& instruction,
                              Effect effect);

/// Puts the hooks for `ordering` around `text`, which stands for an instruction with no access
/// hook.
std::string with_ordering_hooks(std::string text, const Instruction& instruction,
                                const Ordering& ordering);

}  // namespace cukiln::ptx
