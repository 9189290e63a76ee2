// Structs, vectors and enums as arguments: what is compared, and what a refusal says.
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <vector_types.h>

#include <array>
#include <complex>

#include "runtime/fixture.hpp"

// The same declarations on both sides.
#define SHARED_TYPES(...) \
  __VA_ARGS__             \
  constexpr const char* kSharedTypes = #__VA_ARGS__;

namespace cukiln::test {
namespace {

// clang-format off
SHARED_TYPES(
struct Params { float scale; int count; };
struct Nested { char tag; Params inner[2]; Params* next; };
struct Shifted { char first; alignas(2) char second; int third; };
struct __attribute__((packed)) Packed { char tag; double value; };
struct Derived : Params { short extra; };
struct Tagged { int kind; union { int whole; float real; }; unsigned flag : 1; };
struct Weights { int size; float values[1000]; float bias; int step; };
struct Node { Node* next; float* data; };
template <class T> struct Grid { T* data; int size; };
template <class T> class Hidden { public: T* get() { return data_; } private: T* data_ = nullptr; };
template <class T, int R, int C> class Matrix { public: T* get() { return data_; } private: T data_[R * C]{}; };
struct Holder { int size; Hidden<float> view; };
struct Point { Point() {} float x = 0, y = 0, z = 0; };
struct Ray : Point { int depth; };
struct Last final { float scale; int count; };
enum class Level : unsigned char { low, high };
enum Color { red, green };
)
// clang-format on

struct Mirror {
  float a;
  int b;
};
struct Swapped {
  int count;
  float scale;
};
template <class... Members>
struct Struct;
template <class A, class B>
struct Struct<A, B> {
  A a;
  B b;
};
template <class A, class B, class C>
struct Struct<A, B, C> {
  A a;
  B b;
  C c;
};

template <class T>
T* const kNull = nullptr;

class Types : public JitTest {
 protected:
  /// Empty if a parameter of this type takes the argument.
  std::string refusal(const std::string& type, const Argument& given) const {
    return refusal(shared_.kernel("take", {type}), given);
  }

  static std::string refusal(const Kernel& kernel, const Argument& given) {
    try {
      kernel.prepare().set_param(0, given);
      return {};
    } catch (const ArgumentError& error) {
      return error.what();
    }
  }

