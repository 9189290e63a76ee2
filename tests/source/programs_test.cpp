// Ordinary .cu files, through the public classes.
#include "../compile/fixture.hpp"

namespace cukiln::test {
namespace {

const std::string kHostProgram = "#include <iostream>\nint main() { std::cout << 1; }\n";

class Sources : public CompileTest {
 protected:
  testing::AssertionResult fails(const std::string& code,
                                 std::initializer_list<std::string_view> words) {
    return throws<CompileError>([&] { program(code).module(); }, words);
  }
  std::string ptx_of(const std::string& code, std::string_view name = "k") {
    return program(code).kernel(name).info().ptx;
  }
};

TEST_F(Sources, AnEditedHeaderWithHostCodeIsAMiss) {
  const auto file = scratch.write("k.cu", "#include \"lib/a.h\"\n" + kStoreV + kHostProgram);
  scratch.write("lib/a.h", "#pragma once\n#include \"b.h\"\ninline void host() {}\n");
  scratch.write("lib/b.h", "\xEF\xBB\xBF#include <string>\r\nconst int V = 70001;\r\n");
  EXPECT_TRUE(gives(program(Source::file(file)).kernel("k"), 70001, Origin::compiler));
  EXPECT_TRUE(gives(program(Source::file(file)).kernel("k"), 70001, Origin::disk));
  scratch.write("lib/b.h", "const int V = 70002;");
  EXPECT_TRUE(gives(program(Source::file(file)).kernel("k"), 70002, Origin::compiler));
}

TEST_F(Sources, ANewHeaderShadowsAStandardOne) {
  options.include_dirs = {scratch.path()};
  const std::string code = "#include <limits>\n#ifndef V\n#define V 70001\n#endif\n" + kStoreV;
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::compiler));
  scratch.write("limits", "#define V 70002\n");
  EXPECT_TRUE(gives(program(code).kernel("k"), 70002, Origin::compiler));
}

TEST_F(Sources, HeadersInMemoryAndPreIncludesLoseTheirHostCodeToo) {
  options.options = {"-include " + scratch.write("first.h", "int host; const int A = 1;").string()};
  const Source source = Source::text("k.cu", "#include \"lib/a.h\"\n" + kStoreV,
                                     {{"lib/a.h", "#include \"b.h\"\n" + kHostProgram},
                                      {"lib/b.h", "void f() {}\nconst int V = A + 70000;"}});
  EXPECT_TRUE(gives(program(source).kernel("k"), 70001, Origin::compiler));
}

TEST_F(Sources, AHeaderInMemoryFindsItsSiblingFirst) {
  const Source source = Source::text("k.cu", "#include \"sub/a.h\"\n" + kStoreV,
                                     {{"sub/a.h", "#include \"config.h\"\n"},
                                      {"config.h", "#define V 70001\n"},
                                      {"sub/config.h", "#define V 70002\n"}});
  EXPECT_TRUE(gives(program(source).kernel("k"), 70002, Origin::compiler));
}

TEST_F(Sources, AQuoteInAPathBreaksNoLineTable) {
  const auto file = scratch.write("a\"b/k.cu", "#define V 70001\n" + kStoreV);
  for (const char* option : {"-lineinfo", "-G"}) {
    options.options = {option};
    EXPECT_TRUE(gives(program(Source::file(file)).kernel("k"), 70001, Origin::compiler)) << option;
  }
}

TEST_F(Sources, ADateThatNoKernelReachesLeavesTheCacheOn) {
  const std::string code = "// __DATE__\n#define WHEN __TIME__\n#define V 70001\n" + kStoreV +
                           "const char* built() { return __DATE__; }\n";
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::compiler));
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::disk));
}

TEST_F(Sources, APastedTimeIsNotStored) {
  const std::string code =
      "#define CAT(a, b) a##b\n#define V 70001 + (CAT(__TI, ME__)[0] == 'x')\n" + kStoreV;
  program(code).kernel("k");
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::compiler));
}

TEST_F(Sources, ACopiedTreeHasItsOwnPathsInItsCode) {
  const std::string code = "#include <cassert>\n__global__ void k(int* p) { assert(*p); }";
  options.options = {"-lineinfo"};
  for (const std::string folder : {"first", "second"}) {
    const auto file = scratch.write(folder + "/k.cu", code);
    EXPECT_TRUE(mentions(program(Source::file(file)).kernel("k").info().ptx, {folder + "/k.cu"}));
  }
}

