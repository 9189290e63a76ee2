// Templates whose source includes no header for the types that they are given.
#include <complex>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kAxpyWithoutIncludes = R"(
template <class T> __global__ void axpy(T a, const T* x, T* y, int n) {
  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
})";

using NumberTypes = DriverTest;

TEST_F(NumberTypes, HalfAndBfloat16NeedNoInclude) {
  const Program program = program_of(Jit(test_options()), kAxpyWithoutIncludes);
  const auto two_times_one_plus_one = [&](const Kernel& axpy, Scalar scalar, std::uint16_t one) {
    Buffer<std::uint16_t> x(std::vector<std::uint16_t>(2, one));
    Buffer<std::uint16_t> y(std::vector<std::uint16_t>(2, one));
    axpy.launch({.block = 2}, 2.0, Argument::pointer(x.data(), scalar),
                Argument::pointer(y.data(), scalar), 1);
    return y.download();
  };
  const Kernel variant = program.kernel("axpy<__half>").specialize({"a", "n"}, {.wait = true});
  const auto halves = two_times_one_plus_one(variant, Scalar::float16, 0x3C00);
  EXPECT_COMPUTED(halves, std::vector<std::uint16_t>{0x4200, 0x3C00});
  const Kernel generic = program.kernel("axpy<__nv_bfloat16>");
  const auto bfloats = two_times_one_plus_one(generic, Scalar::bfloat16, 0x3F80);
  EXPECT_COMPUTED(bfloats, std::vector<std::uint16_t>{0x4040, 0x3F80});
  EXPECT_TRUE(throws<ArgumentError>([&] { two_times_one_plus_one(generic, Scalar::float16, 0); },
                                    {"const __nv_bfloat16*", "float16"}));
}

TEST_F(NumberTypes, ComplexNeedsNoInclude) {
  using Complex = std::complex<float>;
  const Kernel axpy = program_of(Jit(test_options()), kAxpyWithoutIncludes)
                          .kernel("axpy<cuda::std::complex<float>>");
  Buffer<Complex> x(std::vector<Complex>(1, Complex(3, 4)));
  Buffer<Complex> y(std::vector<Complex>(1, Complex(1, 1)));
  axpy.launch({}, Complex(1, 2), x, y, 1);
  EXPECT_COMPUTED(y.download().at(0), Complex(-4, 11));
  EXPECT_TRUE(throws<ArgumentError>([&] { axpy.launch({}, 2.0, x, y, 1); }, {"parameter 'a'"}));
}

}  // namespace
}  // namespace cukiln::test
