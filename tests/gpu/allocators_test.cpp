// Memory that the fake driver does not have passes the check of pointers.
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Allocators = JitTest;

TEST_F(Allocators, ManagedPoolAndCapturedAllocationsAreAccepted) {
  const Current current;
  const auto store = program("__global__ void store(int* target) { *target = 7; }").kernel("store");
  CUdeviceptr managed = 0;
  HOST_CU_AT(cuMemAllocManaged, 6000, &managed, sizeof(int), CU_MEM_ATTACH_GLOBAL);
  store.launch({}, managed);
  synchronize();
  EXPECT_EQ(*reinterpret_cast<int*>(managed), 7);
  HOST_CU(cuMemFree, managed);

  const auto stream = new_stream();
  const auto out = zeros();
  const auto use_pool = [&] {
    CUdeviceptr pooled = 0;
    HOST_CU_AT(cuMemAllocAsync, 11020, &pooled, sizeof(int), stream.get());
    store.launch({.stream = stream.get()}, pooled);
    HOST_CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(out.data()), pooled, sizeof(int),
            stream.get());
    HOST_CU_AT(cuMemFreeAsync, 11020, pooled, stream.get());
  };
  replay(captured(stream.get(), use_pool), stream.get());
  EXPECT_EQ(out.download()[0], 7);
  use_pool();
  synchronize(stream.get());
}

}  // namespace
}  // namespace cukiln::test
