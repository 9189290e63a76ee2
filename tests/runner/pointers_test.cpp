#include <cstring>

#include "common/expect.hpp"
#include "mutation.hpp"
#include "runner/job/job.hpp"
#include "runner/run/binding.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

JobText golden_pointers() { return read_job_text(GOLDEN_DIR "/version1_pointers.json"); }

Job pointers_with(std::string_view from, std::string_view to) {
  JobText text = golden_pointers();
  text.json = replaced(text.json, from, to);
  return resolve(parse_document(text));
}

testing::AssertionResult refuses_pointers(std::string_view from, std::string_view to,
                                          std::initializer_list<std::string_view> words) {
  return test::throws<ArgumentError>([&] { pointers_with(from, to); }, words);
}

// As in `8:1004`: the place, and the address there if array n starts at 1000 n.
std::string relocated(const std::vector<Relocation>& relocations, const Job& job) {
  std::vector<void*> addresses;
  for (ArrayId id = 0; id < job.arrays.size(); ++id) {
    addresses.push_back(reinterpret_cast<void*>(1000 * id));
  }
  std::vector<std::string> words;
  for (const auto& relocation : relocations) {
    const std::string bytes = bytes_of(relocation, {job.arrays, addresses});
    std::uint64_t address = 0;
    std::memcpy(&address, bytes.data(), sizeof address);
    words.push_back(bytes.size() == kTensorMapBytes ? formatted("{}:map", relocation.at)
                                                    : formatted("{}:{}", relocation.at, address));
  }
  return joined(words, " ");
}

TEST(Pointers, GoldenVersion1KeepsItsMeaning) {
  const Job job = resolve(parse_document(golden_pointers()));
  EXPECT_TRUE(job.arrays.at(0).dtype == Scalar::uint64 && job.arrays[0].shape == Shape{4});
  EXPECT_EQ(relocated(job.arrays[0].relocations, job), "0:1000 16:1040 24:1120");
  EXPECT_EQ(relocated(job.arrays.at(2).relocations, job), "8:1020 24:1028");
  EXPECT_EQ(relocated(job.arrays.back().relocations, job), "0:1160");
  EXPECT_EQ(std::get<Values>(job.arrays.at(5).init.value()).bytes,
            std::string("\0\x3C\xFE\x20", 4));
  const Sum& sum = job.arrays.at(8).sum.value();
  EXPECT_TRUE(sum.dtype == Scalar::int64 && sum.shape == Shape{4});
  EXPECT_TRUE(sum.length == 5 && sum.step == 4);

  const auto& args = job.launches.at(0).args;
  EXPECT_EQ(relocated({{0, std::get<BufferArgument>(args.at(1))}}, job), "0:1016");
  const auto& params = std::get<StructArgument>(args.at(3));
  EXPECT_TRUE(params.bytes.size() == 192 && params.bytes.substr(16, 2) == "\xFF\x10");
  EXPECT_EQ(relocated(params.relocations, job), "0:1032 64:map");
  const auto& captured = std::get<StructArgument>(args.at(4));
  EXPECT_TRUE(captured.bytes.size() == 24 && captured.bytes[0] == 100 && !captured.members);
  EXPECT_EQ(relocated(captured.relocations, job), "8:1004 16:1024");
  EXPECT_EQ(std::get<StructArgument>(args.at(5)).bytes.substr(0, 2), "\xE8\x03");
  EXPECT_EQ(data_files(job).at(0)->path.filename(), "captured.bin");
  EXPECT_EQ(pointee_of(std::get<BufferArgument>(args.at(6)), job.arrays), Scalar::other);
  EXPECT_EQ(pointee_of(std::get<BufferArgument>(args.at(7)), job.arrays), Scalar::float32);
  EXPECT_EQ(relocated({{0, std::get<BufferArgument>(args[7])}}, job), "0:3008");
}

TEST(Pointers, NestedStructsAreDescribedByTheirOwnMembers) {
  const Job job = pointers_with(
      R"({"bytes": "ff 10"})",
      R"({"struct": [{"dtype": "int16", "value": [1, 2, 3]}, {"buffer": null}, {"buffer": "a"}]})");
  std::vector<std::string> words;
  for (const auto& member : std::get<StructArgument>(job.launches[0].args[3]).members.value()) {
    words.push_back(formatted("{}:{}{}[{}]", member.offset, scalar_name(member.scalar),
                              member.kind == Member::Kind::pointer ? "*" : "", member.count));
  }
  EXPECT_EQ(
      joined(words, " "),
      "0:float32*[1] 8:complex64[1] 16:int16[3] 24:other*[1] 32:float8_e4m3fn*[1] 64:other[128]");
}

