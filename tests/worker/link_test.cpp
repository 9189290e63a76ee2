#include <random>

#include "common/gpu.hpp"
#include "compile/fixture.hpp"
#include "ptx/cubin.hpp"

namespace cukiln::test {
namespace {

const std::string kCaller =
    "extern __device__ int gain(int);\n__global__ void k(int* p) { *p = gain(*p); }\n";
const std::string kGain = "__device__ int gain(int x) { return 31337 * x; }\n";
const std::string kPrecompiled = kCaller + R"(
  struct Large { int words[1000]; };
  __constant__ float table[4];
  extern "C" __global__ void __launch_bounds__(64) c_kernel(float* out, Large large, short at) { *out = table[large.words[at]]; })";

compile::NvrtcOutput precompiled(const std::string& code, const char* option) {
  return nvrtc().compile({"precompiled.cu", code, {}, {"-arch=sm_80", option}, {}});
}

using Link = CompileTest;

TEST_F(Link, ResultIsCachedUntilAnInputsHeaderChanges) {
  scratch.write("lib/v.h", "#define V 11111\n");
  options.link = {
      scratch.write("lib/gain.cu", "#include \"v.h\"\n__device__ int gain(int) { return V; }\n")};
  options.options = {"-dlto"};
  EXPECT_TRUE(gives(program(kCaller).kernel("k"), 11111, Origin::compiler));
  EXPECT_TRUE(gives(program(kCaller).kernel("k"), 11111, Origin::disk));
  scratch.write("lib/v.h", "#define V 22222\n");
  EXPECT_TRUE(gives(program(kCaller).kernel("k"), 22222, Origin::compiler));
}

TEST_F(Link, TakesPtxAndCubins) {
  const auto gain = precompiled(kGain, "-rdc=true");
  for (const auto& file :
       {scratch.write("gain.ptx", gain.ptx), scratch.write("gain.cubin", gain.cubin)}) {
    options.link = {file};
    EXPECT_GT(program(kCaller).kernel("k").info().registers, 0) << file;
  }
}

TEST_F(Link, InlinesTextIntoPrecompiledLtoIr) {
  options.link = {scratch.write("k.ltoir", precompiled(kCaller, "-dlto").lto_ir)};
  options.options = {"-dlto"};
  const std::string ptx = program(kGain).kernel("k").info().ptx;
  EXPECT_TRUE(mentions(ptx, {"31337"}));
  EXPECT_FALSE(contains(ptx, "call"));
}

TEST_F(Link, KernelsAndVariablesOfACubinAreDescribed) {
  options.link = {scratch.write("k.cubin", precompiled(kPrecompiled, "-rdc=true").cubin)};
  const Module module = program(kGain).module();
  EXPECT_EQ(module.kernel("k").info().params.at(0).type, "int*");
  EXPECT_EQ(module.kernel("c_kernel").info().params.at(1).type, "4000 bytes");
  ASSERT_EQ(module.variables().size(), 1U);
  EXPECT_EQ(module.variables()[0].size, 16U);

  const Kernel declared =
      program(
          kGain +
          "struct Large; extern \"C\" __global__ void c_kernel(float* out, Large large, short at);")
          .kernel("c_kernel");
  EXPECT_EQ(declared.info().params.at(2).type, "short");
  EXPECT_EQ(declared.info().params.at(2).name, "at");
}

TEST_F(Link, MissingAndRepeatedDefinitionsAreNamed) {
  EXPECT_TRUE(throws<CompileError>([&] { program(kCaller).kernel("k"); }, {"gain(int)", "link"}));
  options.link = {Source::text("other.cu", "__device__ int other;")};
  EXPECT_TRUE(throws<CompileError>([&] { program(kCaller).kernel("k"); }, {"gain(int)"}));
  options.link = {Source::text("a.cu", kGain), Source::text("b.cu", kGain)};
  EXPECT_TRUE(throws<CompileError>([&] { program(kCaller).kernel("k"); }, {"gain(int)", "b.cu"}));
}

TEST_F(Link, BadInputsAreNamed) {
  const std::string cut = precompiled(kGain, "-rdc=true").cubin.substr(0, 500);
  for (const auto& file : {scratch / "missing.cubin", scratch.write("gain.txt", kGain),
                           scratch.write("cut.cubin", cut), scratch.write("empty.ltoir", ""),
                           scratch.write("text.fatbin", kGain)}) {
    options.link = {file};
    EXPECT_TRUE(throws<Error>([&] { program(kCaller).kernel("k"); }, {file.filename().string()}));
  }
}

class LinkOnGpu : public DriverTest {
 protected:
  int run(const std::string& code, const ProgramOptions& options) const {
    Buffer<int> value(std::vector<int>{2});
    jit.program(Source::text("k.cu", code), options).kernel("k").launch({}, value);
    return value.download()[0];
  }

  Jit jit{{.disk_cache = false}};
};

TEST_F(LinkOnGpu, CallsAcrossSources) {
  EXPECT_EQ(run(kCaller, {.link = {Source::text("gain.cu", kGain)}}), 62674);
  EXPECT_EQ(run(kCaller, {.options = {"-dlto"}, .link = {Source::text("gain.cu", kGain)}}), 62674);
}

TEST_F(LinkOnGpu, KernelOfACubinUsesItsVariable) {
  const Scratch scratch;
  const std::string arch = "-arch=" + jit.program(Source::text("k.cu", "")).arch();
  const std::string code =
      "__constant__ int bias; extern __device__ int gain(int);\n"
      "__global__ void k(int* p) { *p = gain(bias); }";
  const auto cubin =
      scratch.write("k.cubin", nvrtc().compile({"k.cu", code, {}, {arch, "-rdc=true"}, {}}).cubin);
  const Module module = jit.program(Source::text("gain.cu", kGain), {.link = {cubin}}).module();
  module.write("bias", 3);
  Buffer<int> value(1);
  module.kernel("k").launch({}, value);
  EXPECT_EQ(value.download()[0], 94011);
}

TEST_F(LinkOnGpu, KernelLaunchesAKernel) {
  const std::string code =
      "__global__ void child(int* p) { atomicAdd(p, 1); }\n"
      "__global__ void k(int* p) { child<<<2, 32>>>(p); }";
  EXPECT_EQ(run(code, {.options = {"-rdc=true"}}), 66);
}

TEST(Cubin, AnyBytesGiveViewsIntoThem) {
  const std::string whole = precompiled(kPrecompiled, "-rdc=true").cubin;
  ASSERT_EQ(compile::outline_of_cubin(whole).entries.size(), 2U);
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string bytes = whole;
    for (int edit = 0; edit < 40; ++edit)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    if (round % 4 == 0) bytes.resize(random() % bytes.size());
    for (const auto& entry : compile::outline_of_cubin(bytes).entries) {
      ASSERT_LE(entry.name.data() + entry.name.size(), bytes.data() + bytes.size());
    }
  }
}

}  // namespace
}  // namespace cukiln::test
