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

bool has_any(const Instruction& instruction, Words modifiers) {
  return std::ranges::any_of(modifiers, [&](auto one) { return instruction.has(one); });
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
  return has_any(store, {".relaxed", ".release"}) ? Effect::atomic_store : Effect::store;
}

}  // namespace

Effect effect_of(const Instruction& instruction) {
  const auto name = instruction.name;
  if (name == "bar" || name == "barrier") return effect_of_barrier(instruction);
  if (name == "cp") return effect_of_copy(instruction);
  if (has_any(instruction, {".shared", ".local", ".const", ".param"})) return Effect::none;
  if (name == "ld" || name == "ldu") return Effect::load;
  if (name == "st") return effect_of_store(instruction);
  if (name == "atom" || name == "red") {
    if (instruction.has(".async")) return Effect::opaque_write;
    return instruction.has(".exch") ? Effect::atomic_store : Effect::atomic_update;
  }
  if (name == "wmma" && !instruction.has(".mma")) {
    return instruction.has(".store") ? Effect::opaque_write : Effect::opaque_read;
  }
  if (is_one_of(name, {"tex", "tld4", "suld"})) return Effect::opaque_read;
  if (is_one_of(name, {"sust", "sured", "multimem", "tensormap", "discard"})) {
    return Effect::opaque_write;
  }
  return Effect::none;
}

bool orders_memory(const Instruction& instruction) {
  const auto name = instruction.name;
  if (name == "fence" || name == "membar") return !instruction.has(".proxy");
  if (name == "mbarrier") return has_any(instruction, {".test_wait", ".try_wait"});
  return name != "barrier" && has_any(instruction, {".acquire", ".release", ".acq_rel"});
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
