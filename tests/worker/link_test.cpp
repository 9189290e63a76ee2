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

TEST_F(Link, MathOptionsReachLinkTimeOptimization) {
  const std::string code =
      "__global__ void k(float* p) { p[0] = p[1] * p[2] + p[3]; p[4] = p[5] / p[6]; p[7] = "
      "sqrtf(p[8]); }";
  for (const auto& [flag, instruction] : {std::pair{"", "fma.rn.f32"},
                                          {"--fmad=false", "mul.rn.f32"},
                                          {"--ftz=true", "fma.rn.ftz.f32"},
                                          {"--prec-div=false", "div.full.f32"},
                                          {"--prec-sqrt=false", "sqrt.approx.f32"},
                                          {"--use_fast_math", "fma.rn.ftz.f32"}}) {
    options.options = {"-dlto", flag};
    EXPECT_TRUE(mentions(program(code).kernel("k").info().ptx, {instruction})) << flag;
  }
}

TEST_F(Link, FmadReachesTheAssemblerOfPtx) {
  const Source source = Source::text("k.ptx", R"(.version 8.0
    .target sm_80
    .address_size 64
    .visible .entry k(.param .u64 p) {
      .reg .f32 a, b; .reg .u64 r;
      ld.param.u64 r, [p]; ld.global.f32 a, [r]; ld.global.f32 b, [r+4];
      mul.f32 b, a, b; add.f32 b, b, a; st.global.f32 [r], b;
    })");
  const std::string fused = program(source).module().cubin();
  options.options = {"--fmad=false"};
  const std::string apart = program(source).module().cubin();
  options.options = {"-Xptxas --fmad=false"};
  EXPECT_TRUE(apart != fused && apart == program(source).module().cubin());
}

TEST_F(Link, DcIsLinkedAsRdcIs) {
  options.options = {"-dc"};
  EXPECT_TRUE(throws<CompileError>([&] { program(kCaller).kernel("k"); }, {"gain(int)"}));
  const std::string cubin = program(kCaller + kGain).module().cubin();
  EXPECT_EQ(cubin.at(16), 2) << "the type of the ELF file is not ET_EXEC";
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

TEST_F(LinkOnGpu, FmadSurvivesLinkTimeOptimization) {
  // The product is 2^24 + 2^13 + 1, whose last bit only a fused operation keeps.
  const std::string code =
      "__global__ void k(int* p) { float x = *p + 4095; *p = x * x - 16785408.0f; }";
  EXPECT_EQ(run(code, {.options = {"-dlto"}}), 1);
  EXPECT_EQ(run(code, {.options = {"-dlto --fmad=false"}}), 0);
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
  EXPECT_EQ(run(code, {.options = {"-dc"}}), 66);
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
