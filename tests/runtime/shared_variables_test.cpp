// How the values of variables reach the other modules of a program.
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kSharingSource = R"(
__constant__ int gain = 1;
__device__ int level = 5;
__global__ void set(int value) { level = value; }
__global__ void get_plainly(int* out) { *out = level; }
template <int N> __global__ void put(int value) { level = value; }
template <int N> __global__ void get(int* out) { *out = level; }
template <int N> __global__ void add() { atomicAdd(&level, N); }
template <int N> __global__ void get_gain(int* out) { *out = gain; }
)";

// The fake runs no kernel, so there each helper does what its kernel would, to that kernel's copy.
class SharedVariables : public JitTest {
 protected:
  static CUdeviceptr copy_in_last_launch(const char* symbol) {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    HOST_CU_AT(cuModuleGetGlobal, 3020, &address, &size, last_launch().module, symbol);
    return address;
  }

  static void poke(CUdeviceptr address, int value) {
    HOST_CU(cuMemcpyAsync, address, reinterpret_cast<CUdeviceptr>(&value), sizeof value, nullptr);
    HOST_CU(cuStreamSynchronize, nullptr);
  }

  /// What the last launch, which has finished, wrote to `out_`.
  int result(const char* symbol = "level") const {
    if (on_gpu()) return out_->download()[0];
    int value = 0;
    HOST_CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(&value), copy_in_last_launch(symbol),
            sizeof value, nullptr);
    return value;
  }

  int got(const char* kernel, Stream stream = nullptr, const char* symbol = "level") const {
    program_->kernel(kernel).launch({.stream = stream}, *out_);
    synchronize(stream);
    return result(symbol);
  }

  void store(const char* kernel, int value, Stream stream = nullptr) const {
    program_->kernel(kernel).launch({.stream = stream}, value);
    if (!on_gpu()) poke(copy_in_last_launch("level"), value);
  }

  void add(int amount) const {
    program_->kernel("add", {amount}).launch({});
    if (!on_gpu()) poke(copy_in_last_launch("level"), result() + amount);
  }

  int level_of(const char* kernel) const {
    return variable(program_->kernel(kernel).module(), "level");
  }

  void SetUp() override {
    JitTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    current_.emplace();
    program_ = program(kSharingSource);
    out_ = zeros();
  }

  std::optional<Current> current_;
  std::optional<Program> program_;
  std::optional<Buffer<int>> out_;
};

TEST_F(SharedVariables, WriteReachesSpecializationsLoadedBeforeAndAfterIt) {
  EXPECT_EQ(got("get_gain<1>", nullptr, "gain"), 1);
  program_->module().write("gain", 4);
  EXPECT_EQ(got("get_gain<1>", nullptr, "gain"), 4);
  EXPECT_EQ(got("get_gain<2>", nullptr, "gain"), 4);

  program_->kernel("get_gain<1>").module().write("gain", 7);
  program_->module().write("gain", 9);
  EXPECT_EQ(got("get_gain<1>", nullptr, "gain"), 7);
  EXPECT_EQ(got("get_gain<2>", nullptr, "gain"), 9);

  const auto other = new_context();
  const Current current(other.get());
  EXPECT_EQ(variable(program_->kernel("get_gain<2>").module(), "gain"), 1);
}

TEST_F(SharedVariables, WriteReachesAKernelThatOutlivesItsProgram) {
  const auto get = program_->kernel("get<1>");
  program_->module().write("level", 8);
  program_.reset();
  get.launch({}, *out_);
  EXPECT_EQ(result(), 8);
}

TEST_F(SharedVariables, WriteReachesPreparedLaunchesAndBothKindsOfGraph) {
  const auto stream = new_stream();
  program_->module().write("level", 10);
  const auto step = step_of(program_->kernel("get<1>"), {.stream = stream.get()}, *out_);
  const auto hosts = captured(stream.get(), [&] { step.launch(); });
  replay(hosts, stream.get());
  EXPECT_EQ(result(), 10);
  program_->module().write("level", 11, stream.get());
  replay(hosts, stream.get());
  EXPECT_EQ(result(), 11);

  Graph ours({step});
  program_->module().write("level", 12);
  ours.launch();
  EXPECT_EQ(result(), 12);
}

TEST_F(SharedVariables, ReaderGetsWhatAKernelOfAnotherModuleWrote) {
  const auto stream = new_stream();
  store("set", 7);
  EXPECT_EQ(got("get<1>"), 7);
  store("set", 8);
  EXPECT_EQ(got("get<1>"), 8);
  EXPECT_EQ(got("get<1>", stream.get()), 8);
  store("set", 9, stream.get());
  EXPECT_EQ(got("get<2>", stream.get()), 9);

  program_->module().write("level", 10);
  EXPECT_EQ(got("get<1>"), 10);
  store("put<1>", 11);
  EXPECT_EQ(variable(program_->module(), "level"), 11);
  EXPECT_EQ(got("get_plainly"), 11);
}