TEST_F(Sources, AKernelIsFoundBesideItsLauncherAndByItsParameters) {
  const std::string code = R"(
    template <class T> __global__ void k(T* p) { *p = 70001; }
    template <class T> __global__ void k(T* p, int) { *p = 70002; }
    template <class T> void k(T* p, cudaStream_t s) { k<<<1, 1, 0, s>>>(p); })";
  EXPECT_TRUE(mentions(ptx_of(code, "k<int>(int*)"), {"70001"}));
  EXPECT_TRUE(mentions(ptx_of(code, "k<int>(int*, int)"), {"70002"}));
}

TEST_F(Sources, ATileKernelIsRefusedAsSuch) {
  EXPECT_TRUE(throws<CompileError>([&] { ptx_of("__tile_global__ void k(float* p) {}"); },
                                   {"not Tile kernels"}));
}

TEST_F(Sources, ANameMayUseStandardTypesThatTheFileDoesNot) {
  const auto kernel =
      program("template <class T> __global__ void k(T* p) {}").kernel("k<std::int64_t>");
  EXPECT_EQ(kernel.info().params.at(0).type, "long*");
}

TEST_F(Sources, AMacroCalledTBreaksNoHeaderOfOurs) {
  options.defines = {"T=short"};
  EXPECT_TRUE(mentions(ptx_of("#include <limits>\n"
                              "__global__ void k(int* p) { *p = std::numeric_limits<T>::max(); }"),
                       {"32767"}));
}

TEST_F(Sources, DefaultDeviceKeepsUnannotatedCode) {
  options.options = {"-default-device"};
  EXPECT_TRUE(mentions(
      ptx_of("#include <cstdint>\nint32_t f() { return 70001; }\n#define V f()\n" + kStoreV),
      {"70001"}));
}

TEST_F(Sources, WhatNvccAcceptsBeyondNvrtcCompiles) {
  EXPECT_TRUE(mentions(
      ptx_of("#pragma GCC diagnostic push\n"
             "__device__ inline void check(cudaError_t e) { printf(cudaGetErrorString(e)); }\n"
             "__global__ void k(int* p) { register int r = 70001; *p = r; }\n" +
             kHostProgram),
      {"70001"}));
  EXPECT_FALSE(contains(log(), "warning")) << log();
}

TEST_F(Sources, NarrowingInBracesIsOnlyAWarning) {
  EXPECT_TRUE(mentions(ptx_of("__global__ void k(int* p) { *p = dim3{*p, 70001}.y; }"), {"70001"}));
}

TEST_F(Sources, LinesEndAndContinueAsForGcc) {
  for (const char* lines : {"// old Mac\r#define V 70001\r", "#define V 70000 + \\ \t\r\n 1\r\n",
                            "#define V 70001\n// caf\xE9 \\ \n#undef V\n",
                            "const int VA = 70001;\n#define V V\\\nA\nvoid host() {}\n"}) {
    EXPECT_TRUE(mentions(ptx_of(lines + kStoreV), {"70001"})) << lines;
  }
  EXPECT_TRUE(fails("\r__dev\\\nice__ int a;\r\n__device__ int b = typo;", {"k.cu(4): error"}));
}

TEST_F(Sources, AnAttributeAfterAClassCountsWithNoHostCodeToo) {
  EXPECT_TRUE(
      mentions(ptx_of("typedef struct { char c; } __align__(16) S;\n#define V 70000 + sizeof(S)\n" +
                      kStoreV),
               {"70016"}));
}

TEST_F(Sources, CubAndCurandNeedNoIncludeFolder) {
  options.arch = "compute_80";
  const char* probe = R"(
    #include <cub/version.cuh>
    __global__ void k(int* p) { *p = CUB_VERSION < 200400 ? 1234567 : 0; })";
  if (mentions(ptx_of(probe), {"1234567"}))
    GTEST_SKIP() << "this toolkit's CUB needs a host compiler";
  EXPECT_TRUE(mentions(ptx_of(R"(
    #include <cub/cub.cuh>
    #include <curand_kernel.h>
    __global__ void k(uint64_t* p, curandStatePhilox4_32_10_t* state) {
      __shared__ cub::WarpReduce<uint64_t>::TempStorage temporary;
      *p = cub::WarpReduce<uint64_t>(temporary).Sum(curand(state));
    }
    int main() { size_t n; cub::DeviceReduce::Sum(nullptr, n, (int*)0, (int*)0, 1); })"),
                       {"shfl"}));
}

