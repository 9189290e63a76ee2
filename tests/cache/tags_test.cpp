#include "cache/tags.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "cache/portable_key.hpp"
#include "cache/version1/formats.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"

namespace cukiln::compile {
namespace {

// It reaches members through `fields`, so one that has no tag fails a round trip.
template <class T>
void randomize(T& value, std::mt19937& random) {
  if constexpr (std::is_enum_v<T>) {
    value = Tags<T>::kValues[random() % Tags<T>::kValues.size()];
  } else if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(random() % 2 * random());
  } else if constexpr (requires { T::fields(value); }) {
    std::apply([&](auto&... member) { (randomize(member, random), ...); }, T::fields(value));
    if constexpr (std::is_same_v<T, Type>) ++value.count;  // it is never 0
  } else if constexpr (requires { value.has_value(); }) {
    if (random() % 2 == 0) randomize(*(value = typename T::value_type{}), random);
  } else {
    // A type holds types, so it must have less than one on average.
    value.resize(std::is_same_v<T, std::vector<Type>> ? random() % 3 / 2 : random() % 3);
    for (auto& element : value) randomize(element, random);
  }
}

TEST(Tags, EveryMemberOfARecipeAndOfAnArtifactIsStored) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Recipe recipe;
    randomize(recipe, random);
    ASSERT_EQ(encode(from_tagged<Recipe>(to_tagged(recipe)).value()), encode(recipe));

    Artifact artifact;
    randomize(artifact, random);
    artifact.is_reproducible = false;
    artifact.anchors.clear();
    artifact.inputs.clear();
    ASSERT_EQ(encode(from_tagged<Artifact>(to_tagged(artifact)).value()), encode(artifact));
  }
}

TEST(Tags, AKernelHasTheBytesOfVersion2) {
  CompiledKernel kernel;
  kernel.symbol = "k";
  kernel.params.push_back({"p", "int*", 8, Param::Kind::pointer, Scalar::int32});
  kernel.resources = {16, 1, 2, 3};
  kernel.max_block = {128};
  kernel.required_block = {4};
  kernel.required_cluster = {2};
  kernel.blocks_are_clusters = true;
  EXPECT_EQ(to_tagged(kernel),
            "\x0A\x01k"
            "\x22\x0F\x0A\x01p\x12\x04int*\x18\x08\x20\x04\x28\x04"
            "\x2A\x08\x08\x10\x10\x01\x18\x02\x20\x03"
            "\x30\x80\x01\x38\x04\x40\x02\x48\x01");
}

TEST(Tags, AnUnknownTagIsSkippedAndAWrongTypeIsRefused) {
  EXPECT_EQ(from_tagged<Variable>("\x7A\x03new\x0A\x01v").value().name, "v");
  EXPECT_FALSE(from_tagged<Variable>("\x08\x01"));
  EXPECT_FALSE(from_tagged<Param>("\x20\x63"));
}

TEST(Tags, DamagedBytesAreRefusedOrReadAsAValueThatRoundTrips) {
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    Recipe recipe;
    randomize(recipe, random);
    std::string bytes = to_tagged(recipe) + "\x10\x01";
    bytes[random() % bytes.size()] = static_cast<char>(random());
    bytes.resize(bytes.size() - random() % 3);
    if (const auto read = from_tagged<Recipe>(bytes)) {
      ASSERT_EQ(encode(from_tagged<Recipe>(to_tagged(*read)).value()), encode(*read));
    }
  }
}

TEST(PortableKey, DiffersWheneverTheOptionsDo) {
  std::mt19937 random(3);
  std::map<Digest, std::string> seen;
  for (int round = 0; round < 2000; ++round) {
    // Only one member differs from the default, so no other can hide that it is not in the key.
    Recipe recipe;
    const auto members = CompileOptions::fields(recipe.options);
    const auto chosen = random() % std::tuple_size_v<decltype(members)>;
    std::size_t at = 0;
    std::apply([&](auto&... it) { ((at++ == chosen ? randomize(it, random) : void()), ...); },
               members);
    const std::string options = encode(recipe.options);
    ASSERT_EQ(seen.try_emplace(portable_key(recipe, {}), options).first->second, options);
  }
}

TEST(Version1, AnArtifactIsReadWhole) {
  const std::string bytes = read_file(GOLDEN_FOLDER "/artifact1.bin").value();
  const Artifact artifact = version1::read_artifact(bytes).value();
  const CompiledKernel& kernel = artifact.entries.at(0);
  EXPECT_EQ(std::tie(artifact.arch, artifact.cubin, artifact.set_aside.at(0),
                     artifact.variables.at(0).size),
            std::make_tuple("sm_90", "cubin", "main", 4U));
  EXPECT_EQ(
      std::tie(kernel.params.at(0).kind, kernel.params[0].scalar, kernel.resources.spill_bytes,
               kernel.max_block.at(0), kernel.required_cluster.at(0)),
      std::make_tuple(Param::Kind::pointer, Scalar::int32, 32U, 128U, 2U));
  EXPECT_EQ(artifact.inputs.at(0).content, digest_of("v"));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_FALSE(version1::read_artifact(bytes.substr(0, size)));
  }
}

}  // namespace
}  // namespace cukiln::compile
