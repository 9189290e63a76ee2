// The other tests are worth only as much as the fake is strict.
#include <future>

#include "runtime/fixture.hpp"
#include "support/shared_library.hpp"

namespace cukiln::test {
namespace {

class Strictness : public JitTest {
 protected:
  HostKernel load_add() const {
    const auto add = plain().kernel("add<1>");
    return {add.module().cubin(), add.info().symbol};
  }

  static void expect_misuse(std::string_view words) {
    const auto misuses = fake_driver()->misuses();
    fake_driver()->forget();
    ASSERT_EQ(misuses.size(), 1U);
    EXPECT_TRUE(mentions(misuses[0], {words}));
  }
};

TEST_F(Strictness, FunctionIsServedOnlyAtTheVersionOfItsType) {
  const auto get_address =
      SharedLibrary("libcuda.so.1").get<PFN_cuGetProcAddress_v12000>("cuGetProcAddress_v2");
  const auto serves = [&](const char* name, int version) {
    void* address = nullptr;
    get_address(name, &address, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr);
    return address != nullptr;
  };
  EXPECT_TRUE(serves("cuCtxSynchronize", 2000));
  EXPECT_FALSE(serves("cuCtxSynchronize", CUDA_VERSION));
  EXPECT_FALSE(serves("cuMemAlloc", 2000));
  EXPECT_FALSE(serves("cuMemAlloc_v2", 3020));
}

TEST_F(Strictness, CubinOfAnotherArchitectureIsRefused) {
  const auto cubin = plain().module().cubin();
  const Current current(primary_context(1));
  CUmodule module = nullptr;
  EXPECT_EQ(host().cuModuleLoadData(&module, cubin.data()), CUDA_ERROR_NO_BINARY_FOR_GPU);
}

TEST_F(Strictness, WrongContextsAndDeadHandlesAreMisuses) {
  const auto other = new_context();
  const Current current;
  CUfunction dead = nullptr;
  {
    const auto add = load_add();
    dead = add.function();
    const Current wrong(other.get());
    EXPECT_EQ(add.launch(nullptr, nullptr), CUDA_ERROR_INVALID_HANDLE);
    expect_misuse("another context");
  }
  int registers = 0;
  EXPECT_NE(host().cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, dead), CUDA_SUCCESS);
  expect_misuse("dead");
}

TEST_F(Strictness, ReplayOfAnUnloadedKernelIsAMisuse) {
  const Current current;
  const auto stream = new_stream();
  std::optional add = load_add();
  const auto graph = captured(stream.get(), [&] { add->launch(stream.get(), nullptr); });
  add.reset();
  EXPECT_NE(host().cuGraphLaunch(graph.get(), stream.get()), CUDA_SUCCESS);
  expect_misuse("captured kernel");
}

TEST_F(Strictness, UnsafeCallInAnotherThreadSpoilsACapture) {
  const Current current;
  const auto stream = new_stream();
  const auto allocate = [] {
    const Current own;
    CUdeviceptr address = 0;
    EXPECT_EQ(host().cuMemAlloc(&address, 1), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  };
  EXPECT_TRUE(throws<std::runtime_error>(
      [&] { captured(stream.get(), [&] { std::async(std::launch::async, allocate).get(); }); },
      {"cuStreamEndCapture"}));
}

TEST_F(Strictness, LargeSharedMemoryNeedsTheOptIn) {
  const Current current;
  const auto add = load_add();
  void* pointer = nullptr;
  void* params[] = {&pointer};
  EXPECT_EQ(host().cuLaunchKernel(add.function(), 1, 1, 1, 1, 1, 1, (48 << 10) + 1, nullptr, params,
                                  nullptr),
            CUDA_ERROR_INVALID_VALUE);
}

}  // namespace
}  // namespace cukiln::test
