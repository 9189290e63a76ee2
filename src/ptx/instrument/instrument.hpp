// Rewrites a PTX module so that it calls a hook at each global access, barrier and fence.
//
// A hook for an access returns the address to use, so it suppresses the access by giving another.
// `site` is a position in `Instrumented::sites`, `writer` one in `Instrumented::writers`, and
// `generic` says that the address may lie in another state space.
//
//   u64 cukiln_check_load(u64 address, u32 site, u32 generic, u32 bytes, u32 alignment)
//   u64 cukiln_check_store(u64 address, u32 site, u32 generic, u32 bytes, u32 writer,
//                          .align 16 .b8 value[32])
//   u64 cukiln_check_atomic(u64 address, u32 site, u32 generic, u32 bytes, u32 reads)
//   cukiln_check_warp_barrier(u32 mask)      these two come before their barrier
//   cukiln_check_group_arrive()
//   cukiln_check_group_depart()              these three come after it
//   cukiln_check_block_barrier()
//   cukiln_check_cluster_barrier()
//
// Only a module that has fences calls these. The first comes before its instruction, the others
// after it, and the address is 0 unless it is an access's.
//
//   cukiln_check_release(u64 address, u32 reach)
//   cukiln_check_observe(u64 address, u32 generic, u32 bytes)
//   cukiln_check_observe_shared()
//
// Its stores call `cukiln_check_fenced_store`, which has the parameters of `cukiln_check_store`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/instrument/effect.hpp"
#include "ptx/instrument/line_table.hpp"

namespace cukiln::ptx {

/// An added kernel, for one thread. It writes the address of each of `Instrumented::variables`
/// to the array of `u64` that its parameter points at.
constexpr std::string_view kLocatingKernel = "cukiln_check_locate";

struct Site {
  Effect effect = Effect::none;
  /// As in `st.global.u8`.
  std::string opcode;
  std::uint32_t bytes = 0;
  /// Counted from 1, in the module as it was given.
  std::uint64_t ptx_line = 0;
  /// As `LineTable::current` gives them.
  std::vector<SourceLine> source_lines;
  /// The compiler kept no line for it, so these are the lines of the code before it.
  bool is_line_guessed = false;
};

struct GlobalVariable {
  std::string symbol;
  std::uint64_t bytes = 0;
};

struct Instrumented {
  /// It has no debug information.
  std::string text;
  std::vector<Site> sites;
  /// The first site of each line that has a plain store.
  std::vector<std::size_t> writers;
  /// What has no hook: opaque instructions, and calls that may reach code from elsewhere.
  std::vector<Site> unhooked;
  /// Those that the code names.
  std::vector<GlobalVariable> variables;

  /// The code may rightly use memory that it was not given and that `variables` does not list.
  bool has_other_memory = false;
  /// It defines functions besides its kernels.
  bool has_functions = false;
  /// The fewest bytes that a store or an atomic writes.
  std::uint32_t narrowest_write = 32;
  bool has_warp_barriers = false;
  bool has_group_barriers = false;
  bool has_block_barriers = false;
  bool has_cluster_barriers = false;
  /// It has a fence or a release that is not a barrier's.
  bool has_fences = false;
};

struct KernelRule {
  /// If not, its own instructions stay as they are. The functions that it calls still get hooks.
  bool gets_hooks = true;
  /// 0 for none. It yields to a limit that the kernel states.
  int register_limit = 0;
  /// If not, the limit also yields to a block size that the kernel states.
  bool is_limit_strict = false;
};

/// By symbol. A kernel that is not there gets the default.
using KernelRules = std::map<std::string, KernelRule, std::less<>>;

/// `hooks` is a module that defines the hooks. What is not valid PTX is left to the assembler.
Instrumented instrument(std::string_view module, std::string_view hooks,
                        const KernelRules& rules = {});

}  // namespace cukiln::ptx
