#include "common/expect.hpp"
#include "mutation.hpp"
#include "runner/job/job.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

JobText golden_launches() { return read_job_text(GOLDEN_DIR "/version1_launches.json"); }

testing::AssertionResult refuses_change(std::string_view from, std::string_view to,
                                        std::initializer_list<std::string_view> words) {
  JobText text = golden_launches();
  text.json = replaced(text.json, from, to);
  return test::throws<ArgumentError>([&] { resolve(parse_document(text)); }, words);
}

TEST(Launches, GoldenVersion1KeepsItsMeaning) {
  const Job job = resolve(parse_document(golden_launches()));
  const LaunchSpec& shift = job.launches.at(0);
  EXPECT_TRUE(shift.config.grid == Dim3(4) && shift.config.block == Dim3(32) && !shift.problem);
  EXPECT_EQ(std::get<ImageArgument>(shift.args[0]),
            (ImageArgument{0, false, 2, false, Edge::wrap, true}));
  EXPECT_EQ(std::get<ImageArgument>(shift.args[1]), (ImageArgument{1, true, 2}));
  const std::string& wide = std::get<StructArgument>(shift.args[3]).bytes;
  EXPECT_TRUE(wide.size() == 128 && wide[0] == 7 && wide[33] == 3);
  EXPECT_TRUE(job.launches.at(1).problem == Dim3(2000, 3));
  const auto& map = std::get<TensorMapArgument>(job.launches[1].args[0]);
  EXPECT_TRUE(map.array == 2 && map.box == (Shape{1, 8, 32}) && map.swizzle_bytes == 64);
  EXPECT_TRUE(job.as_graph && job.work.bytes == 1600 && job.work.flops == 0);
}

TEST(Launches, DamagedOnesAreRefusedOrResolved) {
  const int refused =
      test::refused_mutations(golden_launches().json, 400, [](const std::string& text) {
        resolve(parse_document({"job.json", "", text}));
      });
  EXPECT_TRUE(refused > 200 && refused < 400) << refused;
}

TEST(Launches, GridCoversTheProblemWithWholeClusters) {
  EXPECT_EQ(grid_covering({1000, 8, 1}, {100, 3}, 4), Dim3(12, 3, 1));
  EXPECT_EQ(grid_covering({0, 8, 1}, {100, 3}, 4), Dim3(0, 3, 1));
}

TEST(Launches, WhatTheHardwareCannotViewIsRefused) {
  EXPECT_TRUE(refuses_change("[1, 8, 32]", "[8, 32]", {"tensor_map.box", "[3, 8, 64]"}));
  EXPECT_TRUE(refuses_change("[1, 8, 32]", "[1, 300, 32]", {"box[1]", "256"}));
  EXPECT_TRUE(refuses_change("[1, 8, 32]", "[1, 8, 4]", {"8 bytes", "multiple of 16"}));
  EXPECT_TRUE(refuses_change("[1, 8, 32]", "[1, 8, 64]", {"128 bytes", "swizzle"}));
  EXPECT_TRUE(refuses_change("[3, 8, 64]", "[3, 8, 63]", {"'tiles'", "126 bytes"}));
  EXPECT_TRUE(refuses_change("int32", "int64", {"args[0].texture", "int64"}));
  EXPECT_TRUE(refuses_change("point", "linear", {"filter", "32-bit integers"}));
  EXPECT_TRUE(refuses_change("point", "nearest", {"point, linear"}));
  EXPECT_TRUE(refuses_change(R"("normalized": true)", R"("normalized": false)", {"edge"}));
  EXPECT_TRUE(refuses_change(R"("channels": 2)", R"("channels": 4)", {"last side"}));
  EXPECT_TRUE(refuses_change(R"("align": 32)", R"("align": 24)", {"power of 2"}));
}

TEST(Launches, ImageIsNotAlsoUsedByAddress) {
  EXPECT_TRUE(refuses_change(R"({"surface": {"buffer": "out", "channels": 2}})", R"("in")",
                             {"'in'", "address"}));
}

}  // namespace
}  // namespace cukiln::runner
