#include "ptx/instrument/ordering.hpp"

#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

bool is_release(const Instruction& instruction) {
  const auto name = instruction.name;
  // These order another proxy or only shared memory, and so no store to global memory.
  if (name == "tensormap" || instruction.has_any({".proxy", ".mbarrier_init", ".sync_restrict"})) {
    return false;
  }
  if (name == "fence" || name == "membar") return !instruction.has(".acquire");
  if (name == "mbarrier" || (name == "barrier" && instruction.has(".cluster"))) {
    return instruction.has_any({".arrive", ".arrive_drop"}) && !instruction.has(".relaxed");
  }
  return instruction.has_any({".release", ".acq_rel"}) ||
         ((name == "st" || name == "red") && instruction.has(".mbarrier"));
}

Reach reach_of(const Instruction& release) {
  if (release.has(".cta")) return Reach::block;
  if (release.has_any({".cluster", ".mbarrier"})) return Reach::cluster;
  if (release.name != "mbarrier") return Reach::grid;
  return contains(release.opcode, ".shared::cluster") ? Reach::cluster : Reach::block;
}

bool is_observation(const Instruction& instruction) {
  const auto name = instruction.name;
  if (name == "mbarrier") return instruction.has_any({".test_wait", ".try_wait"});
  if (name == "barrier") return instruction.has(".wait");
  if (name == "ld") {
    return instruction.has_any({".volatile", ".relaxed", ".acquire", ".cv", ".cg"}) &&
           !instruction.has(".local");
  }
  return name == "atom" || instruction.has(".ld_reduce");
}

}  // namespace

Ordering ordering_of(const Instruction& instruction) {
  return {is_release(instruction) ? std::optional(reach_of(instruction)) : std::nullopt,
          is_observation(instruction)};
}

}  // namespace cukiln::ptx
