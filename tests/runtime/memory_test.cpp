// What a `Jit` keeps of programs and modules that nobody refers to.
#include <malloc.h>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using KeptMemory = JitTest;

std::size_t heap_in_use() {
  const auto heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST_F(KeptMemory, DroppedProgramLeavesItsLoadedCodeButNotItsSource) {
  const std::string code = kPlainSource + std::string(std::size_t{1} << 20, ' ');
  const auto use_once = [&] { program(code.c_str()).kernel("nothing").launch({}); };
  use_once();
  if (!on_gpu()) fake_driver()->forget();
  const std::size_t before = heap_in_use();
  for (int round = 0; round < 20; ++round) use_once();
  EXPECT_LT(heap_in_use(), before + 8 * code.size());
  if (on_gpu()) return;
  for (const auto& call : fake_driver()->calls()) EXPECT_FALSE(call.starts_with("cuModuleLoad"));
}

TEST_F(KeptMemory, IdleModulesAreBoundedInBytes) {
  auto options = test_options();
  options.memory_cache_bytes = 1;
  const Jit jit(options);
  const auto loaded = [] { return on_gpu() ? 0 : fake_driver()->live_modules(); };
  const std::size_t before = loaded();
  const auto total = zeros();
  churn(program_of(jit, kPlainSource), total, 6);
  EXPECT_LE(loaded(), before + 2);
  for (int value = 1; value <= 6; ++value) {
    program_of(jit, kPlainSource).kernel("add", {value}).launch({}, total);
  }
  EXPECT_LE(loaded(), before + 2);
  EXPECT_COMPUTED(total.download()[0], 42);
}

}  // namespace
}  // namespace cukiln::test
