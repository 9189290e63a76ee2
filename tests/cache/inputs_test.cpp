// Headers that can't be read or are links, and the list of what a program has read.
#include <sys/stat.h>

#include <filesystem>
#include <map>

#include "compile/fixture.hpp"
#include "compile/packing.hpp"
#include "runtime/jit_access.hpp"
#include "support/files.hpp"

namespace cukiln::test {
namespace {

namespace fs = std::filesystem;

class Inputs : public CompileTest {
 protected:
  Program of_file() const { return program(Source::file(scratch / "k.cu")); }
  Kernel k() const { return of_file().kernel("k"); }

  using Listed = std::map<std::string, std::string>;

  /// Those in the scratch folder, relative to it.
  Listed listed(const Program& program) const {
    Listed files;
    const std::string folder = scratch / "";
    for (const auto& file : program.inputs()) {
      if (file.path.starts_with(folder)) files[file.path.substr(folder.size())] = file.digest;
    }
    return files;
  }

  std::string digest(const char* name) const {
    return digest_of(read_file(scratch / name).value()).hex();
  }
};

TEST_F(Inputs, UnreadableHeaderDoesNotGiveWayToALaterOne) {
  scratch.write("k.cu", "#include <lib/v.h>\n" + kStoreV);
  scratch.write("late/lib/v.h", "#define V 11111\n");
  fs::create_directories(scratch / "early/lib");
  options.include_dirs = {scratch / "early", scratch / "late"};
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));

  const auto header = scratch / "early/lib/v.h";
  fs::create_symlink("v.h", header);
  EXPECT_TRUE(throws<CompileError>([&] { k(); }, {header.native(), "symbolic links"}));
  fs::remove(header);
  ::mkfifo(header.c_str(), 0600);
  EXPECT_TRUE(throws<CompileError>([&] { k(); }, {header.native(), "not a regular file"}));
  fs::remove(header);
  fs::create_directory(header);  // nvcc passes over a folder too
  EXPECT_TRUE(gives(k(), 11111, Origin::disk));

  fs::remove_all(scratch / "early/lib");
  fs::create_symlink("lib", scratch / "early/lib");
  EXPECT_TRUE(throws<CompileError>([&] { k(); }, {header.native(), "symbolic links"}));
  jit_options.may_compile = false;
  EXPECT_TRUE(throws<UnavailableError>([&] { k(); }, {header.native(), "symbolic links"}));
}

TEST_F(Inputs, HasIncludeOfAnUnreadableHeaderIsAnError) {
  scratch.write("k.cu", "#if __has_include(\"v.h\")\n#endif\n#define V 1\n" + kStoreV);
  fs::create_symlink("v.h", scratch / "v.h");
  EXPECT_TRUE(throws<CompileError>([&] { k(); }, {"v.h", "symbolic links"}));
}

TEST_F(Inputs, UnreadableHeaderThatIsNoLongerIncludedIsNoError) {
  scratch.write("k.cu", "#include \"b.h\"\n" + kStoreV);
  scratch.write("b.h", "#include \"a.h\"\n");
  const auto unused = scratch.write("a.h", "#define V 11111\n");
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  scratch.write("b.h", "#define V 22222\n");
  fs::remove(unused);
  fs::create_symlink("a.h", unused);
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
}

TEST_F(Inputs, PragmaOnceTellsALinkFromACopy) {
  scratch.write("k.cu", "#include \"a.h\"\n#include \"b.h\"\n" + kStoreV);
  const auto a = scratch.write(
      "a.h", "#pragma once\n#ifdef V\n#undef V\n#define V 22222\n#else\n#define V 11111\n#endif\n");
  const auto b = scratch / "b.h";
  fs::create_symlink(a, b);
  EXPECT_TRUE(gives(k(), 11111, Origin::compiler));
  fs::remove(b);
  fs::copy_file(a, b);
  EXPECT_TRUE(gives(k(), 22222, Origin::compiler));
  EXPECT_TRUE(mentions(log(), {"b.h is no longer the same file as"}));
  fs::remove(b);
  fs::create_hard_link(a, b);
  EXPECT_TRUE(gives(k(), 11111, Origin::disk));
}

