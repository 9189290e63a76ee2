// Launches that are written as jobs, and replayed by the command: in a dry run on the fake.
#include <cstdlib>
#include <cukiln/capture.hpp>
#include <filesystem>
#include <limits>
#include <numeric>
#include <random>

#include "runtime/fixture.hpp"
#include "support/files.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCapturedSource = R"(
struct Rows { int* out; int stride; };
struct Node { Node* next; int value; };
class Hidden { int* out; public: __device__ int* get() const { return out; } };
__constant__ float gain;
__device__ int calls;
__device__ const float* bias;
template <class T, int N = 2> __global__ void rows(Rows r) {
  for (int c = 0; c < N; ++c) r.out[threadIdx.x * r.stride + c] = T(c + 1);
}
__global__ void shift(const float* in, float* out, int n, float add, long long unused) {
  if (threadIdx.x < n) out[threadIdx.x] = in[threadIdx.x] + add;
}
__global__ void gather(const float** table, float* out) { out[threadIdx.x] = *table[threadIdx.x]; }
__global__ void walk(const Node* node, Hidden sum) {
  for (; node != nullptr; node = node->next) *sum.get() += node->value;
}
__global__ void amplify(float* data) { *data = *data * gain + *bias; ++calls; }
__global__ void copy_bytes(const void* in, void* out) {
  static_cast<char*>(out)[threadIdx.x] = static_cast<const char*>(in)[threadIdx.x];
}
__global__ void copy_wide(const float* in, float4* out) { *out = {in[0], in[1], in[2], 0}; }
__global__ void sum_range(const float* first, const float* last, float* send) {
  for (; first != last; ++first) *send += *first;
}
)";

struct Rows {
  int* out;
  int stride;
};

struct Node {
  Node* next;
  int value;
};

Buffer<float> ramp(std::size_t count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 1.0F);
  return Buffer<float>(values);
}

using Sides = std::vector<std::int64_t>;

DeviceArray floats_at(const float* start, std::size_t count,
                      std::span<const std::int64_t> shape = {}) {
  return {start, count * sizeof(float), Scalar::float32, shape};
}

class JobCapture : public DriverTest {
 protected:
  Jit logging_jit() {
    auto options = test_options();
    options.log = [this](LogLevel /*level*/, std::string_view line) { log_.append(line) += '\n'; };
    return Jit(options);
  }
  Program program() { return program_of(logging_jit(), kCapturedSource); }
  CaptureOptions here() const { return {.dir = scratch_ / "jobs"}; }

