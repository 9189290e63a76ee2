#include "runner/check/stamp_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace cukiln::runner {

int granule_shift_for(const ptx::Instrumented& code) {
  return std::min(std::countr_zero(code.narrowest_write), 2);
}

device::StampLayout stamp_layout_for(const ptx::Instrumented& code, std::uint64_t threads,
                                     bool is_cooperative) {
  constexpr int kClockBits = 31;
  constexpr int kFairShare = 10;
  device::StampLayout layout{};
  int used = 0;
  const auto place = [&](device::Field& field, int bits) {
    if (bits > 0) field = {(device::Bits{1} << bits) - 1, used};
    used += bits;
  };
  const auto bits_for = [](std::uint64_t largest) {
    return static_cast<int>(std::bit_width(largest));
  };

  struct Share {
    device::Field& field;
    int most;
    int bits = 0;
  };
  std::array shares{
      Share{layout.value, 8 << granule_shift_for(code)},
      Share{layout.block, code.has_block_barriers ? kClockBits : 0},
      Share{layout.group, code.has_warp_barriers || code.has_group_barriers ? kClockBits : 0},
      Share{layout.grid, is_cooperative ? kClockBits : 0},
      Share{layout.cluster, code.has_cluster_barriers ? kClockBits : 0},
      Share{layout.time, code.has_fences ? kClockBits : 0}};

  place(layout.thread, bits_for(device::kFirstThread + threads - 1));
  place(layout.polled, code.has_fences ? 1 : 0);
  const int writer_bits = code.writers.empty() ? 0 : bits_for(code.writers.size() - 1);
  const auto sharers = std::ranges::count_if(shares, [](const Share& one) { return one.most > 0; });
  if (used + writer_bits + kFairShare * sharers <= 64) place(layout.writer, writer_bits);

  for (int round = 0, left = 64 - used; round < 32; ++round) {
    for (Share& share : shares) {
      if (left == 0 || share.bits == share.most) continue;
      ++share.bits;
      --left;
    }
  }
  for (const Share& share : shares) place(share.field, share.bits);
  return layout;
}

}  // namespace cukiln::runner
