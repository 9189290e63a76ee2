#include "ptx/instrument/hook_calls.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

struct Address {
  /// A register, a variable, an element of one, or a number.
  Tokens base;
  /// With its sign.
  Tokens offset;
  /// As in `.unified`.
  Tokens suffix;
};

// `[base+offset]`, or `array[index]`, whose address `mov` takes as it is.
std::optional<Address> address_in(Tokens operand) {
  const auto close = std::find(operand.rbegin(), operand.rend(), "]").base();
  if (close - operand.begin() < 3) return std::nullopt;
  const Tokens suffix(close, operand.end());
  if (operand.front() != "[") return Address{{operand.begin(), close}, {}, suffix};
  return Address{operand.subspan(1, 1), {operand.begin() + 2, close - 1}, suffix};
}

// Parameters can't be passed under a predicate, so the hook is jumped over.
std::string guarded(const Instruction& instruction, const std::string& body) {
  if (instruction.guard.empty()) return "{\n" + body + "}";
  return formatted("{{\n@{}{} bra $cukiln_skip;\n{}$cukiln_skip:\n}}",
                   instruction.guard_is_negated ? "" : "!", instruction.guard, body);
}

// The assembler converts each lane to bytes, just as it does for the store itself.
std::string passing_value(const Instruction& store) {
  const Width width = width_of(store);
  const Tokens value = store.operands[1];
  std::string text = ".param .align 16 .b8 cukiln_value[32];\n";
  if (value.size() < 2 || value.front() != "{") {
    const auto vector = width.lanes > 1 ? formatted(".v{}", width.lanes) : "";
    return text +
           formatted("st.param{}{} [cukiln_value], {};\n", vector, width.type, text_of(value));
  }
  std::uint32_t offset = 0;
  for (const Tokens lane : split_list(value.subspan(1, value.size() - 2))) {
    text += formatted("st.param{} [cukiln_value+{}], {};\n", width.type, offset, text_of(lane));
    offset += width.lane_bytes;
  }
  return text;
}

// cp.async [to], [from], SIZE [, SOURCE_SIZE or IGNORE_SOURCE] [, CACHE_POLICY]
std::string counting_copied_bytes(const Instruction& copy, const Scopes& scopes) {
  const auto size = text_of(copy.operands[2]);
  const std::size_t policies = contains(copy.opcode, "cache_hint") ? 1 : 0;
  const Tokens source = copy.operands[copy.operands.size() > 3 + policies ? 3 : 2];
  const std::string text = ".reg .b32 %cukiln_bytes;\n";
  if (source.empty() || scopes.meaning_of(source.back()) != Scopes::Meaning::predicate) {
    return text + formatted("mov.b32 %cukiln_bytes, {};\n", text_of(source));
  }
  const bool negated = source.front() == "!";
  return text + formatted("selp.b32 %cukiln_bytes, {}, {}, {};\n", negated ? size : "0",
                          negated ? "0" : size, source.back());
}

std::string calling_hook(const Instruction& instruction, const HookedAccess& access,
                         const Scopes& scopes) {
  const auto call = [&](std::string_view hook, const std::string& arguments) {
    return formatted("call (%cukiln_at), cukiln_check_{}, (%cukiln_at, {}, {:d}, {});\n", hook,
                     access.site, !instruction.has(".global"), arguments);
  };
  const auto bytes = width_of(instruction).bytes();
  switch (access.effect) {
    case Effect::load:
      return call("load", formatted("{0}, {0}", bytes));
    case Effect::copy:
      return counting_copied_bytes(instruction, scopes) +
             call("load", formatted("%cukiln_bytes, {}", text_of(instruction.operands[2])));
    case Effect::store:
      return passing_value(instruction) +
             call(access.is_among_fences ? "fenced_store" : "store",
                  formatted("{}, {}, cukiln_value", bytes, access.writer));
    default:
      return call("atomic", formatted("{}, {:d}", bytes, access.effect == Effect::atomic_update));
  }
}

std::string calling_release(std::string_view address, Reach reach) {
  return formatted("call cukiln_check_release, ({}, {});\n", address, static_cast<int>(reach));
}

}  // namespace

std::optional<std::size_t> global_operand(const Instruction& access, Effect effect,
                                          const Scopes& scopes) {
  const std::size_t operand = access.name == "st" || access.name == "red" ? 0 : 1;
  const bool is_copy = effect == Effect::copy;
  if (access.operands.size() < (is_copy ? 3 : 2)) return std::nullopt;
  if (!is_copy && width_of(access).bytes() == 0) return std::nullopt;
  const auto address = address_in(access.operands[operand]);
  if (!address) return std::nullopt;
  if (!access.has(".global") &&
      scopes.meaning_of(address->base[0]) == Scopes::Meaning::non_global_variable) {
    return std::nullopt;
  }
  return operand;
}

// A global address and its generic form are the same number.
std::string with_access_hook(const Instruction& instruction, const HookedAccess& access,
                             const Scopes& scopes) {
  const Address address = address_in(instruction.operands[access.operand]).value_or(Address{});
  std::string body =
      formatted(".reg .b64 %cukiln_at;\nmov.u64 %cukiln_at, {};\n", text_of(address.base));
  if (!address.offset.empty()) {
    body += formatted("add.s64 %cukiln_at, %cukiln_at, 0{};\n", text_of(address.offset));
  }
  if (const auto reach = access.ordering.releases) body += calling_release("%cukiln_at", *reach);
  body += calling_hook(instruction, access, scopes);

  std::vector<std::string> operands;
  operands.reserve(instruction.operands.size());
  for (const Tokens operand : instruction.operands) operands.emplace_back(text_of(operand));
  operands[access.operand] = formatted("[%cukiln_at]{}", text_of(address.suffix));
  body += formatted("{} {};\n", instruction.opcode, joined(operands));
  if (access.ordering.observes) {
    body += formatted("call cukiln_check_observe, (%cukiln_at, {:d}, {});\n",
                      !instruction.has(".global"), width_of(instruction).bytes());
  }
  return guarded(instruction, body);
}

// The instruction keeps its own predicate and stays out of any branch, as an aligned barrier must.
std::string with_barrier_hook(const Statement& statement, const Instruction& instruction,
                              Effect effect) {
  const auto call = [&](std::string_view hook) {
    return guarded(instruction, formatted("call cukiln_check_{};\n", hook));
  };
  const auto before = [&](std::string_view hook) {
    return formatted("{}\n{}", call(hook), statement.text);
  };
  const auto after = [&](std::string_view hook) {
    return formatted("{}\n{}", statement.text, call(hook));
  };
  switch (effect) {
    case Effect::warp_barrier:
      return before(formatted("warp_barrier, ({})", instruction.operands.empty()
                                                        ? ""
                                                        : text_of(instruction.operands[0])));
    case Effect::group_arrival:
      return before("group_arrive");
    case Effect::group_barrier:
      return before("group_arrive") + "\n" + call("group_depart");
    case Effect::block_barrier:
      return after("block_barrier");
    default:
      return after("cluster_barrier");
  }
}

std::string with_ordering_hooks(std::string text, const Instruction& instruction,
                                const Ordering& ordering) {
  if (ordering.releases) {
    text =
        formatted("{}\n{}", guarded(instruction, calling_release("0", *ordering.releases)), text);
  }
  if (!ordering.observes) return text;
  // With no guard, since a wait may have changed its own predicate.
  return text + (instruction.name == "multimem" ? "\ncall cukiln_check_observe, (0, 0, 0);"
                                                : "\ncall cukiln_check_observe_shared;");
}

}  // namespace cukiln::ptx