TEST_F(Inputs, PrecompiledHeaderDoesNotOutliveALinkThatBecameACopy) {
  const auto file = scratch.write("k.cu",
                                  "#include \"a.h\"\n#include \"b.h\"\ntemplate <int N> __global__ "
                                  "void k(int* p) { *p = V + N; }\n");
  const auto a = scratch.write(
      "a.h",
      "#pragma once\n#ifdef V\n#undef V\n#define V 22220\n#else\n#define V 11110\n#endif\n// " +
          std::string(100'000, 'x') + "\n");
  fs::create_symlink(a, scratch / "b.h");
  const Jit jit(jit_options);
  EXPECT_TRUE(
      gives(jit.program(Source::file(file), options).kernel("k<1>"), 11111, Origin::compiler));
  fs::remove(scratch / "b.h");
  fs::copy_file(a, scratch / "b.h");
  EXPECT_TRUE(
      gives(jit.program(Source::file(file), options).kernel("k<2>"), 22222, Origin::compiler));
}

TEST_F(Inputs, AreTheSameFromTheCompilerTheDiskAndAPack) {
  scratch.write("k.cu", "#include <cuda_fp16.h>\n#include \"v.h\"\n" + kStoreV);
  scratch.write("inc/v.h", "#define V 11111\n");
  options.include_dirs = {scratch / "inc"};
  const auto expect_whole_from = [&](Origin origin) {
    const Program one = of_file();
    EXPECT_TRUE(gives(one.kernel("k"), 11111, origin));
    Listed files = listed(one);
    EXPECT_EQ(files.at("k.cu"), digest("k.cu"));
    EXPECT_EQ(files.at("inc/v.h"), digest("inc/v.h"));
    EXPECT_EQ(files.at("v.h"), "");
    return files;
  };
  jit_options.record = scratch / "record";
  const Listed compiled = expect_whole_from(Origin::compiler);
  EXPECT_EQ(expect_whole_from(Origin::disk), compiled);

  const Jit jit(jit_options);
  auto& compiler = detail::JitAccess::compiler(jit);
  const auto packed =
      compile::compile_pack(compiler, compile::read_record(scratch / "record", compiler.log()),
                            {"sm_80"}, [](std::size_t, std::size_t) {});
  jit_options.pack = scratch.write("k.pack", store::seal_pack(packed.pack));
  EXPECT_EQ(expect_whole_from(Origin::pack), compiled);
}

TEST_F(Inputs, HoldWhatAFailedCompileReadUntilItIsMended) {
  scratch.write("k.cu", "#include \"a.h\"\n" + kStoreV);
  scratch.write("a.h", "#include \"lib/v.h\"\n");
  const Program same = of_file();
  EXPECT_TRUE(throws<CompileError>([&] { same.kernel("k"); }, {"lib/v.h"}));
  EXPECT_EQ(listed(same).at("a.h"), digest("a.h"));
  EXPECT_EQ(listed(same).at("lib/"), "");

  scratch.write("lib/v.h", "#error not yet\n");
  EXPECT_TRUE(throws<CompileError>([&] { same.kernel("k"); }, {"not yet"}));
  EXPECT_EQ(listed(same).at("lib/v.h"), digest("lib/v.h"));
  EXPECT_FALSE(listed(same).contains("lib/"));

  scratch.write("lib/v.h", "#define V 11111\n");
  EXPECT_TRUE(gives(same.kernel("k"), 11111, Origin::compiler));
  const std::string mended = digest("lib/v.h");
  scratch.write("lib/v.h", "#define V 22222\n");
  EXPECT_TRUE(throws<CompileError>([&] { same.kernel("missing<1>"); }));
  EXPECT_EQ(listed(same).at("lib/v.h"), mended);
}

}  // namespace
}  // namespace cukiln::test
