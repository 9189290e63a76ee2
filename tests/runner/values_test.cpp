#include <cmath>
#include <limits>

#include "common/expect.hpp"
#include "mutation.hpp"
#include "runner/arrays/npy.hpp"
#include "runner/arrays/text_file.hpp"
#include "runner/device/float8.hpp"
#include "runner/job/value.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "tuning/expression/expression.hpp"

namespace cukiln::runner {
namespace {

using test::throws;

TEST(Element, HoldsExactlyTheRangeOfItsDtype) {
  const auto holds = [](const std::string& text, const char* dtype) {
    const Number number = tuning::evaluate(text, {});
    const Scalar scalar = parse_dtype(dtype);
    if (throws<ArgumentError>([&] { encode_number(number, scalar); })) return false;
    EXPECT_EQ(as_whole(decode_number(encode_number(number, scalar), scalar)), as_whole(number));
    return true;
  };
  EXPECT_TRUE(holds("-128", "char") && holds("127", "int8_t") && holds("255.0", "unsigned char"));
  EXPECT_TRUE(holds("18446744073709551615", "std::size_t") && holds("-1", "long long int"));
  EXPECT_TRUE(holds("65504", "half") && holds("-inf", "bfloat16") && holds("1", "bool"));
  EXPECT_FALSE(holds("128", "int8") || holds("-1", "uint64") ||
               holds("9223372036854775808", "int64"));
  EXPECT_FALSE(holds("1.5", "int") || holds("nan", "int") || holds("2", "bool"));
  EXPECT_FALSE(holds("70000", "float16") || holds("1e39", "float"));
  EXPECT_TRUE(holds("448", "__nv_fp8_e4m3") && holds("inf", "float8_e5m2"));
  EXPECT_FALSE(holds("480", "float8_e4m3fn") || holds("inf", "float8_e4m3fn"));
  EXPECT_TRUE(holds("1e39", "std::complex<double>") && !holds("1e39", "complex64"));
}

TEST(Element, ComplexOneIsItsTwoParts) {
  std::string bytes;
  append_element(bytes, {1.0, -2.0}, Scalar::complex64);
  EXPECT_EQ(bytes, std::string("\0\0\x80\x3F\0\0\0\xC0", 8));
  EXPECT_EQ(element_from(bytes, Scalar::complex64).imaginary, Number(-2.0));
}

TEST(Float8, GpusConversionsAgreeWithTheHostsAndSaturate) {
  using device::Real;
  for (const auto& [real, dtype] : {std::pair(Real::float8_e4m3fn, Scalar::float8_e4m3fn),
                                    std::pair(Real::float8_e5m2, Scalar::float8_e5m2)}) {
    for (int bits = 0; bits < 256; ++bits) {
      const double value = decode_real(bits, dtype);
      ASSERT_EQ(std::isnan(device::from_float8(real, bits)), std::isnan(value)) << bits;
      if (std::isnan(value)) continue;
      ASSERT_EQ(device::from_float8(real, bits), value);
      ASSERT_EQ(device::to_float8(real, value), bits);
      const double tie = (value + decode_real(bits + 1, dtype)) / 2;
      if (!std::isfinite(tie)) continue;
      for (const double near : {tie, tie * (1 - 1e-15), tie * (1 + 1e-15)}) {
        ASSERT_EQ(device::to_float8(real, near), encode_real(near, dtype)) << near;
      }
    }
    EXPECT_TRUE(std::isnan(device::from_float8(real, device::to_float8(real, std::nan("")))));
  }
  EXPECT_EQ(device::to_float8(Real::float8_e4m3fn, -1e300), 0xFE);
  EXPECT_EQ(device::to_float8(Real::float8_e5m2, 1e6), 0x7B);
}

TEST(TextFile, NumbersAndLinesAreText) {
  using namespace std::string_view_literals;
  for (const auto text : {"1.000000000000000000e+00\n"sv, "1 2 3 4\n"sv, "1\n1\n1\n1\n"sv,
                          "x,y\r\n1,2\r\n3,4\r\n"sv, "[1, -2.5, +3, nan]"sv,
                          "\xEF\xBB\xBF"
                          "1;2;3"sv,
                          "\xFF\xFE"
                          "1\0\n\0"sv,
                          "The first line.\nThe second.\n"sv}) {
    EXPECT_TRUE(looks_like_text(text)) << text;
  }
}

TEST(TextFile, ElementsWhoseBytesArePrintableAreNot) {
  std::mt19937 random(4);
  for (const Scalar dtype : {Scalar::float16, Scalar::bfloat16, Scalar::float32, Scalar::float64}) {
    for (int hundredths = 0; hundredths < 1000; ++hundredths) {
      std::string repeated;
      std::string varied;
      for (int n = 0; n < 16; ++n) {
        append_element(repeated, {hundredths / 100.0}, dtype);
        append_element(varied, {0.625 + static_cast<double>(random() % 375) / 1000}, dtype);
      }
      ASSERT_FALSE(looks_like_text(repeated)) << scalar_name(dtype) << " " << hundredths;
      ASSERT_FALSE(looks_like_text(varied)) << scalar_name(dtype) << " " << hundredths;
    }
  }
}

TEST(NpyHeader, RandomOnesReadBack) {
  std::mt19937 random(3);
  for (int n = 0; n < 500; ++n) {
    const auto dtype = static_cast<Scalar>(1 + random() % static_cast<unsigned>(kLastScalar));
    if (dtype == Scalar::float8_e5m2) continue;  // a header does not tell it from the other fp8
    Shape shape(random() % 6);
    for (auto& side : shape) side = static_cast<std::int64_t>(random() % 1000);
    const std::string bytes = npy_header(dtype, shape);
    const NpyHeader header = parse_npy_header(bytes);
    ASSERT_EQ(std::tie(header.dtype, header.shape), std::tie(dtype, shape));
    ASSERT_TRUE(header.size == bytes.size() && header.size % 64 == 0);
  }
}

TEST(NpyHeader, DamagedOneIsRefusedOrLiesWithinTheFile) {
  const auto parse = [](const std::string& bytes) {
    ASSERT_LE(parse_npy_header(bytes).size, bytes.size());
  };
  const auto file = npy_header(Scalar::float32, {40000, 300000}) + std::string(16, ' ');
  EXPECT_GT(test::refused_mutations(file, 3000, parse), 1000);
}

}  // namespace
}  // namespace cukiln::runner