TEST_F(SharedVariables, ValueThatHasNotChangedIsCopiedOnce) {
  const auto stream = new_stream();
  store("set", 7);
  synchronize();
  got("get<1>", stream.get());
  if (!on_gpu()) fake_driver()->forget();
  program_->kernel("get<1>").launch({.stream = stream.get()}, *out_);
  EXPECT_TRUE(on_gpu() || calls_of("cuMemcpyAsync") == 0);
  synchronize(stream.get());
  EXPECT_EQ(result(), 7);
}

TEST_F(SharedVariables, UpdatersStartFromWhatWasStoredAndKeepTheirOwnCounts) {
  store("set", 100);
  add(1);
  EXPECT_EQ(got("get<1>"), 101);
  add(2);
  add(1);
  EXPECT_EQ(level_of("add<1>"), 102);
  EXPECT_EQ(level_of("add<2>"), 102);
  EXPECT_TRUE(throws<ArgumentError>([&] { got("get<1>"); },
                                    {"level", "add<1>", "add<2>", "program.module("}));

  store("set", 200);
  add(1);
  EXPECT_EQ(got("get<1>"), 201);
  program_->module().write("level", 300);
  add(2);
  EXPECT_EQ(got("get<1>"), 302);
}

TEST_F(SharedVariables, TwoStoresKeepTheirOwnValuesAndAReaderIsRefused) {
  store("put<1>", 1);
  store("put<2>", 2);
  EXPECT_EQ(level_of("put<1>"), 1);
  EXPECT_EQ(level_of("put<2>"), 2);
  EXPECT_TRUE(throws<ArgumentError>([&] { got("get<1>"); }, {"put<1>", "put<2>"}));
}

TEST_F(SharedVariables, ReaderFollowsAnAddressAndAWriterThatItWouldMissIsRefused) {
  const auto address = reinterpret_cast<CUdeviceptr>(program_->module().address("level"));
  for (const int value : {20, 21}) {
    poke(address, value);
    EXPECT_EQ(got("get<1>"), value);
  }
  EXPECT_TRUE(throws<ArgumentError>([&] { add(1); }, {"level", "address"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { program_->kernel("get<1>").function(); }, {"level"}));
  program_->kernel("add<1>").module().write("level", 30);
  add(1);
  EXPECT_EQ(level_of("add<1>"), 31);
}

TEST_F(SharedVariables, AddressOfASpecializationsVariableIsItsOwn) {
  for (const int amount : {1, 2, 3}) {
    void* address = program_->kernel("add", {amount}).module().address("level");
    poke(reinterpret_cast<CUdeviceptr>(address), 10 * amount);
    add(amount);
  }
  EXPECT_EQ(level_of("add<1>"), 11);
  EXPECT_EQ(level_of("add<3>"), 33);
  EXPECT_EQ(variable(program_->module(), "level"), 5);
}

TEST_F(SharedVariables, CapturedReaderFollowsTheWriterThatItKnewAndAnotherIsRefused) {
  const auto stream = new_stream();
  store("set", 7, stream.get());
  const auto get = program_->kernel("get<1>");
  const auto graph = captured(stream.get(), [&] { get.launch({.stream = stream.get()}, *out_); });
  store("set", 8, stream.get());
  replay(graph, stream.get());
  EXPECT_EQ(result(), 8);
  EXPECT_TRUE(throws<ArgumentError>([&] { add(1); }, {"get<1>", "captured"}));
}

TEST_F(SharedVariables, GraphCarriesValuesIntoAndBetweenItsModules) {
  const auto get = step_of(program_->kernel("get<1>"), {}, *out_);
  Graph reader({get});
  store("set", 7);
  reader.launch();
  EXPECT_EQ(result(), 7);

  Graph both({step_of(program_->kernel("set"), {}, 8), get});
  if (!on_gpu()) fake_driver()->forget();
  both.launch();
  EXPECT_COMPUTED(result(), 8);
  if (on_gpu()) return;
  auto calls = fake_driver()->calls();
  std::erase_if(calls,
                [](auto& call) { return call != "cuLaunchKernel" && call != "cuMemcpyAsync"; });
  calls.resize(3);
  EXPECT_EQ(calls, (std::vector<std::string>{"cuLaunchKernel", "cuMemcpyAsync", "cuLaunchKernel"}));
}

}  // namespace
}  // namespace cukiln::test