  Program shared_ = program(
      (std::string(kSharedTypes) + "template <class T> __global__ void take(T value) {}").c_str());
};

TEST_F(Types, StructOfTheSameMembersIsTakenUnderAnyName) {
  EXPECT_EQ(refusal("Params", Params{}), "");
  EXPECT_EQ(refusal("Params", Mirror{}), "");
  EXPECT_EQ(refusal("const Params*", kNull<Mirror>), "");
  EXPECT_EQ(refusal("Nested", Nested{}), "");
  EXPECT_EQ(refusal("Shifted", Shifted{}), "");
  EXPECT_EQ(refusal("Packed", Packed{}), "");
  EXPECT_EQ(refusal("Derived", Struct<float, int, short>{}), "");
  EXPECT_EQ(refusal("Tagged", Tagged{}), "");
  EXPECT_EQ(refusal("Weights", Weights{}), "");
  EXPECT_EQ(refusal("Node*", kNull<Node>), "");
  EXPECT_EQ(refusal("Grid<double>", Struct<CUdeviceptr, int>{}), "");
  EXPECT_EQ(refusal("Point", Struct<float, float, float>{}), "");
}

TEST_F(Types, RefusalNamesTheMemberThatDiffers) {
  EXPECT_EQ(refusal("Params", Swapped{}),
            "parameter 'value' of take<Params> is 'Params' of 8 bytes, but got 'Swapped' of 8 "
            "bytes: member 'scale' at byte 0 is float32, and the host has int32 there; make the "
            "types agree, or skip the check with Argument::bytes");
  EXPECT_TRUE(mentions(refusal("const Params*", kNull<Swapped>), {"'scale'", "void*"}));
  using SwappedInner = Struct<char, Struct<Params, Swapped>, Params*>;
  EXPECT_TRUE(mentions(refusal("Nested", SwappedInner{}), {"'inner[1].scale'"}));
  using SwappedTarget = Struct<char, Params[2], Swapped*>;
  EXPECT_TRUE(mentions(refusal("Nested", SwappedTarget{}), {"'next'", "'Swapped'"}));
  EXPECT_TRUE(mentions(refusal("Shifted", Struct<char, char, int>{}), {"'second'", "padding"}));
  EXPECT_TRUE(mentions(refusal("Grid<double>", Grid<float>{}), {"'data'", "float64", "float32"}));
  EXPECT_TRUE(mentions(refusal("Derived", Struct<int, float, short>{}), {"'scale'"}));
  EXPECT_TRUE(mentions(refusal("Point", Struct<float, float, int>{}), {"'z'"}));
  EXPECT_TRUE(mentions(refusal("Last", Swapped{}), {"'scale'"}));
  using SwappedEnd = Struct<int, float[1000], Swapped>;
  EXPECT_TRUE(mentions(refusal("Weights", SwappedEnd{}), {"'bias'", "4004"}));
}

TEST_F(Types, ClassThatHidesItsMembersGoesByItsName) {
  EXPECT_EQ(refusal("Hidden<float>", Hidden<float>{}), "");
  EXPECT_EQ(refusal("Holder", Holder{}), "");
  EXPECT_EQ(refusal("Point", Point{}), "");
  EXPECT_EQ(refusal("Ray", Ray{}), "");
  EXPECT_TRUE(mentions(refusal("Hidden<float>", Hidden<int>{}), {"Hidden<int>", "name"}));
  EXPECT_TRUE(mentions(refusal("Holder", Struct<int, Hidden<int>>{}), {"'view'"}));
  EXPECT_NE(refusal("Params", Hidden<float>{}), "");
}

TEST_F(Types, AHiddenMatrixOfFixedSizeTakesItsNumbers) {
  EXPECT_EQ(refusal("Matrix<float, 3, 2>*", kNull<float>), "");
  EXPECT_EQ(refusal("const float*", kNull<Matrix<float, 3, 1>>), "");
  EXPECT_NE(refusal("Matrix<float, 3, 2>*", kNull<int>), "");
  EXPECT_NE(refusal("Matrix<float, 3, 2>*", kNull<double>), "");
  EXPECT_NE(refusal("Hidden<float>*", kNull<float>), "");
}

TEST_F(Types, BytesAndVoidSkipTheCheck) {
  const Swapped swapped{};
  EXPECT_EQ(refusal("Params", Argument::bytes(&swapped, sizeof swapped)), "");
  EXPECT_EQ(refusal("const Params*", kNull<void>), "");
  EXPECT_EQ(refusal("const Params*", kNull<unsigned char>), "");
  EXPECT_EQ(refusal("float*", kNull<std::byte>), "");
  EXPECT_EQ(refusal("void*", kNull<Swapped>), "");
}

TEST_F(Types, VectorsAndEnumsHaveTheirElementsChecked) {
  EXPECT_EQ(refusal("float4*", kNull<float>), "");
  EXPECT_EQ(refusal("float4*", kNull<std::complex<float>>), "");
  EXPECT_EQ(refusal("float*", kNull<float4>), "");
  EXPECT_EQ(refusal("float2", std::array{1.0F, 2.0F}), "");
  EXPECT_NE(refusal("float4*", kNull<double>), "");
  EXPECT_NE(refusal("float4*", kNull<float3>), "");
  EXPECT_NE(refusal("float*", kNull<double2>), "");
  EXPECT_NE(refusal("float2", int2{}), "");

  EXPECT_EQ(refusal("Level", 1), "");
  EXPECT_NE(refusal("Level", -1), "");
  EXPECT_EQ(refusal("Color*", kNull<int>), "");
  EXPECT_NE(refusal("Color*", kNull<float>), "");
  EXPECT_NE(refusal("Color*", kNull<Level>), "");
}

TEST_F(Types, ToolkitsNumbersHaveTheirElementsChecked) {
  const auto all = program(R"(
    #include <cuda_fp8.h>
    #include <cuda/std/complex>
    struct Scaled { __half2 pair; __nv_fp8_e4m3 scale; };
    __global__ void bytes(__nv_fp8_e4m3*) {}
    __global__ void one(__nv_fp8_e4m3) {}
    __global__ void complexes(cuda::std::complex<double>*) {}
    __global__ void scaled(Scaled*) {})");
  EXPECT_EQ(refusal(all.kernel("bytes"), kNull<__nv_fp8_e4m3>), "");
  EXPECT_EQ(refusal(all.kernel("bytes"), kNull<std::uint8_t>), "");
  EXPECT_NE(refusal(all.kernel("bytes"), kNull<__nv_fp8_e5m2>), "");
  EXPECT_EQ(refusal(all.kernel("one"), 448), "");
  EXPECT_NE(refusal(all.kernel("one"), 500.0), "");
  EXPECT_EQ(refusal(all.kernel("complexes"), kNull<std::complex<double>>), "");
  EXPECT_EQ(refusal(all.kernel("complexes"), Argument::pointer(nullptr, Scalar::complex128)), "");
  EXPECT_NE(refusal(all.kernel("complexes"), kNull<std::complex<float>>), "");
  using Halves = Struct<__half, __half, Struct<__nv_fp8_e5m2, char>>;
  EXPECT_TRUE(mentions(refusal(all.kernel("scaled"), kNull<Struct<Halves, short>>), {"'scale'"}));
}

TEST_F(Types, KernelsThatAreNoTemplatesAreCheckedToo) {
  const auto all = program(R"(
    typedef struct { float scale; int count; } Plain;
    extern "C" __global__ void in_c(const __grid_constant__ Plain plain) {}
    namespace outer { namespace {
    struct Local { float scale; int count; };
    __global__ void twice(Local local) {}
    __global__ void twice(const Local* __restrict__ local, int = 0) {}
    } })");
  for (const char* name : {"in_c", "outer::twice(outer::Local)"}) {
    EXPECT_EQ(refusal(all.kernel(name), Mirror{}), "") << name;
    EXPECT_TRUE(mentions(refusal(all.kernel(name), Swapped{}), {"'scale'"})) << name;
  }
  EXPECT_NE(refusal(all.kernel("outer::twice(const outer::Local*, int)"), kNull<Swapped>), "");
  EXPECT_EQ(all.kernel("in_c").info().log, "");
  EXPECT_EQ(all.module().ptx().find("cukiln"), std::string::npos);
}

TEST_F(Types, LayoutGivenAtRunTimeIsComparedAlike) {
  std::array members{Member{.offset = 0, .scalar = Scalar::float32},
                     Member{.offset = 4, .scalar = Scalar::int32}};
  const Layout layout{8, members};
  const Params value{};
  EXPECT_EQ(refusal("Params", Argument::record(&value, layout)), "");
  EXPECT_EQ(refusal("const Params*", Argument::pointer(nullptr, layout)), "");
  members[1].scalar = Scalar::float32;  // at the address of a layout that was accepted
  EXPECT_TRUE(mentions(refusal("Params", Argument::record(&value, layout)), {"'count'"}));
  members[1].offset = 6;
  EXPECT_TRUE(mentions(refusal("Params", Argument::record(&value, layout)), {"byte 6", "outside"}));
}

TEST_F(Types, RefusalOfALongTypeIsShort) {
  std::string type = "Params";
  for (int depth = 0; depth < 60; ++depth) type.insert(0, "Grid<").append(">");
  const std::string message = refusal(type, Struct<int, int, long>{});
  EXPECT_TRUE(mentions(message, {"'data'"}));
  EXPECT_LT(message.size(), 500U);
}

template <class T>
struct Box {
  T value;
};
struct Undefined;
struct TakesAnything {
  TakesAnything() = default;
  template <class T>
  TakesAnything(T source) : value(source.value) {}
  int value = 0;
};

TEST_F(Types, TypeThatCannotBeLookedIntoStopsNoCompile) {
  const auto lazy = program(R"(
    template <class T> struct Box { T value; };
    struct Undefined;
    struct Odd { Box<Undefined>* box; int size; };
    __global__ void take(Odd odd) {})");
  EXPECT_EQ(refusal(lazy.kernel("take"), Struct<Box<Undefined>*, int>{}), "");
  EXPECT_EQ(lazy.kernel("take").info().log, "");
  EXPECT_EQ(refusal("void*", kNull<Struct<int, TakesAnything>>), "");
}

}  // namespace
}  // namespace cukiln::test
