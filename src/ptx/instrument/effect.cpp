#include "ptx/instrument/effect.hpp"

#include <algorithm>
#include <initializer_list>

#include "ptx/outline.hpp"

namespace cukiln::ptx {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::find(words, word) != words.end();
}

Effect effect_of_barrier(const Instruction& barrier) {
  if (barrier.has(".warp")) return Effect::warp_barrier;
  if (barrier.has(".cluster")) return barrier.has(".wait") ? Effect::cluster_barrier : Effect::none;
  if (barrier.has(".arrive")) return Effect::group_arrival;
  const std::size_t operands_with_no_count = barrier.has(".red") ? 3 : 1;
  return barrier.operands.size() > operands_with_no_count ? Effect::group_barrier
                                                          : Effect::block_barrier;
}

// The destination's state space comes first.
Effect effect_of_copy(const Instruction& copy) {
  if (!copy.has(".global") || copy.has(".prefetch")) return Effect::none;
  if (!copy.has(".bulk")) return Effect::copy;
  const auto place = [&](std::string_view space) {
    return std::ranges::find(copy.modifiers, space);
  };
  return place(".global") < place(".shared") ? Effect::opaque_write : Effect::opaque_read;
}

// The lanes that a 256-bit store leaves out are written as `_`.
bool skips_lanes(const Instruction& store) {
  return store.operands.size() > 1 && std::ranges::count(store.operands[1], "_") > 0;
}

Effect effect_of_store(const Instruction& store) {
  if (store.has(".bulk")) return Effect::none;  // only for shared memory
  if (store.has(".async") || skips_lanes(store)) return Effect::opaque_write;
  return store.has_any({".relaxed", ".release"}) ? Effect::atomic_store : Effect::store;
}

bool leaves_global_memory_alone(const Instruction& instruction) {
  const auto name = instruction.name;
  // These convert or test an address, give a hint or order accesses, whatever space they name.
  if (is_one_of(name, {"cvta", "isspacep", "prefetch", "prefetchu", "applypriority", "createpolicy",
                       "fence", "membar", "txq", "suq"})) {
    return true;
  }
  if (instruction.has(".global") || name == "fabric") return false;
  // These take a generic address only if it is one of shared or tensor memory.
  return is_one_of(name, {"mbarrier", "ldmatrix", "stmatrix", "tcgen05", "clusterlaunchcontrol"}) ||
         instruction.has_any({".shared", ".local", ".const", ".param"});
}

}  // namespace

Effect effect_of(const Instruction& instruction) {
  const auto name = instruction.name;
  if (name == "bar" || name == "barrier") return effect_of_barrier(instruction);
  if (name == "cp") return effect_of_copy(instruction);
  if (leaves_global_memory_alone(instruction)) return Effect::none;
  if (name == "ld" || name == "ldu") return Effect::load;
  if (name == "st") return effect_of_store(instruction);
  if (name == "atom" || name == "red") {
    if (instruction.has(".async")) return Effect::opaque_write;
    return instruction.has(".exch") ? Effect::atomic_store : Effect::atomic_update;
  }
  if (is_one_of(name, {"tex", "tld4", "suld"}) || (name == "wmma" && instruction.has(".load"))) {
    return Effect::opaque_read;
  }
  // Whatever else may reach global memory, such as an instruction that is newer than this code.
  const auto is_address = [](Tokens operand) { return !operand.empty() && operand[0] == "["; };
  return instruction.has(".global") || std::ranges::any_of(instruction.operands, is_address)
             ? Effect::opaque_write
             : Effect::none;
}

Width width_of(const Instruction& instruction) {
  Width width;
  for (const auto modifier : instruction.modifiers) {
    if (is_one_of(modifier, {".v2", ".v4", ".v8"})) {
      width.lanes = static_cast<std::uint32_t>(modifier[2] - '0');
    } else if (const auto size = size_of_type(modifier); size > 0 && size <= 16) {
      width.type = modifier;
      width.lane_bytes = static_cast<std::uint32_t>(size);
    }
  }
  return width;
}

}  // namespace cukiln::ptx