TEST_F(Sources, AnErrorQuotesTheLineAsItWasWritten) {
  EXPECT_TRUE(fails(kHostProgram + "void f() {} __device__ int x = typo;",
                    {"k.cu(3): error",
                     "\n  void f() {} __device__ int x = typo;\n" + std::string(33, ' ') + "^"}));
}

TEST_F(Sources, MistakesStayErrors) {
  EXPECT_TRUE(fails("#include <mine.h>\n" + kHostProgram, {"k.cu(1)", "mine.h"}));
  for (const std::string name : {"net/layer.h", "parallel/scan.h", "sys/tile.cuh"}) {
    EXPECT_TRUE(fails(formatted("#include \"{}\"\n{}", name, kHostProgram), {"k.cu(1)", name}));
  }
  EXPECT_TRUE(fails("void f() { {\n}\n__global__ void k() {}", {"expected a \"}\""}));
  EXPECT_TRUE(fails("static_assert(sizeof(int) == 2, \"narrow\");" + kHostProgram, {"narrow"}));
  EXPECT_TRUE(fails("int f() { return 1; }\n#define V f()\n" + kStoreV,
                    {"k.cu(1): note: 'f' is a host function", "k.cu(3): note"}));
}

TEST_F(Sources, AHostMemberThatATraitFindsCannotBeRead) {
  EXPECT_TRUE(
      fails("struct A { static inline int count = 3; };\nusing Count = decltype(A::count);\n"
            "__global__ void k(int* p, Count*) { *p = A::count; }",
            {"k.cu(3): error"}));
}

TEST_F(Sources, WhatNvrtcLacksIsNamed) {
  EXPECT_TRUE(fails("__device__ int a\xC2\xA0= 1;", {"k.cu(1)", "no-break space"}));
  EXPECT_TRUE(fails("#define V ({ int a = 1; a; })\n" + kStoreV, {"no statement expressions"}));
  EXPECT_TRUE(fails("#include <thrust/sort.h>\n__global__ void k(int* p) { thrust::sort(p, p); }",
                    {"Thrust's algorithms"}));
}

TEST_F(Sources, AMissingDeviceFunctionIsNotBlamedOnItsParameter) {
  EXPECT_TRUE(
      fails("struct S { S(int) {} };\n__device__ void f(S*);\n__global__ void k() { f(0); }",
            {"'f(S*)'", "link the file"}));
}

TEST_F(Sources, ALinkErrorNamesTheFileOfTheCall) {
  options.options = {"-rdc=true"};
  const auto file =
      scratch.write("caller.cu", "__device__ void f();\n__global__ void k() { f(); }");
  EXPECT_TRUE(throws<CompileError>([&] { program(Source::file(file)).module(); },
                                   {"'f()' in '", "caller.cu'"}));
}

TEST_F(Sources, AnUnknownNameListsTheKernelsThatAreCompiled) {
  const std::string code = kFill + "#define K(name) __global__ void name() {}\nK(made)\n#if 0\n" +
                           "__global__ void gone() {}\n#endif\n" + kHostProgram;
  EXPECT_TRUE(throws<Error>([&] { program(code).kernel("fil<1>"); }, {"are fill<...>, made"}));
}

TEST_F(Sources, InlinePtxMistakesGetAHint) {
  EXPECT_TRUE(fails(R"(__global__ void k(int* p) { asm("st.u32 [%0], 1;" : : "r"(p)); })",
                    {"\"r\" is a 32-bit register"}));
  EXPECT_TRUE(fails(R"(__device__ void wait() { asm volatile("AGAIN: bra AGAIN;"); }
                       __global__ void k() { wait(); wait(); })",
                    {"k.cu(1): note", "make the label local"}));
  EXPECT_TRUE(fails(R"(__global__ void k(int* p) { asm volatile("{ .reg .s32 t; }");
                                                   asm("mov.s32 %0, t;" : "=r"(*p)); })",
                    {"k.cu(2): note", "exists only inside the { }"}));
}

}  // namespace
}  // namespace cukiln::test
