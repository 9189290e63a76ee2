// A step that is done again is stored again, so the files that a compile writes show what it did.
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "compile/fixture.hpp"

namespace cukiln::test {
namespace {

// Slow enough to compile that NVRTC's output is stored.
const std::string kUnrolled = R"(
__global__ void k(float* p, int* q) {
  float x = *p;
#pragma unroll
  for (int i = 0; i < 600; ++i) x = x / p[i] + i;
  *p = x;
  *q = V;
}
)";

class StoredSteps : public CompileTest {
 protected:
  /// Compiles in a new `Jit`, and counts the entries that it wrote with `text` in them.
  int entries_written(const std::string& code, int value, std::string_view text) {
    const auto file = scratch.write("k.cu", code);
    EXPECT_TRUE(gives(program(Source::file(file)).kernel("k"), value, Origin::compiler));
    int count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(jit_options.cache_dir)) {
      struct stat status {};
      if (::stat(entry.path().c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
          seen_.emplace(entry.path(), status.st_ino).second &&
          contains(read_file(entry.path()).value_or(""), text)) {
        ++count;
      }
    }
    return count;
  }

 private:
  std::set<std::pair<std::string, ino_t>> seen_;
};

TEST_F(StoredSteps, EditedBodyStartsFromTheStoredHeadUntilAHeaderChanges) {
  std::string header = "#include \"v.h\"\n";
  for (int i = 0; i < 10'000; ++i)
    header += formatted("struct Unreached{} {{ int member; }};\n", i);
  scratch.write("big.h", header);
  scratch.write("v.h", "#define V 11110\n");
  const auto heads_written = [&](int addend, int value) {
    return entries_written(
        formatted("#include \"big.h\"\n__global__ void k(int* p) {{ *p = V + {}; }}\n", addend),
        value, "Unreached9999");
  };
  EXPECT_EQ(heads_written(1, 11111), 1);
  EXPECT_EQ(heads_written(2, 11112), 0);
  scratch.write("v.h", "#define V 22220\n");
  EXPECT_EQ(heads_written(3, 22223), 1);
  EXPECT_EQ(heads_written(4, 22224), 0);
}

// The PTX is in the artifact, and in NVRTC's stored output. Each step edits the header, so that its
// artifact is a new one.
TEST_F(StoredSteps, EditThatReachesNoKernelReusesTheStoredOutput) {
  const auto outputs_written = [&](const std::string& header, const std::string& top, int value) {
    scratch.write("v.h", header);
    return entries_written(top + "#include \"v.h\"\n" + kUnrolled, value, ".entry") - 1;
  };
  EXPECT_EQ(outputs_written("#define V 11111\n", "", 11111), 1);
  EXPECT_EQ(outputs_written("#define V 11111 // one\n", "// A comment.\n", 11111), 0);
  EXPECT_EQ(outputs_written("#define V 11111 // two\n", "int on_host() { return 1; }\n", 11111), 0);
  options.options.emplace_back("-DUNUSED=1");
  EXPECT_EQ(outputs_written("#define V 11111 // three\n", "", 11111), 0);
  EXPECT_EQ(outputs_written("#define V 22222\n", "", 22222), 1);
}

}  // namespace
}  // namespace cukiln::test
