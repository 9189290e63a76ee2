// Which of a program's code goes to the driver, on a GPU that is later than its architecture.
#include "request/arch.hpp"
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kPtxHeading = ".version 7.0\n.target sm_75\n.address_size 64\n";

class LaterGpu : public JitTest {
 protected:
  void SetUp() override {
    JitTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (device_generation() < 8) GTEST_SKIP() << "no generation is older than this GPU's";
  }

  /// Runs `k`, and returns what it stored.
  int result_of(const Source& source, ProgramOptions options) const {
    options.arch = "sm_75";
    const auto out = zeros();
    jit_.program(source, options).kernel("k").launch({}, out);
    return out.download()[0];
  }
};

TEST_F(LaterGpu, PtxThatIsTheWholeProgramIsLoaded) {
  const auto source = Source::text("k.cu", R"(
    template <class T> __device__ T divisor = 3;
    extern __shared__ int dynamic[];
    template <class T> __device__ __noinline__ T divided(T x) { return x / divisor<T>; }
    __global__ void k(int* out) {
      if (*out != 0) printf("%f", sin(double(dynamic[0])));
      *out = divided(21.0);
    })");
  for (const char* option : {"-lineinfo", "-G", "-rdc=true", "-dlto"}) {
    EXPECT_COMPUTED(result_of(source, {.options = {option}}), 7);
    EXPECT_TRUE(on_gpu() || last_launch().from_ptx) << option;
  }
}

TEST_F(LaterGpu, PtxThatWasOptimizedWithAllItsLinksIsLoaded) {
  const auto source =
      Source::text("k.cu", "__device__ int f(); __global__ void k(int* out) { *out = f(); }");
  const auto other = Source::text("other.cu", "__device__ int f() { return 7; }");
  EXPECT_COMPUTED(result_of(source, {.options = {"-dlto"}, .link = {other}}), 7);
  EXPECT_TRUE(on_gpu() || last_launch().from_ptx);
}

TEST_F(LaterGpu, ALinkedProgramIsLinkedAgainForIt) {
  const auto cuda = [](const char* code) { return Source::text("k.cu", code); };
  const auto replaced_default = Source::text("k.ptx", std::string(kPtxHeading) + R"(
    .weak .global .u32 value = 1;
    .visible .entry k(.param .u64 out) {
      .reg .u64 to; .reg .u32 n;
      ld.param.u64 to, [out]; ld.global.u32 n, [value]; st.u32 [to], n; ret;
    })");
  const std::pair<Source, const char*> cases[] = {
      {cuda("__device__ int f(); __global__ void k(int* out) { *out = f(); }"),
       "__device__ int f() { return 7; }"},
      {cuda("extern __device__ int value; __global__ void k(int* out) { *out = value; }"),
       "__device__ int value = 7;"},
      {cuda("__global__ void idle() {}"), "__global__ void k(int* out) { *out = 7; }"},
      {replaced_default, "__device__ int value = 7;"}};
  for (const auto& [source, other] : cases) {
    SCOPED_TRACE(other);
    EXPECT_COMPUTED(result_of(source, {.link = {Source::text("other.cu", other)}}), 7);
    EXPECT_TRUE(on_gpu() || (!last_launch().from_ptx && last_launch().arch == 90));
  }
}

TEST_F(LaterGpu, AFailedLoadHasTheDriversLog) {
  const auto source = Source::text("k.ptx", std::string(kPtxHeading) + R"(
    .extern .func defined_nowhere();
    .visible .entry k() { call defined_nowhere; ret; })");
  const auto kernel = jit_.program(source, {.arch = "compute_75"}).kernel("k");
  EXPECT_TRUE(throws<DriverError>([&] { kernel.load(); }, {"defined_nowhere"}));
}

TEST(Architectures, ATegraSharesNoCubinAndNoFamily) {
  const auto arch = compile::Arch::parse;
  for (const auto& [name, device] :
       {std::pair{"sm_80", 86}, {"sm_86", 89}, {"sm_87", 87}, {"sm_100f", 103}, {"sm_120", 121}}) {
    EXPECT_TRUE(arch(name).cubin_runs_on(device)) << name << " on " << device;
  }
  for (const auto& [name, device] : {std::pair{"sm_80", 87},
                                     {"sm_86", 88},
                                     {"sm_87", 89},
                                     {"sm_70", 72},
                                     {"sm_72", 75},
                                     {"sm_60", 62},
                                     {"sm_100", 101},
                                     {"sm_101", 103}}) {
    EXPECT_FALSE(arch(name).cubin_runs_on(device)) << name << " on " << device;
    EXPECT_TRUE(arch(name).ptx_runs_on(device)) << name << " on " << device;
  }
  EXPECT_FALSE(arch("sm_100f").ptx_runs_on(101));
  EXPECT_FALSE(arch("sm_101f").ptx_runs_on(103));
}

}  // namespace
}  // namespace cukiln::test
