// The C API, with the real NVRTC and the fake driver. The examples take it to a real GPU.
#include <cukiln/cukiln.h>

#include <array>
#include <cukiln/cukiln.hpp>
#include <cukiln/embedded.hpp>
#include <memory>
#include <thread>

#include "capi/calls.hpp"
#include "common/gpu.hpp"
#include "common/scratch.hpp"
#include "saxpy_files.h"
#include "support/files.hpp"

namespace cukiln::test {
namespace {

// These layouts are what compiled hosts rely on. A struct may only grow, and by whole words.
static_assert(sizeof(cukiln_arg) == 24 && sizeof(cukiln_file) == 24);
static_assert(offsetof(cukiln_jit_options, no_pack) == 104 &&
              offsetof(cukiln_jit_options, log_data) == 72);
static_assert(offsetof(cukiln_program_options, base_dir) == 56 && sizeof(cukiln_kernel_info) == 80);
static_assert(sizeof(cukiln_launch_config) == 128 &&
              offsetof(cukiln_launch_config, dependent) == 100);

constexpr const char* kSource = R"(
struct Pair { double a; int b; };
__device__ int table[2];
__global__ void mixed(short small, unsigned long long big, float real, float* out, Pair pair) {
  *out = small + big + real + pair.a + table[0];
}
__global__ void nothing() {}
template <int N> __global__ void bump() { table[N]++; }
)";

struct Pair {
  double a;
  int b;
};

template <class T>
std::string raw(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class CApi : public DriverTest {
 protected:
  void SetUp() override {
    ASSERT_NE(fake_driver(), nullptr) << "run this with ctest, which supplies the fake driver";
    DriverTest::SetUp();
    config_.grid = {2, 1, 1};
    config_.block = {32, 1, 1};
  }

  Handle<cukiln_program> program(const char* code = kSource,
                                 const cukiln_program_options* options = nullptr) const {
    return made(cukiln_program_destroy, cukiln_program_from_text, jit_.get(), "k.cu", code,
                options);
  }
  static Handle<cukiln_kernel> kernel(const Handle<cukiln_program>& from, const char* name) {
    return made(cukiln_kernel_destroy, cukiln_program_kernel, from.get(), name);
  }
  static std::string ptx_of(const Handle<cukiln_kernel>& of) {
    auto info = sized<cukiln_kernel_info>();
    return cukiln_kernel_describe(of.get(), &info) == CUKILN_OK ? info.ptx : cukiln_error_message();
  }
  static fake::LaunchRecord launched() {
    const auto all = fake_driver()->launches();
    return all.at(all.size() - 1);
  }

  Handle<cukiln_jit> jit_ = made(cukiln_jit_destroy, cukiln_jit_create, nullptr);
  cukiln_launch_config config_ = sized<cukiln_launch_config>();
  Pair pair_{1.5, 7};
  std::array<cukiln_arg, 5> args_{cukiln_int(-3), cukiln_uint(UINT64_MAX), cukiln_real(0.25),
                                  cukiln_pointer(nullptr, CUKILN_FLOAT32),
                                  cukiln_bytes(&pair_, sizeof pair_)};
};

TEST_F(CApi, ArgumentsArriveAsTheParametersTypes) {
  const auto buffer = made(cukiln_buffer_destroy, cukiln_buffer_create, 4);
  void* out = cukiln_buffer_data(buffer.get());
  args_[3] = cukiln_pointer(out, CUKILN_ANY);
  ASSERT_TRUE(
      ok(cukiln_kernel_launch(kernel(program(), "mixed").get(), &config_, args_.data(), 5)));
  EXPECT_EQ(launched().params,
            (std::vector{raw(short{-3}), raw(UINT64_MAX), raw(0.25F), raw(out), raw(pair_)}));
}

TEST_F(CApi, TheArgumentRuleIsThatOfCpp) {
  const auto mixed = kernel(program(), "mixed");
  const auto with = [&](std::size_t position, cukiln_arg value) {
    auto args = args_;
    args[position] = value;
    return cukiln_kernel_launch(mixed.get(), &config_, args.data(), args.size());
  };
  EXPECT_TRUE(refused(with(0, cukiln_int(40000)), {"small", "40000"}));
  EXPECT_TRUE(refused(with(0, cukiln_real(1)), {"small"}));
  EXPECT_TRUE(refused(with(3, cukiln_pointer(&pair_, CUKILN_FLOAT64)), {"out", "float*"}));
  EXPECT_TRUE(refused(with(3, cukiln_uint(4096)), {"out"}));
  EXPECT_TRUE(refused(with(4, cukiln_bytes(&pair_, 12)), {"pair", "12"}));
  EXPECT_TRUE(refused(with(4, cukiln_bytes(nullptr, 16)), {"null"}));
  EXPECT_TRUE(refused(with(0, cukiln_arg{}), {"kind"}));
  EXPECT_TRUE(refused(with(3, cukiln_pointer(nullptr, -1)), {"cukiln_scalar"}));
  const std::vector many(100, cukiln_int(1));
  EXPECT_TRUE(refused(cukiln_kernel_launch(mixed.get(), &config_, many.data(), 100), {"100"}));
  EXPECT_TRUE(fake_driver()->launches().empty());
}

TEST_F(CApi, EveryMemberOfTheConfigReachesTheDriver) {
  const auto nothing = kernel(program(), "nothing");
  config_.grid = {4, 3, 2};
  config_.block = {8, 4, 2};
  config_.shared_bytes = 28;
  config_.stream = CU_STREAM_PER_THREAD;
  ASSERT_TRUE(ok(cukiln_kernel_launch(nothing.get(), &config_, nullptr, 0)));
  EXPECT_EQ(launched().grid, (fake::Shape{4, 3, 2}));
  EXPECT_EQ(launched().block, (fake::Shape{8, 4, 2}));
  EXPECT_EQ(launched().shared_bytes, 28U);
  EXPECT_EQ(launched().stream, CU_STREAM_PER_THREAD);
  EXPECT_FALSE(launched().extended);

  config_.cooperative = 1;
  ASSERT_TRUE(ok(cukiln_kernel_launch(nothing.get(), &config_, nullptr, 0)));
  EXPECT_TRUE(launched().cooperative && !launched().dependent);

  config_.cooperative = 0;
  config_.dependent = 1;
  config_.cluster = {2, 1, 2};
  ASSERT_TRUE(ok(cukiln_kernel_launch(nothing.get(), &config_, nullptr, 0)));
  EXPECT_TRUE(launched().dependent && !launched().cooperative);
  EXPECT_EQ(launched().cluster, (fake::Shape{2, 1, 2}));
}

TEST_F(CApi, ASideOfZeroIsRefused) {
  config_.grid = {4, 0, 1};
  EXPECT_TRUE(refused(
      cukiln_kernel_launch(kernel(program(), "nothing").get(), &config_, nullptr, 0), {"grid"}));
}

TEST_F(CApi, AConfigForAProblemCoversItAndKeepsTheRest) {
  config_.stream = CU_STREAM_PER_THREAD;
  ASSERT_TRUE(
      ok(cukiln_kernel_config_for(kernel(program(), "nothing").get(), 5000, 1, 1, &config_)));
  EXPECT_EQ(config_.grid.x, (5000 + config_.block.x - 1) / config_.block.x);
  EXPECT_EQ(config_.stream, CU_STREAM_PER_THREAD);
}

TEST_F(CApi, AStepwiseLaunchCopiesItsArgumentsAndOutlivesTheOtherHandles) {
  const auto step =
      made(cukiln_launch_destroy, cukiln_kernel_prepare, kernel(program(), "mixed").get());
  jit_.reset();
  ASSERT_TRUE(ok(cukiln_launch_set_block_shape(step.get(), 4, 24, 1)));
  ASSERT_TRUE(ok(cukiln_launch_set_grid_shape(step.get(), 8, 1, 1)));
  ASSERT_TRUE(ok(cukiln_launch_set_shared_size(step.get(), 28)));
  ASSERT_TRUE(ok(cukiln_launch_set_stream(step.get(), CU_STREAM_PER_THREAD)));
  for (size_t i = 0; i < 4; ++i) ASSERT_TRUE(ok(cukiln_launch_set_param(step.get(), i, &args_[i])));
  EXPECT_TRUE(refused(cukiln_launch_check(step.get()), {"pair"}));
  ASSERT_TRUE(ok(cukiln_launch_set_named_param(step.get(), "pair", &args_[4])));
  const std::string pair = raw(pair_);
  pair_.b = 0;

  ASSERT_TRUE(ok(cukiln_launch_submit(step.get())));
  EXPECT_EQ(launched().params.at(4), pair);
  EXPECT_EQ(launched().block, (fake::Shape{4, 24, 1}));
  EXPECT_EQ(launched().grid, (fake::Shape{8, 1, 1}));
  EXPECT_EQ(launched().shared_bytes, 28U);
  EXPECT_EQ(launched().stream, CU_STREAM_PER_THREAD);

  ASSERT_TRUE(ok(cukiln_launch_set_config(step.get(), &config_)));
  ASSERT_TRUE(ok(cukiln_launch_submit(step.get())));
  EXPECT_EQ(launched().block, (fake::Shape{32, 1, 1}));
}

TEST_F(CApi, KernelsOfOneModuleShareItsVariables) {
  const std::array<const char*, 3> names{"bump<0>", "bump<1>", nullptr};
  const auto module =
      made(cukiln_module_destroy, cukiln_program_module, program().get(), names.data());
  const auto bump = made(cukiln_kernel_destroy, cukiln_module_kernel, module.get(), "bump<1>");
  const auto same = made(cukiln_module_destroy, cukiln_kernel_module, bump.get());
  const std::array written{5, 6};
  std::array<int, 2> read{};
  ASSERT_TRUE(ok(cukiln_module_write(module.get(), "table", written.data(), 8, nullptr)));
  ASSERT_TRUE(ok(cukiln_module_read(same.get(), "table", read.data(), 8, nullptr)));
  EXPECT_EQ(read, written);
  EXPECT_TRUE(refused(cukiln_module_read(same.get(), "table", read.data(), 4, nullptr), {"8"}));
  void* address = nullptr;
  EXPECT_TRUE(ok(cukiln_module_address(same.get(), "table", &address)) && address != nullptr);
}

TEST_F(CApi, ABufferCopiesExactlyItsSize) {
  const auto buffer = made(cukiln_buffer_destroy, cukiln_buffer_create, 4);
  std::string host = "....";
  ASSERT_TRUE(ok(cukiln_buffer_upload(buffer.get(), "abcd", 4, nullptr)));
  ASSERT_TRUE(ok(cukiln_buffer_download(buffer.get(), host.data(), 4, nullptr)));
  EXPECT_EQ(host, "abcd");
  EXPECT_TRUE(refused(cukiln_buffer_upload(buffer.get(), "abcde", 5, nullptr), {"5"}));
}

TEST_F(CApi, DescribesAKernelAndItsParameters) {
  const auto mixed = kernel(program(), "mixed");
  auto info = sized<cukiln_kernel_info>();
  auto param = sized<cukiln_param_info>();
  ASSERT_TRUE(ok(cukiln_kernel_describe(mixed.get(), &info)));
  ASSERT_TRUE(ok(cukiln_kernel_describe_param(mixed.get(), 3, &param)));
  EXPECT_EQ(std::string(info.name) + " " + info.arch + " " + param.type + " " + param.name,
            "mixed sm_90 float* out");
  EXPECT_TRUE(info.param_count == 5 && info.registers > 0 && param.size == 8);
  EXPECT_TRUE(refused(cukiln_kernel_describe_param(mixed.get(), 5, &param), {"position 5"}));
}

TEST_F(CApi, EveryProgramOptionReachesTheCompiler) {
  const Scratch folder;
  folder.write("include/a.h", "#define A 1000");
  const auto path = folder.write("k.cu", R"(#include <a.h>
    #include "b.h"
    __global__ void k(int* out) { *out = A + B + C + D; })");
  const std::string include_dir = folder / "include";
  const std::array<const char*, 2> dirs{include_dir.c_str()}, defines{"C=30"}, more{"-DD=4"};
  const std::array<cukiln_file, 2> headers{{{"b.h", "#define B 200", 0}}};
  const cukiln_program_options options{sizeof options, "sm_80",        defines.data(), dirs.data(),
                                       more.data(),    headers.data(), nullptr,        nullptr};
  const auto from_file =
      made(cukiln_program_destroy, cukiln_program_from_file, jit_.get(), path.c_str(), &options);
  EXPECT_TRUE(mentions(ptx_of(kernel(from_file, "k")), {"1234", "sm_80"}));
}

TEST_F(CApi, LinkedFilesDefineWhatTheSourceDeclares) {
  const char* code = "__device__ int f(); __global__ void k(int* out) { *out = f(); }";
  const Scratch folder;
  const auto path = folder.write("f.cu", "__device__ int f() { return 1; }");
  const std::array<const char*, 2> link{path.c_str()};
  auto options = sized<cukiln_program_options>();
  EXPECT_THROW(kernel(program(code, &options), "k"), std::runtime_error);
  options.link = link.data();
  EXPECT_TRUE(ok(cukiln_kernel_load(kernel(program(code, &options), "k").get())));
}

TEST_F(CApi, JitOptionsChooseTheCacheAndTakeTheLog) {
  const Scratch folder;
  const std::string cache = folder / "cache";
  std::string log;
  auto options = sized<cukiln_jit_options>();
  options.cache_dir = cache.c_str();
  options.compile_timeout_ms = UINT64_MAX;
  options.log_level = CUKILN_LOG_DEBUG;
  options.log_data = &log;
  options.log = [](void* data, cukiln_log_level level, const char* message) {
    if (level <= CUKILN_LOG_INFO) *static_cast<std::string*>(data) += message;
  };
  jit_ = made(cukiln_jit_destroy, cukiln_jit_create, &options);
  const std::array<const char*, 2> names{"bump<1>"};
  ASSERT_TRUE(ok(cukiln_program_prefetch(program().get(), names.data())));
  jit_.reset();
  EXPECT_TRUE(std::filesystem::exists(cache));
  EXPECT_TRUE(mentions(log, {"k.cu"}));
}

TEST_F(CApi, JitOptionsNameAPackOrGiveItsBytes) {
  auto options = sized<cukiln_jit_options>();
  options.pack = PACK_FOLDER "/version1.pack";
  const std::string bytes = read_file(options.pack).value();
  EXPECT_NO_THROW(made(cukiln_jit_destroy, cukiln_jit_create, &options));
  cukiln_jit* none = nullptr;
  options.pack = PACK_FOLDER "/k.cu";
  EXPECT_TRUE(refused(cukiln_jit_create(&options, &none), {"k.cu"}));

  options.pack = nullptr;
  options.pack_bytes = bytes.data();
  options.pack_size = bytes.size();
  EXPECT_NO_THROW(made(cukiln_jit_destroy, cukiln_jit_create, &options));
  options.pack_size /= 2;
  EXPECT_TRUE(refused(cukiln_jit_create(&options, &none), {"pack"}));
}

TEST_F(CApi, EachKindOfErrorHasItsStatus) {
  const auto nothing = kernel(program(), "nothing");
  cukiln_kernel* none = nothing.get();
  EXPECT_TRUE(
      fails(cukiln_program_kernel(program("__global__ void k() { oops; }").get(), "k", &none),
            CUKILN_ERROR_COMPILE, {"k.cu", "oops"}));
  EXPECT_EQ(none, nullptr);

  fake_driver()->fail("cuModuleLoadDataEx", CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_TRUE(
      fails(cukiln_kernel_load(nothing.get()), CUKILN_ERROR_DRIVER, {"cuModuleLoadDataEx"}));
  fake_driver()->fail("cuStreamSynchronize", CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_TRUE(fails(cukiln_synchronize(nullptr), CUKILN_ERROR_STICKY, {"ILLEGAL_ADDRESS"}));

  auto options = sized<cukiln_jit_options>();
  options.nvrtc = "/no/libnvrtc.so";
  options.no_disk_cache = 1;
  jit_ = made(cukiln_jit_destroy, cukiln_jit_create, &options);
  EXPECT_TRUE(fails(cukiln_program_kernel(program().get(), "nothing", &none),
                    CUKILN_ERROR_UNAVAILABLE, {"/no/libnvrtc.so"}));
}

TEST_F(CApi, AGraphReplaysCopiesOfItsLaunchesUntilOneIsReplaced) {
  const auto step =
      made(cukiln_launch_destroy, cukiln_kernel_prepare, kernel(program(), "mixed").get());
  const std::array<cukiln_launch*, 3> steps{step.get(), step.get(), nullptr};
  cukiln_graph* none = nullptr;
  EXPECT_TRUE(refused(cukiln_graph_create(steps.data(), &none), {"launch 0", "small"}));
  EXPECT_TRUE(refused(cukiln_graph_create(nullptr, &none), {"launches"}));

  for (std::size_t i = 0; i < args_.size(); ++i) cukiln_launch_set_param(step.get(), i, &args_[i]);
  const auto graph = made(cukiln_graph_destroy, cukiln_graph_create, steps.data());
  const cukiln_arg nine = cukiln_int(9);
  ASSERT_TRUE(ok(cukiln_launch_set_named_param(step.get(), "small", &nine)));
  ASSERT_TRUE(ok(cukiln_graph_launch(graph.get(), nullptr)));
  EXPECT_EQ(launched().params[0], raw(short{-3}));

  EXPECT_TRUE(refused(cukiln_graph_set_launch(graph.get(), 2, step.get()), {"2 launches"}));
  ASSERT_TRUE(ok(cukiln_graph_set_launch(graph.get(), 1, step.get())));
  ASSERT_TRUE(ok(cukiln_graph_launch(graph.get(), nullptr)));
  EXPECT_EQ(launched().params[0], raw(short{9}));
  EXPECT_EQ(fake_driver()->launches().size(), 4U);
}

TEST_F(CApi, NullIsRefusedByName) {
  cukiln_program* none = nullptr;
  EXPECT_TRUE(refused(cukiln_program_from_file(jit_.get(), nullptr, nullptr, &none), {"path"}));
  EXPECT_TRUE(refused(cukiln_program_from_text(nullptr, "k.cu", "", nullptr, &none), {"jit"}));
  EXPECT_TRUE(refused(cukiln_jit_create(nullptr, nullptr), {"handle"}));
  EXPECT_TRUE(refused(cukiln_kernel_launch(nullptr, &config_, nullptr, 0), {"kernel"}));
  EXPECT_TRUE(refused(cukiln_launch_submit(nullptr), {"launch"}));
}

TEST_F(CApi, EachThreadHasItsOwnMessage) {
  cukiln_launch_submit(nullptr);
  std::thread([] {
    EXPECT_STREQ(cukiln_error_message(), "");
    cukiln_kernel_load(nullptr);
  }).join();
  EXPECT_STREQ(cukiln_error_message(), "launch is null");
}

TEST_F(CApi, EmbeddedFilesMakeAProgram) {
  const auto saxpy = made(cukiln_program_destroy, cukiln_program_from_embedded, jit_.get(),
                          saxpy_files, "saxpy.cu", nullptr);
  EXPECT_TRUE(mentions(ptx_of(kernel(saxpy, "saxpy<double>")), {"%ctaid.x"}));
  EXPECT_TRUE(throws<ArgumentError>([] { embedded_source(saxpy_files, "axpy.cu"); },
                                    {"'axpy.cu'", "'saxpy.cu'"}));
}

TEST_F(CApi, StructWithALayoutHasItsMembersChecked) {
  const auto launch =
      made(cukiln_launch_destroy, cukiln_kernel_prepare, kernel(program(), "mixed").get());
  cukiln_member members[] = {{offsetof(Pair, a), CUKILN_MEMBER_NUMBER, CUKILN_FLOAT64, 0, nullptr},
                             {offsetof(Pair, b), CUKILN_MEMBER_NUMBER, CUKILN_INT32, 0, nullptr}};
  const cukiln_layout layout{sizeof(Pair), members, 2};
  const auto set = [&](size_t position, cukiln_arg arg) {
    return cukiln_launch_set_param(launch.get(), position, &arg);
  };
  EXPECT_TRUE(ok(set(4, cukiln_struct(&pair_, &layout))));
  EXPECT_TRUE(refused(set(3, cukiln_struct_pointer(nullptr, &layout)), {"'out'", "float64"}));
  members[1].scalar = CUKILN_FLOAT32;
  EXPECT_TRUE(refused(set(4, cukiln_struct(&pair_, &layout)), {"'b'", "int32"}));
  members[1].kind = 9;
  EXPECT_TRUE(refused(set(4, cukiln_struct(&pair_, &layout)), {"CUKILN_MEMBER_"}));
  EXPECT_TRUE(refused(set(4, cukiln_struct(&pair_, nullptr)), {"layout"}));
}

TEST_F(CApi, TypedVariablesAndConstantsAreConverted) {
  const auto source = program();
  const auto module = made(cukiln_module_destroy, cukiln_program_module, source.get(), nullptr);
  const std::array<std::int64_t, 2> wide{-1, 7};
  const cukiln_arg from = cukiln_pointer(wide.data(), CUKILN_INT64);
  ASSERT_TRUE(ok(cukiln_module_write_array(module.get(), "table", &from, sizeof wide, nullptr)));
  std::array<double, 2> reals{};
  const cukiln_arg to = cukiln_pointer(reals.data(), CUKILN_FLOAT64);
  ASSERT_TRUE(ok(cukiln_module_read_array(module.get(), "table", &to, sizeof reals, nullptr)));
  EXPECT_EQ(reals, (std::array{-1.0, 7.0}));
  EXPECT_TRUE(refused(cukiln_module_write_array(module.get(), "table", &to, sizeof reals, nullptr),
                      {"table", "int32"}));

  std::uint16_t size = 0;
  ASSERT_TRUE(ok(cukiln_program_constant(source.get(), "sizeof(Pair)", CUKILN_UINT16, &size)));
  EXPECT_EQ(size, sizeof(Pair));
  EXPECT_TRUE(refused(cukiln_program_constant(source.get(), "1", CUKILN_ANY, &size), {"number"}));
}

}  // namespace
}  // namespace cukiln::test