TEST(Pointers, BuffersAreReachedThroughOthersEvenInACircle) {
  const Job job = pointers_with(R"(["x", null,)", R"(["a", "rows",)");
  EXPECT_EQ(buffers_reached(job.launches[0], job.arrays), (std::set<ArrayId>{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(buffers_reached(job.launches[1], job.arrays), (std::set<ArrayId>{1, 5, 6, 7, 8}));
}

TEST(Pointers, StayWithinTheirBuffersAndTheirBytes) {
  EXPECT_NO_THROW(pointers_with(R"("offset": 4})", R"("offset": 64})"));
  EXPECT_TRUE(refuses_pointers(R"("offset": 4})", R"("offset": 65})", {"args[1]", "64 elements"}));
  EXPECT_TRUE(refuses_pointers(R"("offset": 4})", R"("offset": -1})", {"args[1].offset"}));
  EXPECT_TRUE(refuses_pointers(R"("count": 2)", R"("count": 4)", {"pointers[2]", "offset 70"}));
  EXPECT_TRUE(refuses_pointers(R"("count": 2)", R"("count": 1e15)", {"1048576"}));
  EXPECT_TRUE(refuses_pointers(R"("stride": 20)", R"("stride": 9223372036854775807)", {"past"}));
  EXPECT_TRUE(refuses_pointers(R"(8, "as")", R"(6, "as")", {"6 bytes", "misaligned"}));
  EXPECT_TRUE(refuses_pointers(R"("at": 24)", R"("at": 32)", {"pointers[0].at", "32 bytes"}));
  EXPECT_TRUE(refuses_pointers(R"("at": 24)", R"("at": 3)", {"multiple of 8"}));
  EXPECT_TRUE(refuses_pointers(R"("at": 24)", R"("at": 8)", {"overlap at byte 8"}));
}

TEST(Pointers, LikelySlipsNameTheirCause) {
  EXPECT_TRUE(refuses_pointers("ff 10", "0xff", {"byte 0", "'0xff'"}));
  EXPECT_TRUE(refuses_pointers("ff 10", "ff 1", {"two hexadecimal digits", "byte 1"}));
  EXPECT_TRUE(refuses_pointers("captured.bin", "version1_linked.cu", {"text", "'bytes'"}));
  EXPECT_TRUE(refuses_pointers(R"("rows": {)", R"("rows": {"dtype": "float", )", {"uint64"}));
  EXPECT_TRUE(
      refuses_pointers(R"("rows": {)", R"("rows": {"expect": {"formula": 0}, )", {"addresses"}));
  EXPECT_TRUE(refuses_pointers(R"({"at": 24, "buffer": "x", "offset": 7})", R"("x")", {R"("at")"}));
  EXPECT_TRUE(refuses_pointers(R"("sum": true, )", "", {"axis", "sum"}));
  EXPECT_TRUE(refuses_pointers(R"("imag": 5)", R"("im": 5)", {"values[3].im"}));
}

TEST(Pointers, DamagedOnesAreRefusedOrStayInBounds) {
  const int refused =
      test::refused_mutations(golden_pointers().json, 800, [](const std::string& text) {
        const Job job = resolve(parse_document({"job.json", GOLDEN_DIR, text}));
        for (const auto& array : job.arrays) {
          for (const auto& relocation : array.relocations) {
            ASSERT_LE(relocation.at + 8, array.count * scalar_size(array.dtype));
            ASSERT_LE(std::get<BufferArgument>(relocation.target).offset,
                      job.arrays.at(relocation.array()).count);
          }
        }
      });
  EXPECT_TRUE(refused > 400 && refused < 800) << refused;
}

TEST(Pointers, RandomBytesReadBackFromHexadecimal) {
  std::mt19937 random(5);
  for (int n = 0; n < 100; ++n) {
    std::string bytes;
    std::string digits;
    for (auto left = 1 + random() % 40; left > 0; --left) {
      const auto byte = static_cast<unsigned char>(random());
      bytes += static_cast<char>(byte);
      digits += random() % 2 == 0 ? formatted("{:02x}", byte) : formatted("{:02X}\\n ", byte);
    }
    const Job job = pointers_with(R"({"buffer": "nodes", "as": "void"})",
                                  formatted(R"({{"bytes": "{}"}})", digits));
    ASSERT_EQ(std::get<StructArgument>(job.launches[0].args[6]).bytes, bytes);
  }
}

}  // namespace
}  // namespace cukiln::runner
