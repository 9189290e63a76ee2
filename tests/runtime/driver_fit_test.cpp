#include "compile/packing.hpp"
#include "runtime/fixture.hpp"
#include "runtime/jit_access.hpp"

namespace cukiln::test {
namespace {

using DriverFit = DriverTest;

// The later CUDA is made up, by changing the version in the opening comment of a pack's PTX.
TEST_F(DriverFit, CodeFromALaterCudaIsRefusedWithBothVersions) {
  const Scratch folder;
  auto options = test_options();
  options.record = folder / "record";
  const Jit jit(options);
  const std::string arch = program_of(jit, kPlainSource).kernel("nothing").info().arch;
  auto& compiler = detail::JitAccess::compiler(jit);
  auto packed =
      compile::compile_pack(compiler, compile::read_record(folder / "record", compiler.log()),
                            {arch}, [](std::size_t, std::size_t) {});
  for (auto& [key, payload] : packed.pack.entries) {
    payload = replaced(payload, "tools, release 1", "tools, release 9");
  }
  const std::string pack = store::seal_pack(packed.pack);

  const auto kernel = program_of(Jit({.pack_bytes = pack}), kPlainSource).kernel("nothing");
  EXPECT_EQ(kernel.info().origin, Origin::pack);
  EXPECT_TRUE(throws<UnavailableError>([&] { kernel.launch({}); },
                                       {"compiled by CUDA 9", "the driver supports only CUDA 1"}));
}

}  // namespace
}  // namespace cukiln::test
