// golden/version1.pack and golden/version1.record hold the programs below, as cukiln 0.1.0 compiled
// them. The files of version 2 hold `kRight`. None of them is ever written again.
#include <algorithm>
#include <set>

#include "cache/portable_key.hpp"
#include "cache/record.hpp"
#include "compile/fixture.hpp"
#include "support/files.hpp"

namespace cukiln::test {
namespace {

struct OldProgram {
  std::vector<std::string> options;
  std::string code;
  /// What it stores.
  int value = 0;
  std::vector<Header> headers{};
  std::vector<std::string> defines{};
  std::string linked{};
};

const std::vector<OldProgram> kRight = {
    {{"-O3 --use_fast_math -DA=70000,B=1 -std c++17 -UC -Xptxas -O2 -Xptxas=-v -lineinfo -w",
      "-maxrregcount", "32", "-jtd=50", "-diag-suppress 550,177", "-Xcompiler '-fopenmp -DD'"},
     "#define V (A + B * D)",
     70001},
    {{"-DP=pair<int,int> -default-device -G"},
     "int f(int, int x) { return x; }\n#define V ((void)f(LIST), 70002)",
     70002,
     {},
     {"LIST=1,2"}},
    {{"-include pre.h"},
     "#include \"sub/a.h\"",
     70003,
     {{"pre.h", "#define W 70003"}, {"sub/a.h", "#include \"b.h\""}, {"sub/b.h", "#define V W"}}},
    {{"-dc --fmad=false"},
     "__device__ int f();\n#define V (f() ? 70004 : 0)",
     70004,
     {},
     {},
     "__device__ int f() { return 1; }"},
    {{"-dlto --ftz=false"},
     "__device__ int f();\n#define V f()",
     70005,
     {},
     {},
     "__device__ int f() { return 70005; }"},
    {{"-isystem system -Iuser"}, "#include <only.h>", 70006},
    {{"-Iuser -isystem system"}, "#include <both.h>\n", 70007},
};

const std::vector<OldProgram> kWrong = {
    {{"-dlto --fmad=false"}, "#define V 1"},
    {{"-dlto --use_fast_math"}, "#define V 1"},
    {{"-dc"}, "#define V 1"},
    {{"-lto"}, "#define V 1"},
    {{"-DV=1,B"}, "#ifndef B\n#define B 2\n#endif"},
    {{"-DV=1 -Xcompiler -DV=2"}, ""},
    {{"-Xcompiler -fopenmp"}, "#ifndef _OPENMP\n#define V 1\n#endif"},
    {{"-isystem system -Iuser"}, "#include <both.h>"},
    {{},
     "#include \"sub/a.h\"",
     0,
     {{"sub/a.h", "#include \"b.h\""}, {"sub/b.h", "#define V 1"}, {"b.h", "#define V 2"}}},
};

class OldPack : public CompileTest {
 protected:
  OldPack() {
    scratch.write("system/only.h", "#define V 70006\n");
    scratch.write("system/both.h", "#define V 1\n");
    scratch.write("user/both.h", "#define V 70007\n");
    jit_options.may_compile = false;
  }

  Kernel kernel_of(const OldProgram& old) {
    options = {.arch = "sm_80",
               .defines = old.defines,
               .options = old.options,
               .base_dir = scratch.path()};
    if (!old.linked.empty()) options.link = {Source::text("f.cu", old.linked)};
    return program(Source::text("k.cu", old.code + "\n" + kStoreV, old.headers)).kernel("k");
  }

  // The keys under which a pack of this record would hold its requests.
  static std::multiset<Digest> keys_in(const std::filesystem::path& record) {
    std::multiset<Digest> keys;
    for (const auto& program : compile::read_record(record, Logger(LogLevel::error, {}))) {
      for (const auto& names : program.requests) keys.insert(portable_key(program.recipe, names));
    }
    return keys;
  }
};

TEST_F(OldPack, EachVersionServesEveryKindOfProgram) {
  for (const char* pack : {GOLDEN_FOLDER "/version1.pack", GOLDEN_FOLDER "/version2.pack"}) {
    jit_options.pack = pack;
    for (const OldProgram& old : kRight) {
      const Kernel kernel = kernel_of(old);
      EXPECT_TRUE(gives(kernel, old.value, Origin::pack)) << pack;
      EXPECT_EQ(kernel.info().params.at(0).type, "int*");
      EXPECT_GT(kernel.info().registers, 0);
    }
  }
}

TEST_F(OldPack, Version1DoesNotServeWhatItsReleaseCompiledWrongly) {
  jit_options.pack = GOLDEN_FOLDER "/version1.pack";
  for (const OldProgram& old : kWrong) {
    EXPECT_TRUE(throws<UnavailableError>([&] { kernel_of(old); }, {"the pack"}))
        << joined(old.options) << old.code;
  }
}

TEST_F(OldPack, RecordsOfBothVersionsMeanTheSameAndShareAFile) {
  const auto first = keys_in(GOLDEN_FOLDER "/version1.record");
  const auto second = keys_in(GOLDEN_FOLDER "/version2.record");
  ASSERT_EQ(first.size(), kRight.size() + kWrong.size());
  ASSERT_EQ(second.size(), kRight.size());
  // The first program's -fopenmp is not in version 1.
  EXPECT_EQ(std::ranges::count_if(second, [&](const Digest& key) { return first.contains(key); }),
            kRight.size() - 1);

  const auto both =
      keys_in(scratch.write("both.record", *read_file(GOLDEN_FOLDER "/version2.record") +
                                               *read_file(GOLDEN_FOLDER "/version1.record")));
  // That program again, and the one whose folders version 1 has in another order.
  EXPECT_EQ(both.size(), first.size() + 2);
}

}  // namespace
}  // namespace cukiln::test
