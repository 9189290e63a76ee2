#include <complex>

#include "compile/fixture.hpp"

namespace cukiln::test {
namespace {

const std::string kBareAxpy =
    R"(template <class T> __global__ void axpy(T a, const T* x, T* y, int n) {
  const int i = threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
template <class T> __global__ void copy(const T* x, T* y) { *y = *x; }
)";

using TypeHeaders = CompileTest;

TEST_F(TypeHeaders, ANameBringsInTheHeaderOfItsType) {
  const Program bare = program(kBareAxpy);
  for (const auto& [name, scalar] : {std::pair{"axpy<__half>", Scalar::float16},
                                     {"axpy<half>", Scalar::float16},
                                     {"axpy<::__nv_bfloat16>", Scalar::bfloat16},
                                     {"axpy<cuda::std::complex<float>>", Scalar::complex64},
                                     {"axpy<cuda::std::complex<double>>", Scalar::complex128},
                                     {"copy<__nv_fp8_e4m3>", Scalar::float8_e4m3fn},
                                     {"copy<__nv_fp8_e5m2>", Scalar::float8_e5m2}}) {
    const KernelInfo info = bare.kernel(name).info();
    EXPECT_EQ(info.params.at(0).scalar, scalar) << name;
    EXPECT_EQ(info.params.at(1).scalar, scalar) << name;
    EXPECT_EQ(info.log, "");
  }
  EXPECT_TRUE(mentions(bare.kernel("axpy<__half>[a=0x3c00, n=3]").info().ptx, {"add.f16"}));
  EXPECT_EQ(bare.constant<int>("sizeof(cuda::std::complex<double>) + sizeof(__half)"), 18);
}

TEST_F(TypeHeaders, ComplexArgumentsAreChecked) {
  Launch launch = program(kBareAxpy).kernel("axpy<cuda::std::complex<float>>").prepare();
  const std::complex<float> narrow;
  const std::complex<double> wide;
  launch.set_param("a", narrow);
  launch.set_param("x", &narrow);
  EXPECT_TRUE(throws<ArgumentError>([&] { launch.set_param("a", wide); }, {"complex<float>"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { launch.set_param("x", &wide); },
                                    {"'const cuda::std::complex<float>*'"}));
}

TEST_F(TypeHeaders, TheSourcesMacrosAndNamesKeepTheirMeaning) {
  options.defines = {"val=1", "T=7"};
  const Program own = program(R"(
    #define width 4
    #define value 70000
    #define Element __nv_bfloat16
    __device__ float half(float v) { return v / 2; }
    typedef int nv_bfloat16;
    template <class U, int N> __global__ void k(U* p, nv_bfloat16* q) {
      #pragma unroll width
      for (int i = 0; i < *q; ++i) p[i] += U(half(3));
    #ifdef __CUDA_FP16_H__
      *q = 0;
    #else
      *q = value + N + T + val;
    #endif
    } // no line end)");
  for (const char* name :
       {"k<__half, width>", "k<Element, width>", "k<cuda::std::complex<double>, width>"}) {
    const KernelInfo info = own.kernel(name).info();
    EXPECT_TRUE(mentions(info.ptx, {"70012"})) << name;
    EXPECT_EQ(info.params.at(1).type, "int*");
  }
}

TEST_F(TypeHeaders, OnlyASourceThatLacksTheDefinitionGetsOne) {
  const auto size_in = [&](const std::string& code) {
    return program(code + kBareAxpy).constant<int>("sizeof(__half)");
  };
  EXPECT_EQ(size_in("struct __half { char bytes[7]; };\n"), 7);
  EXPECT_EQ(size_in("namespace own { using __half = double; } using namespace own;\n"), 8);
  EXPECT_EQ(size_in("#define __half float\n"), 4);
  EXPECT_EQ(size_in("struct __half;\n"), 2);
  EXPECT_EQ(size_in("namespace own { using __half = double; }\n"), 2);
  const Program partly = program("#include <cuda_fp16.h>\n" + kBareAxpy);
  EXPECT_EQ(partly.kernel("axpy<__nv_bfloat16>").info().params.at(0).scalar, Scalar::bfloat16);
}

TEST_F(TypeHeaders, OtherNamesOfABatchCompileAsTheyWouldAlone) {
  jit_options.workers = 1;
  const Program sloppy =
      program(kBareAxpy +
              "template <class T> __global__ void sloppy(T* p) { *p = float(__half(*p)); }\n"
              "template <class T> __global__ void calls(T* p) { *p = __float2half(*p); }\n");
  for (const char* name : {"sloppy<float>", "calls<float>"}) {
    EXPECT_TRUE(throws<CompileError>(
        [&] {
          sloppy.prefetch({"axpy<__half>", name});
        },
        {name, "is undefined"}));
  }

  options.include_dirs = {scratch.write("broken/cuda_bf16.h", "#error broken\n").parent_path()};
  const Program bare = program(kBareAxpy);
  EXPECT_TRUE(throws<CompileError>(
      [&] {
        bare.prefetch({"axpy<__nv_bfloat16>", "axpy<float>"});
      },
      {"cannot compile axpy<__nv_bfloat16> of", "after the source"}));
}

TEST_F(TypeHeaders, ErrorsKeepTheirLines) {
  const Program wrong = program("\n\ntemplate <class T> __global__ void k(T* p) { p->missing(); }");
  EXPECT_TRUE(
      throws<CompileError>([&] { wrong.kernel("k<__half>"); }, {"k.cu(3)", "p->missing()"}));
}

TEST_F(TypeHeaders, AHeaderThatAppearsOnTheIncludePathIsAMiss) {
  options.include_dirs = {scratch.write("include/other.h", "").parent_path()};
  const std::string code =
      "template <class T> __global__ void k(int* p) { *p = 70000 + sizeof(T); }";
  EXPECT_TRUE(gives(program(code).kernel("k<__half>"), 70002, Origin::compiler));
  EXPECT_TRUE(gives(program(code).kernel("k<__half>"), 70002, Origin::disk));
  scratch.write("include/cuda_fp16.h", "struct __half { char bytes[5]; };\n");
  EXPECT_TRUE(gives(program(code).kernel("k<__half>"), 70005, Origin::compiler));
}

}  // namespace
}  // namespace cukiln::test
