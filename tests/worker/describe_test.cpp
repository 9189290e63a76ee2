#include <random>

#include "compile/fixture.hpp"
#include "request/names.hpp"

namespace cukiln::test {
namespace {

std::string signature_of(const Kernel& kernel) {
  std::vector<std::string> params;
  for (const auto& it : kernel.info().params)
    params.push_back(formatted("{} {}:{}", it.type, it.name, it.size));
  return joined(params);
}

using Describe = CompileTest;

TEST_F(Describe, SignaturesHaveTrueTypesAndNames) {
  const Program all = program(R"(
    using real = double;
    struct Pair { int a; real b; };
    extern "C" __global__ void plain(const real* __restrict__ x, Pair pair, bool) {}
    namespace ns { template <class T, class... Rest> __global__ void pack(T* out, Rest... rest) {} }
    namespace { __global__ void hidden(unsigned char byte) {} }
    #define KERNEL(name) extern "C" __global__ void name(float gain) {}
    KERNEL(generated))");
  EXPECT_EQ(signature_of(all.kernel("plain")), "const double* x:8, Pair pair:16, bool :1");
  EXPECT_EQ(signature_of(all.kernel("ns::pack", {type<float>, type<int>, "short"})),
            "float* out:8, int rest[0]:4, short rest[1]:2");
  EXPECT_EQ(signature_of(all.kernel("hidden")), "unsigned char byte:1");
  EXPECT_EQ(all.kernel("generated").info().params.at(0).type, "float");
  EXPECT_EQ(all.module().templates(), std::vector<std::string>{"ns::pack"});
}

TEST_F(Describe, OnlyAPointerToConstElementsIsConst) {
  struct Case {
    const char* type;
    bool is_pointer;
    bool is_const;
    Scalar scalar;
  };
  constexpr Scalar kFloat = Scalar::float32;
  constexpr Scalar kAddress = Scalar::uint64;
  const std::vector<Case> cases{
      {"const float* @", true, true, kFloat},
      {"const volatile float* @", true, true, kFloat},
      {"volatile float* @", true, false, kFloat},
      {"const float* __restrict__ @", true, true, kFloat},
      {"float* const @", true, false, kFloat},
      {"float* const __restrict__ @", true, false, kFloat},
      {"const float @[]", true, true, kFloat},
      {"const float @", false, false, kFloat},
      {"const float** @", true, false, kAddress},
      {"float* const* @", true, false, kAddress},
      {"const float* const* @", true, false, kAddress},
      {"const float* const __restrict__* @", true, false, kAddress},
      {"const Box<int*>* @", true, true, Scalar::other},
      {"Box<const int*>* @", true, false, Scalar::other},
      {"Box<const int>* @", true, false, Scalar::other},
      {"Box<const int*> @", false, false, Scalar::other},
      {"const Box<int>** @", true, false, kAddress},
      {"const void* @", true, true, Scalar::other},
      {"const float (*@)[4]", true, true, Scalar::other},
      {"float (*@)[4][2]", true, false, Scalar::other},
      {"const float* (*@)[4]", true, false, Scalar::other},
      {"const Box<int> (*@)(int)", true, false, Scalar::other},
      {"void (*const* @)(int)", true, false, Scalar::other},
      {"Input @", true, true, kFloat},
      {"const Output @", true, false, kFloat},
      {"const Output* @", true, false, kAddress},
      {"constant* @", true, false, Scalar::other},
  };
  std::vector<std::string> params;
  params.reserve(cases.size());
  for (const Case& it : cases)
    params.push_back(replaced(it.type, "@", formatted("p{}", params.size())));
  const Program all = program(
      formatted("template <class T> struct Box {{ T it; }}; struct constant {{ int it; }};\n"
                "typedef const float* Input; typedef float* Output;\n"
                "__global__ void plain({0}) {{}}\n extern \"C\" __global__ void in_c({0}) {{}}\n"
                "template <int> __global__ void generic({0}) {{}}",
                joined(params)));
  for (const char* name : {"plain", "in_c", "generic<1>"}) {
    const KernelInfo info = all.kernel(name).info();
    for (std::size_t at = 0; at < cases.size(); ++at) {
      const ParamInfo& param = info.params.at(at);
      EXPECT_EQ(std::tie(param.is_pointer, param.is_const, param.scalar),
                std::tie(cases[at].is_pointer, cases[at].is_const, cases[at].scalar))
          << name << ": " << cases[at].type << " is spelled " << param.type;
    }
  }
}

TEST_F(Describe, OverloadsGoByTheirSignatures) {
  const Program both = program("__global__ void k(int*) {}\n__global__ void k(float*) {}\n");
  EXPECT_TRUE(throws<CompileError>([&] { both.kernel("k"); }, {"k(int*)", "k(float*)"}));
  EXPECT_EQ(both.kernel("k(float *)").info().params.at(0).type, "float*");
}

TEST_F(Describe, FloatingPointTemplateArgumentIsExact) {
  const Program scaled = program("template <float F> __global__ void k(float* p) { *p = F; }");
  EXPECT_TRUE(mentions(scaled.kernel("k", {0.1F}).info().ptx, {"1036831949"}));
}

TEST_F(Describe, AVariantsConstantMustFitItsParameter) {
  const Program all = program(R"(
    enum class Mode : short { fast };
    template <class T> __global__ void k(T* out, T n) { *out = n; })");
  for (const char* name :
       {"k<signed char>[n=-128]", "k<signed char>[n=0xff]", "k<unsigned char>[n=255]",
        "k<bool>[n=1]", "k<long>[n=-9223372036854775808]",
        "k<unsigned long>[n=18446744073709551615]", "k<Mode>[n=-3]", "k<float>[n=0]"}) {
    EXPECT_EQ(all.kernel(name).info().name, name);
  }
  EXPECT_TRUE(mentions(all.kernel("k<float>[n=0x40000000]").info().ptx, {"1073741824"}));
  for (const auto& [name, why] : {std::pair{"k<char>[n=300]", "'char', which can't hold 300"},
                                  {"k<signed char>[n=128]", "can't hold 128"},
                                  {"k<short>[n=-32769]", "can't hold -32769"},
                                  {"k<unsigned>[n=-1]", "can't hold -1"},
                                  {"k<long>[n=9223372036854775808]", "can't hold 92"},
                                  {"k<int>[n=0x100000000]", "can't hold 0x100000000"},
                                  {"k<bool>[n=2]", "can't hold 2"},
                                  {"k<Mode>[n=65536]", "can't hold 65536"},
                                  {"k<float>[n=2]", "for 2, write n=0x40000000"},
                                  {"k<double>[n=-1]", "write n=0xbff0000000000000"},
                                  {"k<float>[n=0x3ff0000000000000]", "can't hold"}}) {
    const std::string wanted = name;
    EXPECT_TRUE(throws<CompileError>([&] { all.kernel(wanted); }, {"parameter 'n'", why})) << name;
  }
}

TEST_F(Describe, ResourcesComeFromTheAssembler) {
  const Kernel kernel = program(R"(__global__ void k(int* p) {
    __shared__ int tile[100];
    int local[512];
    for (int i = 0; i < p[0]; ++i) local[i] = p[i] + i;
    tile[threadIdx.x] = local[p[64]];
    __syncthreads();
    *p = tile[p[65]];
  })")
                            .kernel("k");
  EXPECT_GT(kernel.info().registers, 0);
  EXPECT_EQ(kernel.info().shared_bytes, 400U);
  EXPECT_EQ(kernel.info().local_bytes, 2048U);
  EXPECT_EQ(kernel.info().log, "");
}

TEST_F(Describe, ErrorsShowTheUsersLineAndNothingOfOurs) {
  try {
    program("template <class T>\n__global__ void k(T* p) { p->missing(); }\n").kernel("k<int>");
    FAIL();
  } catch (const CompileError& error) {
    EXPECT_TRUE(mentions(error.log(), {"k.cu(2)", "p->missing()"}));
    EXPECT_FALSE(contains(error.log(), "__nv_name_map") || contains(error.log(), "cukiln"))
        << error.log();
  }
}

TEST_F(Describe, UnknownArchitectureListsTheKnownOnes) {
  options.arch = "sm_11";
  EXPECT_TRUE(throws<ArgumentError>([&] { program(kFill).kernel("fill<1>"); }, {"sm_11", "sm_80"}));
}

TEST_F(Describe, PtxIsAssembledAndItsMistakesHaveALine) {
  const std::string start = ".version 7.0\n.target sm_75\n.address_size 64\n";
  const Kernel kernel =
      program(Source::text("k.ptx", start + ".entry k(.param .u32 n) { ret; }")).kernel("k");
  EXPECT_EQ(signature_of(kernel), ".u32 n:4");
  EXPECT_GT(kernel.info().registers, 0);
  EXPECT_TRUE(throws<CompileError>(
      [&] { program(Source::text("k.ptx", start + ".entry k() { nonsense; }")).kernel("k"); },
      {"k.ptx", "line 4"}));
}

TEST(Names, SpacingDoesNotMatter) {
  const std::vector<std::string> tokens{"ns", "::", "k", "<", "unsigned int", ",", "-",
                                        "1",  ",",  "A", "<", "char",         "*", ">",
                                        ",",  "2",  ">"};
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string name;
    for (const auto& token : tokens)
      name += std::string(random() % 3, random() % 2 == 0 ? ' ' : '\t') + token;
    ASSERT_EQ(compile::canonical_name(name), "ns::k<unsigned int, -1, A<char*>, 2>") << name;
  }
}

TEST(Names, CanonicalSpellingIsStable) {
  constexpr std::string_view kLetters = "ab1 <>,:*-+()=.";
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    std::string name = "k";
    for (auto length = random() % 12; length-- > 0;) name += kLetters[random() % kLetters.size()];
    const std::string once = compile::canonical_name(name);
    ASSERT_EQ(compile::canonical_name(once), once) << name;
  }
}

TEST(Names, WhatIsNoNameIsRefused) {
  for (const char* name : {"", "  ", "k<1>\n#include <x>"}) {
    EXPECT_TRUE(throws<ArgumentError>([&] { compile::canonical_name(name); })) << name;
  }
}

}  // namespace
}  // namespace cukiln::test