  std::string text_of(const std::string& name) const {
    return read_file(here().dir / name).value_or("no such file");
  }
  /// The elements of a .npy file.
  template <class T>
  std::vector<T> elements_of(const std::string& name) const {
    const std::string bytes = text_of(name).substr(128);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

  /// From another folder than it was written in.
  testing::AssertionResult replays(const std::string& name) const {
    const Scratch other;
    fs::rename(here().dir, other / "moved");
    const std::string command =
        formatted("'{}' run '{}' {} >'{}' 2>&1", CUKILN_COMMAND, (other / "moved" / name).string(),
                  on_gpu() ? "" : "--dry-run", (other / "output").string());
    const ScopedVariable off("CUKILN_CAPTURE", nullptr);
    const ScopedVariable cache("CUKILN_CACHE_DIR", test_options().cache_dir.c_str());
    const int status = std::system(command.c_str());
    fs::rename(other / "moved", here().dir);
    if (status == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << read_file(other / "output").value_or("") << text_of(name);
  }

  Scratch scratch_;
  std::string log_;
};

#define EXPECT_PART(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST_F(JobCapture, TheVariableTakesOneLaunchAndFollowsAStructsPointer) {
  const ScopedVariable name("CUKILN_CAPTURE", "other<1, 2>, rows");
  const ScopedVariable dir("CUKILN_CAPTURE_DIR", here().dir.c_str());
  const ScopedVariable which("CUKILN_CAPTURE_LAUNCH", "2");
  const auto out = zeros(20);
  const auto rows = program().kernel("rows<short, 3>");
  for (int block = 1; block <= 3; ++block) rows.launch({.block = block}, Rows{out.data() + 4, 4});

  EXPECT_PART(log_, "captured rows<short, 3> as ");
  EXPECT_FALSE(fs::exists(here().dir / "rows-2.json"));
  const std::string job = text_of("rows.json");
  EXPECT_PART(job, R"("params": {"T": "short", "N": 3})");
  EXPECT_PART(job, R"("block": 2)");
  EXPECT_PART(job, R"("dtype": "int32")");
  EXPECT_PART(job, R"({"at": 0, "buffer": "r_out", "offset": 4})");
  EXPECT_COMPUTED(out.download()[14], 3);
  if (on_gpu()) {
    EXPECT_EQ(elements_of<int>("rows.files/r_out.npy").at(10), 0);
    EXPECT_EQ(elements_of<int>("rows.files/r_out.expect.npy").at(10), 3);
  }
  EXPECT_TRUE(replays("rows.json"));
}

TEST_F(JobCapture, AnAllocationThatIsPassedTwiceIsOneBuffer) {
  const auto data = ramp(8);
  capture(here(), program().kernel("shift"), {.block = 4}, data, data.data() + 4, 4, 0.1F, -5);
  EXPECT_EQ(elements_of<float>("shift.files/in.npy"), std::vector<float>({1, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_PART(replaced(text_of("shift.json"), "\n        ", ""),
              R"(["in",{"buffer": "in", "offset": 4},4,0.10000000149011612,-5)");
  EXPECT_EQ(log_, "");
  EXPECT_TRUE(replays("shift.json"));
}

TEST_F(JobCapture, PointersInMemoryAndInPrivateMembersAreFollowed) {
  const auto one = ramp(2);
  const auto two = ramp(3);
  const Buffer<const float*> table(std::vector<const float*>{one.data() + 1, two.data() + 2});
  capture(here(), program().kernel("gather"), {.block = 2}, table, ramp(2));
  EXPECT_PART(text_of("gather.json"), R"("offset": 2})");
  EXPECT_TRUE(replays("gather.json"));

  const Buffer<Node> third(std::vector<Node>{{nullptr, 3}});
  const Buffer<Node> second(std::vector<Node>{{third.data(), 2}});
  const Buffer<Node> first(std::vector<Node>{{second.data(), 1}});
  const auto sum = zeros();
  const int* hidden = sum.data();
  capture(here(), program().kernel("walk"), {}, first, Argument::bytes(&hidden, sizeof(void*)));
  const auto is_input = [](const fs::directory_entry& it) {
    return it.path().extension() == ".npy" && it.path().stem().extension() != ".expect";
  };
  const fs::directory_iterator files(here().dir / "walk.files");
  EXPECT_EQ(std::count_if(begin(files), end(files), is_input), 4);
  EXPECT_TRUE(replays("walk.json"));
}

TEST_F(JobCapture, VariablesKeepTheirValuesAndTheirPointers) {
  const auto amplify = program().kernel("amplify");
  const auto bias = ramp(1);
  amplify.module().write("gain", 2.5F);
  amplify.module().write("calls", 7);
  amplify.module().write("bias", bias);
  capture(here(), amplify, {}, ramp(1));
  EXPECT_EQ(elements_of<float>("amplify.files/global_gain.npy"), std::vector{2.5F});
  EXPECT_EQ(elements_of<int>("amplify.files/global_calls.npy"), std::vector{7});
  EXPECT_PART(text_of("amplify.json"), R"({"at": 0, "buffer": "bias_2"})");
  EXPECT_COMPUTED(variable(amplify.module(), "calls"), 8);
  EXPECT_TRUE(replays("amplify.json"));
}

TEST_F(JobCapture, SourcesOptionsAndLinkInputsGoAlongAsTheyWereCompiled) {
  scratch_.write("app/common/one.h", "#define ONE 1\n");
  scratch_.write("app/include/two.h", "#define TWO 2\n");
  scratch_.write("app/first.h", "#define FIRST 1\n");
  const auto source = scratch_.write("app/src/k.cu", R"(#include "../common/one.h"
#include <two.h>
#include "held/three.h"
static_assert(sizeof(TEXT) == 8 && FIRST == 1);
__device__ int linked();
__global__ void k(int* out) { *out = ONE + TWO + THREE + linked(); })");
  const ProgramOptions options{
      .defines = {R"(TEXT="a\"${b}\\")"},
      .include_dirs = {"unused", "include"},
      .options = {"--use_fast_math", "-std c++20", "-include first.h"},
      .link = {Source::text("linked", "__device__ int linked() { return 4; }")},
      .base_dir = scratch_ / "app"};
  const auto kernel =
      logging_jit()
          .program(Source::file(source, {{"held/three.h", "#define THREE 3\n"}}), options)
          .kernel("k");
  fs::remove_all(scratch_ / "app");
  capture(here(), kernel, {}, zeros());
  EXPECT_EQ(text_of("k.files/source/common/one.h"), "#define ONE 1\n");
  EXPECT_PART(text_of("k.json"), R"("--use_fast_math")");
  EXPECT_FALSE(contains(text_of("k.json"), scratch_.path().string()));
  EXPECT_TRUE(replays("k.json"));
}

TEST_F(JobCapture, ASpecializedKernelStaysSpecialized) {
  const auto shift = program().kernel("shift").specialize({"n", "blockDim"});
  capture(here(), shift, {.block = 2}, ramp(2), ramp(2), 2, 1, 0);
  EXPECT_PART(text_of("shift.json"), R"("specialize": ["n", "blockDim"])");
  EXPECT_TRUE(replays("shift.json"));
}

TEST_F(JobCapture, UnusualArgumentsAreReadBack) {
  const auto odd = program_of(logging_jit(), R"(
enum class Mode : short { off = -1, on };
template <class A, class B> struct Pair {};
namespace ns {
template <class T, Mode M, bool i, auto... Rest>
__global__ void odd(Mode, bool, unsigned long long, float, double, signed char, int*, float2) {}
})",
                              {.options = {"-std=c++20"}})
                       .kernel("ns::odd<Pair<int, float*>, (Mode)-1, true, -3, 7ul, (2 > 1)>");
  const std::array pair{1.0F, 2.0F};
  capture(here(), odd, {}, -1, true, ~std::uint64_t{0}, std::numeric_limits<float>::quiet_NaN(),
          -std::numeric_limits<double>::infinity(), -128, nullptr, Argument::bytes(&pair, 8));
  const std::string job = text_of("odd.json");
  EXPECT_PART(job, R"({"T": "Pair<int, float*>", "M": "(Mode)-1", "i_2": true, "Rest": "-3")");
  EXPECT_PART(job, "18446744073709551615,");
  EXPECT_PART(job, "-128,");
  EXPECT_TRUE(replays("odd.json"));
}

TEST_F(JobCapture, AnyTextOfAMacroIsReadBack) {
  std::mt19937 random(15);
  constexpr std::array kPieces{"$", "{", "}", "${", "$${", "\\\\", "\\\"", "\t", ",", "//", "é"};
  ProgramOptions options;
  std::string code = "__global__ void k() {}\n";
  for (int n = 0; n < 50; ++n) {
    std::string text;
    for (int count = 0; count < 6; ++count) text += kPieces.at(random() % kPieces.size());
    options.defines.push_back(formatted("M{}=\"{}\"", n, text));
    code += formatted("static_assert(sizeof(M{}) == sizeof(\"{}\"));\n", n, text);
  }
  capture(here(), program_of(logging_jit(), code.c_str(), options).kernel("k"), {});
  EXPECT_TRUE(replays("k.json"));
}

TEST_F(JobCapture, ABadSettingIsRefused) {
  const ScopedVariable which("CUKILN_CAPTURE_LAUNCH", "0");
  EXPECT_TRUE(throws<ArgumentError>([] { return Jit(); }, {"CUKILN_CAPTURE_LAUNCH", "from 1"}));
}

TEST_F(JobCapture, FilesArePrivateAndNoneIsReplaced) {
  scratch_.write("jobs/shift.json", "mine");
  const auto shift = program().kernel("shift");
  EXPECT_EQ(capture(here(), shift, {}, ramp(1), ramp(1), 1, 1, 1), here().dir / "shift-2.json");
  EXPECT_EQ(capture(here(), shift, {}, ramp(1), ramp(1), 1, 1, 1), here().dir / "shift-3.json");
  EXPECT_EQ(text_of("shift.json"), "mine");
  for (const auto& entry : fs::recursive_directory_iterator(here().dir)) {
    if (entry.path().filename() == "shift.json") continue;
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
  }
}

TEST_F(JobCapture, ALargeBlockIsCopiedAroundItsPointers) {
  const auto block = ramp(1 << 22);
  const auto shift = program().kernel("shift");
  float* in = block.data() + (1 << 20);
  float* out = block.data() + (3 << 20);
  auto options = here();
  options.max_bytes = 1 << 20;
  capture(options, shift, {.block = 64}, in, out, 64, 1, 0);
  EXPECT_PART(log_, "around 'out' were copied of an allocation of 16");
  EXPECT_LT(fs::file_size(here().dir / "shift.files/out.npy"), 1U << 16);
  EXPECT_TRUE(replays("shift.json"));

  const std::vector<DeviceArray> arrays{{in, 256}, {out, 256}};
  capture(options, shift, {.block = 64, .arrays = arrays}, in, out, 64, 2, 0);
  EXPECT_EQ(elements_of<float>("shift-2.files/in.npy").size(), 64U);
  EXPECT_EQ(elements_of<float>("shift-2.files/in.npy").front(), (1 << 20) + 1);
  EXPECT_TRUE(replays("shift-2.json"));
}

TEST_F(JobCapture, TheVariableTakesDtypesAndShapesFromArraysThatTouch) {
  const ScopedVariable name("CUKILN_CAPTURE", "copy_wide");
  const ScopedVariable dir("CUKILN_CAPTURE_DIR", here().dir.c_str());
  const auto pool = ramp(1024);
  const Sides wide{2, 4};
  const Sides square{2, 2};
  const std::array arrays{floats_at(pool.data() + 64, 8, wide),
                          floats_at(pool.data() + 72, 4, square)};
  program()
      .kernel("copy_wide")
      .launch({.arrays = arrays}, pool.data() + 64, static_cast<void*>(pool.data() + 72));
  EXPECT_PART(text_of("copy_wide.json"), R"("shape": [2, 4])");
  EXPECT_PART(text_of("copy_wide.files/out.npy"), "'<f4', 'fortran_order': False, 'shape': (2, 2)");
  EXPECT_EQ(elements_of<float>("copy_wide.files/out.npy"), std::vector<float>({73, 74, 75, 76}));
  if (on_gpu()) {
    EXPECT_PART(text_of("copy_wide.files/out.expect.npy"), "'shape': (2, 2)");
  }
  EXPECT_TRUE(replays("copy_wide.json"));
}

TEST_F(JobCapture, EveryDtypeIsKeptBehindAVoidPointer) {
  const auto copy = program().kernel("copy_bytes");
  const Sides shape{2, 3};
  for (const Scalar dtype :
       {Scalar::boolean, Scalar::int64, Scalar::float16, Scalar::bfloat16, Scalar::float8_e4m3fn,
        Scalar::float8_e5m2, Scalar::complex64, Scalar::complex128}) {
    std::vector<char> bytes(512);
    std::fill_n(bytes.begin(), 256, 1);
    const Buffer<char> pool(bytes);
    void* out = pool.data() + 256;
    const std::size_t size = 6 * scalar_size(dtype);
    const std::vector<DeviceArray> arrays{{pool.data(), size, dtype, shape},
                                          {out, size, dtype, shape}};
    const auto job = capture(here(), copy, {.block = size, .arrays = arrays}, pool, out);
    const std::string name = job.value_or("none").filename();
    EXPECT_PART(replaced(text_of(name), "\n      ", ""),
                formatted(R"("out": {{"dtype": "{}","shape": [2, 3])", scalar_name(dtype)));
    EXPECT_TRUE(replays(name));
  }
}

TEST_F(JobCapture, OverlappingArraysAreOneBuffer) {
  const auto pool = ramp(1024);
  float* whole = pool.data() + 64;
  const Sides shape{2, 4};
  const auto shift = program().kernel("shift");
  const std::array nested{floats_at(whole + 4, 2), floats_at(whole, 8, shape)};
  capture(here(), shift, {.block = 2, .arrays = nested}, whole, whole + 4, 2, 1, 0);
  EXPECT_PART(text_of("shift.json"), R"("shape": [2, 4])");
  EXPECT_PART(text_of("shift.json"), R"({"buffer": "in", "offset": 4})");
  EXPECT_TRUE(replays("shift.json"));

  const std::array shifted{floats_at(whole, 8, shape), floats_at(whole + 4, 8, shape)};
  capture(here(), shift, {.block = 2, .arrays = shifted}, whole, whole + 4, 2, 1, 0);
  EXPECT_PART(text_of("shift-2.files/in.npy"), "'shape': (12,)");
  EXPECT_TRUE(replays("shift-2.json"));
}

TEST_F(JobCapture, AViewStaysAlignedWithinALessAlignedOne) {
  const auto pool = ramp(1024);
  const std::array arrays{floats_at(pool.data() + 1, 7), floats_at(pool.data() + 4, 4)};
  capture(here(), program().kernel("copy_wide"), {.arrays = arrays}, pool.data() + 1,
          static_cast<void*>(pool.data() + 4));
  EXPECT_EQ(elements_of<float>("copy_wide.files/in.npy"),
            std::vector<float>({0, 2, 3, 4, 5, 6, 7, 8}));
  EXPECT_PART(text_of("copy_wide.json"), R"("offset": 4, "as": "void")");
  EXPECT_TRUE(replays("copy_wide.json"));
}

TEST_F(JobCapture, ArraysMayBeEmptyOrOneNumberOrReversed) {
  const auto pool = ramp(1024);
  float* data = pool.data();
  const Sides none{0, 3};
  const auto shift = program().kernel("shift");
  const std::array small{floats_at(data + 8, 0, none), floats_at(data + 16, 1),
                         floats_at(nullptr, 0, none)};
  capture(here(), shift, {.arrays = small}, data + 8, data + 16, 0, 1, 0);
  EXPECT_PART(text_of("shift.files/in.npy"), "'shape': (0, 3)");
  EXPECT_PART(text_of("shift.files/out.npy"), "'shape': ()");
  EXPECT_TRUE(replays("shift.json"));

  const std::array reversed{floats_at(data + 8, 4), floats_at(data + 16, 1)};
  capture(here(), shift, {.arrays = reversed}, data + 11, data + 16, 1, 1, 0);
  EXPECT_EQ(elements_of<float>("shift-2.files/in.npy"), std::vector<float>({9, 10, 11, 12}));
  EXPECT_PART(text_of("shift-2.json"), R"({"buffer": "in", "offset": 3})");
  EXPECT_TRUE(replays("shift-2.json"));
  EXPECT_EQ(log_, "");
}

TEST_F(JobCapture, AnEndPointerIsToldFromTheArrayThatFollows) {
  const auto pool = ramp(1024);
  float* data = pool.data();
  const std::array arrays{floats_at(data, 4), floats_at(data + 4, 2)};
  capture(here(), program().kernel("sum_range"), {.arrays = arrays}, data, data + 4, data + 4);
  EXPECT_PART(replaced(text_of("sum_range.json"), "\n        ", ""),
              R"(["first",{"buffer": "first", "offset": 4},"send")");
  EXPECT_TRUE(replays("sum_range.json"));

  const auto code = program_of(logging_jit(), "__global__ void k(float* first, float* last) {}");
  const std::vector<float> now = pool.download();  // the first kernel has added to an element
  capture(here(), code.kernel("k"), {.arrays = arrays}, data, data + 4);
  EXPECT_EQ(elements_of<float>("k.files/last.npy"), std::vector<float>({now[4], 6}));
}

TEST_F(JobCapture, AnArrayInsideACapturedAllocationIsExpectedToChangeOnlyOnce) {
  const auto pool = ramp(1024);
  const std::array arrays{floats_at(pool.data() + 64, 4)};
  capture(here(), program().kernel("shift"), {.block = 4, .arrays = arrays}, pool, pool.data() + 64,
          4, 1, 0);
  EXPECT_EQ(elements_of<float>("shift.files/in.npy").size(), 1024U);
  EXPECT_EQ(elements_of<float>("shift.files/out.npy").size(), 4U);
  EXPECT_FALSE(fs::exists(here().dir / "shift.files/in.expect.npy"));
  EXPECT_TRUE(replays("shift.json"));
}

TEST_F(JobCapture, AnArrayIsNeverCutDownAndMustAgreeWithItsShape) {
  const auto data = ramp(1 << 18);
  const auto shift = program().kernel("shift");
  auto options = here();
  options.max_bytes = 1 << 18;
  const std::array large{floats_at(data.data(), 1 << 18)};
  EXPECT_FALSE(capture(options, shift, {.arrays = large}, data, data, 1, 1, 0));
  EXPECT_PART(log_, "its arrays take 1");

  const Sides shape{2, 3};
  const std::array wrong{floats_at(data.data(), 4, shape)};
  EXPECT_FALSE(capture(options, shift, {.arrays = wrong}, data, data, 1, 1, 0));
  EXPECT_PART(log_, "arrays[0] has 16 bytes, which is not the size of its shape");
  EXPECT_FALSE(fs::exists(here().dir));
}

TEST_F(JobCapture, AFailureIsAWarningAndTheKernelStillRuns) {
  const auto data = ramp(1 << 16);
  const auto shift = program().kernel("shift");
  auto options = here();
  options.max_bytes = 1 << 16;
  EXPECT_FALSE(capture(options, shift, {}, data, data, 1 << 16, 1, 0));
  EXPECT_PART(log_, "raise CUKILN_CAPTURE_SIZE");
  EXPECT_FALSE(fs::exists(here().dir));

  EXPECT_FALSE(capture({.dir = scratch_.write("file", "")}, shift, {}, data, data, 1, 1, 0));
  EXPECT_PART(log_, "cannot make the folder");
  EXPECT_COMPUTED(data.download()[0], 3.0F);
  if (!on_gpu()) {
    EXPECT_EQ(fake_driver()->launches().size(), 2U);
  }
}

TEST_F(JobCapture, WhatCannotBeFollowedIsNamed) {
  int on_host = 0;
  capture(here(), program().kernel("rows<int, 0>"), {}, Rows{&on_host, 1});
  EXPECT_PART(log_, "'r.out' points into no allocation");
  EXPECT_PART(text_of("rows.json"), "// 'r.out' points into no allocation");
  EXPECT_TRUE(replays("rows.json"));
}

TEST_F(JobCapture, AStreamCaptureIsLeftValidAndALaterLaunchIsTaken) {
  const ScopedVariable name("CUKILN_CAPTURE", "shift");
  const ScopedVariable dir("CUKILN_CAPTURE_DIR", here().dir.c_str());
  const Current current;
  const auto data = ramp(1);
  const auto shift = program().kernel("shift");
  const auto stream = new_stream();
  const auto other = new_stream();
  const auto graph = captured(stream.get(), [&] {
    shift.launch({.stream = stream.get()}, data, data, 1, 1, 0);
    EXPECT_FALSE(fs::exists(here().dir));
    shift.launch({.stream = other.get()}, data, data, 1, 2, 0);
  });
  replay(graph, stream.get());
  EXPECT_COMPUTED(data.download()[0], 4.0F);
  EXPECT_PART(log_, "waiting for a later launch");
  EXPECT_PART(text_of("shift.json"), "2.0");
}

}  // namespace
}  // namespace cukiln::test
