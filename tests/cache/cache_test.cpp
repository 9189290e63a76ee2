#include <algorithm>
#include <filesystem>

#include "compile/fixture.hpp"
#include "store/envelope.hpp"
#include "store/folder.hpp"
#include "support/files.hpp"

namespace cukiln::test {
namespace {

namespace fs = std::filesystem;

class Cache : public CompileTest {
 protected:
  Kernel k(const char* file = "src/k.cu") const {
    return program(Source::file(scratch / file)).kernel("k");
  }
};

TEST_F(Cache, HitStartsNoWorker) {
  EXPECT_TRUE(gives(program(kFill).kernel("fill<1>"), 70001, Origin::compiler));
  const Jit jit(jit_options);
  const auto source = Source::text("k.cu", kFill);
  EXPECT_TRUE(gives(jit.program(source, options).kernel("fill< 1 >"), 70001, Origin::disk));
  EXPECT_TRUE(gives(jit.program(source, options).kernel("fill", {1}), 70001, Origin::memory));
  EXPECT_EQ(jit.stats().workers, 0U);
  EXPECT_EQ(jit.stats().disk_hits, 1U);
}

TEST_F(Cache, EditedNestedHeaderIsAMissThoughSizeAndTimeStay) {
  scratch.write("src/k.cu", "#include <outer.h>\n" + kStoreV);
  scratch.write("inc/outer.h", "#define NAME \"deep/v.h\"\n#include NAME\n");
  const auto header = scratch.write("inc/deep/v.h", "#define V 11111\n");
  options.include_dirs = {scratch / "inc"};
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  scratch.write("inc/unrelated.h", "");
  EXPECT_TRUE(gives(k(), 11111, Origin::disk));

  const auto time = fs::last_write_time(header);
  fs::last_write_time(scratch.write(header, "#define V 22222\n"), time);
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
  EXPECT_TRUE(mentions(log(), {"is a miss", "v.h has changed"}));
  scratch.write(header, "#define V 11111\n");
  EXPECT_TRUE(gives(k(), 11111, Origin::disk));
}

TEST_F(Cache, NewHeaderThatShadowsAnOldOneIsAMiss) {
  scratch.write("src/k.cu", "#include \"lib/v.h\"\n" + kStoreV);
  scratch.write("late/lib/v.h", "#define V 11111\n");
  options.include_dirs = {scratch / "early", scratch / "late"};
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  scratch.write("early/lib/v.h", "#define V 22222\n");
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
  scratch.write("src/lib/v.h", "#define V 33333\n");
  EXPECT_TRUE(gives(k(), 33333, Origin::compiler));
}

TEST_F(Cache, HasIncludeIsAnInput) {
  scratch.write(
      "src/k.cu",
      "#if __has_include(\"flag.h\")\n#define V 22222\n#else\n#define V 11111\n#endif\n" + kStoreV);
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  const auto flag = scratch.write("src/flag.h", "");
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
  fs::remove(flag);
  EXPECT_TRUE(gives(k(), 11111, Origin::disk));
}

TEST_F(Cache, RepointedSymlinkIsAMiss) {
  scratch.write("src/k.cu", "#include \"current/v.h\"\n" + kStoreV);
  scratch.write("one/v.h", "#define V 11111\n");
  scratch.write("two/v.h", "#define V 22222\n");
  fs::create_directory_symlink(scratch / "one", scratch / "src/current");
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  fs::remove(scratch / "src/current");
  fs::create_directory_symlink(scratch / "two", scratch / "src/current");
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
}

TEST_F(Cache, CopiedTreeKeepsItsHitsAndIsCheckedWhereItIsNow) {
  scratch.write("a/src/k.cu", "#include \"../v.h\"\n" + kStoreV);
  scratch.write("a/v.h", "#define V 11111\n");
  EXPECT_TRUE(gives(k("a/src/k.cu"), 11111, Origin::compiler));
  fs::copy(scratch / "a", scratch / "b", fs::copy_options::recursive);
  EXPECT_TRUE(gives(k("b/src/k.cu"), 11111, Origin::disk));
  scratch.write("b/v.h", "#define V 22222\n");
  EXPECT_TRUE(gives(k("b/src/k.cu"), 22222, Origin::compiler));
}

TEST_F(Cache, OutputThatEmbedsAPathHoldsOnlyThere) {
  const std::string code = "#define V sizeof(__FILE__)\n" + kStoreV;
  const auto here = scratch.write("a/k.cu", code).string();
  const auto there = scratch.write("longer/k.cu", code).string();
  EXPECT_TRUE(gives(k("a/k.cu"), static_cast<int>(here.size()) + 1, Origin::compiler));
  EXPECT_TRUE(gives(k("longer/k.cu"), static_cast<int>(there.size()) + 1, Origin::compiler));
}

TEST_F(Cache, OrderOfOptionsAndSuffixOfArchitectureCount) {
  const std::string code = "#define V 11111\n" + kStoreV;
  for (const ProgramOptions& other : {ProgramOptions{.arch = "sm_90", .defines = {"A", "B"}},
                                      ProgramOptions{.arch = "sm_90", .defines = {"B", "A"}},
                                      ProgramOptions{.arch = "sm_90a", .defines = {"A", "B"}}}) {
    options = other;
    EXPECT_TRUE(gives(program(code).kernel("k"), 11111, Origin::compiler));
  }
}

TEST_F(Cache, InMemoryHeadersCountAndIncludeEachOther) {
  const auto with = [&](const char* code) {
    return program(Source::text("k.cu", "#include \"lib/a.h\"\n" + kStoreV,
                                {{"lib/a.h", "#include \"b.h\"\n"}, {"lib/b.h", code}}))
        .kernel("k");
  };
  EXPECT_TRUE(gives(with("#define V 11111\n"), 11111, Origin::compiler));
  EXPECT_TRUE(gives(with("#define V 22222\n"), 22222, Origin::compiler));
}

TEST_F(Cache, ProgramIsASnapshotAndANewOneSeesEdits) {
  scratch.write("v.h", "#define V 11110\n");
  const auto file = scratch.write(
      "k.cu", "#include \"v.h\"\ntemplate <int N> __global__ void k(int* p) { *p = V + N; }\n");
  const Jit jit(jit_options);
  const Program old = jit.program(Source::file(file), options);
  EXPECT_TRUE(gives(old.kernel("k<1>"), 11111, Origin::compiler));
  scratch.write("v.h", "#define V 22220\n");
  const Program fresh = jit.program(Source::file(file), options);
  EXPECT_TRUE(gives(fresh.kernel("k<1>"), 22221, Origin::compiler));
  EXPECT_TRUE(gives(fresh.kernel("k<2>"), 22222, Origin::compiler));
  EXPECT_TRUE(gives(old.kernel("k<2>"), 11112, Origin::compiler));
}

TEST_F(Cache, FailureIsNotRemembered) {
  const auto file = scratch.write("k.cu", "#include \"v.h\"\n" + kStoreV);
  const Program same = program(Source::file(file));
  EXPECT_TRUE(throws<CompileError>([&] { same.kernel("k"); }, {"v.h"}));
  scratch.write("v.h", "#define V 11111\n");
  EXPECT_TRUE(gives(same.kernel("k"), 11111, Origin::compiler));
}

TEST_F(Cache, CodeThatReadsTheClockIsNotStored) {
  const std::string code = "#define V 11111 + (__TIME__[0] == 'x')\n" + kStoreV;
  program(code).kernel("k");
  EXPECT_TRUE(gives(program(code).kernel("k"), 11111, Origin::compiler));
}

// Those that a hit on a `fill` needs. A slow compile stores NVRTC's output too.
std::vector<store::StoredFile> files_needed_for(const char* name, JitOptions reader,
                                                const ProgramOptions& options) {
  const fs::path folder = reader.cache_dir;
  auto files = store::list_files(folder);
  reader.may_compile = false;
  std::erase_if(files, [&](const store::StoredFile& file) {
    const Scratch trial;
    reader.cache_dir = trial / "cache";
    fs::copy(folder, reader.cache_dir, fs::copy_options::recursive);
    fs::remove(reader.cache_dir / fs::relative(file.path, folder));
    return !throws<UnavailableError>(
        [&] { Jit(reader).program(Source::text("k.cu", kFill), options).kernel(name); }, {});
  });
  return files;
}

TEST_F(Cache, EachDamagedFileIsCountedAndReplaced) {
  for (const int damaged : {0, 1}) {
    // From an empty cache, since NVRTC 12.2 never gives the same artifact twice.
    fs::remove_all(jit_options.cache_dir);
    program(kFill).kernel("fill<1>");
    auto files = files_needed_for("fill<1>", jit_options, options);
    ASSERT_EQ(files.size(), 2U);
    std::ranges::sort(files, {}, [](const auto& file) { return fs::file_size(file.path); });
    fs::resize_file(files[damaged].path, fs::file_size(files[damaged].path) - 1);
    const Jit jit(jit_options);
    EXPECT_TRUE(gives(jit.program(Source::text("k.cu", kFill), options).kernel("fill<1>"), 70001,
                      Origin::compiler));
    EXPECT_EQ(jit.stats().damaged_entries, 1U);
    EXPECT_TRUE(gives(program(kFill).kernel("fill<1>"), 70001, Origin::disk));
  }
}

TEST_F(Cache, WholeEntryWithAnotherArtifactsPayloadIsDamaged) {
  const auto artifact_in = [&](const fs::path& folder, const char* name) {
    jit_options.cache_dir = folder;
    program(kFill).kernel(name);
    return std::ranges::max(files_needed_for(name, jit_options, options), {},
                            &store::StoredFile::bytes);
  };
  const auto other = artifact_in(scratch / "other", "fill<2>");
  const auto ours = artifact_in(scratch / "ours", "fill<1>");
  const auto payload = store::unseal(other.key.value(), read_file(other.path).value()).payload;
  write_atomically(ours.path, store::seal(ours.key.value(), payload));
  const Jit jit(jit_options);
  EXPECT_TRUE(gives(jit.program(Source::text("k.cu", kFill), options).kernel("fill<1>"), 70001,
                    Origin::compiler));
  EXPECT_EQ(jit.stats().damaged_entries, 1U);
}

TEST_F(Cache, MemoryIsBoundedInBytes) {
  const std::string code = "__device__ const char table[100000] = {1};\n" + kFill;
  jit_options.memory_cache_bytes = 700'000;
  const Jit jit(jit_options);
  const auto origin_of = [&](int value) {
    const ProgramOptions own{.arch = "sm_80", .defines = {formatted("N={}", value)}};
    const std::string use = "__global__ void k(char* p) { *p = table[*p] + N; }";
    return jit.program(Source::text("k.cu", code + use), own).kernel("k").info().origin;
  };
  for (int value = 0; value < 5; ++value) origin_of(value);
  EXPECT_EQ(origin_of(4), Origin::memory);
  EXPECT_EQ(origin_of(0), Origin::disk);
}

TEST_F(Cache, DebuggersCanFindATextSource) {
  options.options = {"-lineinfo"};
  const std::string ptx = program(kFill).kernel("fill<1>").info().ptx;
  const auto start = ptx.find('"', ptx.find(".file")) + 1;
  EXPECT_EQ(read_file(ptx.substr(start, ptx.find('"', start) - start)), kFill);
}

TEST_F(Cache, DebugInformationLeavesATextsIncludesAsTheyWere) {
  options.options = {"-lineinfo"};
  const std::string code = "#include \"./v.h\"\n" + kStoreV;
  const Kernel kernel =
      program(Source::text("lib/k.cu", code,
                           {{"v.h", "#define V 11111\n"}, {"lib/v.h", "#define V 22222\n"}}))
          .kernel("k");
  EXPECT_TRUE(gives(kernel, 22222, Origin::compiler));
  const std::string& ptx = kernel.info().ptx;
  const auto start = ptx.find('"', ptx.find(".file")) + 1;
  EXPECT_EQ(read_file(ptx.substr(start, ptx.find('"', start) - start)), code);
}

TEST_F(Cache, FolderMayHaveSpacesAndQuotes) {
  scratch.write("it's \"new\"/v.h", "#include <iostream>\n#define V 11111\n");
  scratch.write("it's \"new\"/k.cu", "#include \"v.h\"\n" + kStoreV);
  EXPECT_TRUE(gives(k("it's \"new\"/k.cu"), 11111, Origin::compiler));
  EXPECT_TRUE(gives(k("it's \"new\"/k.cu"), 11111, Origin::disk));
}

}  // namespace
}  // namespace cukiln::test
