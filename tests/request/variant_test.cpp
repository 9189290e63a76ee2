#include "request/variant.hpp"

#include <gtest/gtest.h>

#include <cukiln/error.hpp>
#include <random>

#include "request/names.hpp"

namespace cukiln::compile {
namespace {

constexpr std::string_view kVariantName = "ns::k<int[2]>[a=-3, b=0x3f800000, blockDim=32x4x1]";

TEST(VariantName, SaysTheKernelAndItsConstants) {
  const Variant variant = Variant::parse(kVariantName);
  EXPECT_EQ(variant.kernel, "ns::k<int[2]>");
  EXPECT_EQ(variant.values.at(0).bits, 0 - std::uint64_t{3});
  EXPECT_EQ(variant.values.at(1).bits, 0x3f800000U);
  EXPECT_EQ(variant.block, (std::array<std::uint64_t, 3>{32, 4, 1}));
  EXPECT_EQ(canonical_name("&ns::k< int[2] > [a = -3,b=0x3F800000,blockDim=32x4x1]"), kVariantName);
}

TEST(VariantName, AMalformedOneIsRefused) {
  for (const char* name :
       {"k[]", "k]", "[a=1]", "k[a]", "k[a=]", "k[a=1.5]", "k[a=1, a=2]", "k[a=1][b=2]",
        "k[blockDim=0x1x1]", "k[a;=1]", "k[a=-9223372036854775809]"}) {
    EXPECT_THROW(canonical_name(name), ArgumentError) << name;
  }
}

TEST(VariantName, ADamagedOneIsRefusedOrReadsBackTheSame) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string name(kVariantName);
    name[random() % (name.size() - 1)] = kVariantName[random() % kVariantName.size()];
    try {
      const std::string spelled = Variant::parse(name).name();
      EXPECT_EQ(Variant::parse(spelled).name(), spelled) << name;
    } catch (const ArgumentError& error) {
      EXPECT_NE(std::string_view(error.what()).find(name), std::string_view::npos);
    }
  }
}

}  // namespace
}  // namespace cukiln::compile
