// Texture and surface objects, and green contexts, that the host makes. An example tests tensor
// maps.
#include "runtime/fixture.hpp"
#include "support/shared_library.hpp"

// The fake has neither arrays nor real green contexts, so these are not among the functions that
// both drivers must have.
#define REAL_CU(name, ...) REAL_CU_SYMBOL(name, __VA_ARGS__)
#define REAL_CU_SYMBOL(name, ...) \
  check_host_call(SharedLibrary("libcuda.so.1").get<decltype(&(name))>(#name)(__VA_ARGS__), #name)

namespace cukiln::test {
namespace {

using Objects = JitTest;

TEST_F(Objects, TextureReadsWhatASurfaceWroteDirectlyAndInAGraph) {
  const Current current;
  const auto images = program(R"(
    __global__ void paint(cudaSurfaceObject_t surface, int base) {
      surf2Dwrite(int(base + 10 * threadIdx.y + threadIdx.x), surface, 4 * threadIdx.x, threadIdx.y);
    }
    __global__ void look(cudaTextureObject_t texture, int* out) {
      out[2 * threadIdx.y + threadIdx.x] = tex2D<int>(texture, threadIdx.x + .5f, threadIdx.y + .5f);
    })");
  const CUDA_ARRAY3D_DESCRIPTOR shape{
      2, 2, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST};
  CUDA_RESOURCE_DESC array{};
  array.resType = CU_RESOURCE_TYPE_ARRAY;
  REAL_CU(cuArray3DCreate, &array.res.array.hArray, &shape);
  CUDA_TEXTURE_DESC sampling{};
  sampling.flags = CU_TRSF_READ_AS_INTEGER;
  CUsurfObject surface = 0;
  CUtexObject texture = 0;
  REAL_CU(cuSurfObjectCreate, &surface, &array);
  REAL_CU(cuTexObjectCreate, &texture, &array, &sampling, nullptr);

  const auto out = zeros(4);
  const LaunchConfig square{.block = {2, 2}};
  images.kernel("paint").launch(square, surface, 100);
  images.kernel("look").launch(square, texture, out);
  EXPECT_EQ(out.download(), (std::vector{100, 101, 110, 111}));

  Graph({step_of(images.kernel("paint"), square, surface, 200),
         step_of(images.kernel("look"), square, texture, out)})
      .launch();
  EXPECT_EQ(out.download(), (std::vector{200, 201, 210, 211}));

  REAL_CU(cuTexObjectDestroy, texture);
  REAL_CU(cuSurfObjectDestroy, surface);
  REAL_CU(cuArrayDestroy, array.res.array.hArray);
}

#if CUDA_VERSION >= 12050
TEST_F(Objects, ACooperativeGridMustFitAGreenContext) {
  const Current current;
  CUdevResource all{};
  CUdevResource part{};
  unsigned parts = 1;
  CUdevResourceDesc description = nullptr;
  CUgreenCtx made = nullptr;
  REAL_CU(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
  REAL_CU(cuDevSmResourceSplitByCount, &part, &parts, &all, nullptr, 0, 8);
  REAL_CU(cuDevResourceGenerateDesc, &description, &part, 1);
  REAL_CU(cuGreenCtxCreate, &made, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);

  const auto add = plain().kernel("add<1>");
  const auto total = zeros();
  add.load();
  const int fitting =
      add.occupancy(512).blocks_per_multiprocessor * static_cast<int>(part.sm.smCount);
  const auto expect_room = [&](CUstream stream) {
    const auto run = [&](int grid) {
      add.launch({.grid = grid, .block = 512, .stream = stream, .cooperative = true}, total);
    };
    run(fitting);
    synchronize(stream);
    EXPECT_TRUE(
        throws<ArgumentError>([&] { run(fitting + 1); }, {"at most " + std::to_string(fitting)}));
  };
  {
    CUcontext context = nullptr;
    REAL_CU(cuCtxFromGreenCtx, &context, made);
    const Current green(context);
    expect_room(nullptr);
  }
  CUstream stream = nullptr;
  REAL_CU(cuGreenCtxStreamCreate, &stream, made, CU_STREAM_NON_BLOCKING, 0);
  expect_room(stream);
  EXPECT_EQ(total.download()[0], 2 * fitting * 512);
  HOST_CU(cuStreamDestroy, stream);
  REAL_CU(cuGreenCtxDestroy, made);
}
#endif

}  // namespace
}  // namespace cukiln::test
