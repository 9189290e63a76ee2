#include "request/flags.hpp"

#include <gtest/gtest.h>

#include <cukiln/error.hpp>
#include <random>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "request/arch_flags.hpp"
#include "request/tool_flags.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

Flags flags_of(std::vector<std::string> options) {
  return read_flags({.options = std::move(options)});
}

std::string for_nvrtc(const Flags& flags) {
  Recipe recipe;
  recipe.options = flags.options;
  return joined(nvrtc_code_flags(recipe), "|");
}

std::string macros_of(std::vector<std::string> options) {
  const std::string flags = joined(nvrtc_macro_flags(flags_of(std::move(options)).options), "|");
  return replaced(replaced(flags, "--define-macro=", ""), "--undefine-macro=", "no ");
}

std::string folders_of(const std::string& options) {
  return joined(read_flags({.options = {options}, .base_dir = "/job"}).include_dirs, "|");
}

TEST(Flags, APastedCommandLineIsTranslatedOrNoted) {
  const Flags flags = flags_of(
      {"-O3 -arch=native --use_fast_math --expt-relaxed-constexpr -std=c++17 \\\n"
       "-Xcompiler '-fPIC -Wall' -Werror -lineinfo -Xptxas -v,-dlcm=cg --maxrregcount 32 -lcublas "
       "-Wno-deprecated-gpu-targets -isystem /opt/inc"});
  EXPECT_EQ(for_nvrtc(flags),
            "--std=c++17|--generate-line-info|--use_fast_math|--maxrregcount=32|"
            "--ptxas-options=-v|--ptxas-options=-dlcm=cg");
  EXPECT_EQ(flags.arch, "");
  EXPECT_EQ(joined(flags.include_dirs), "/opt/inc");
  EXPECT_TRUE(test::mentions(joined(flags.notes), {"-O3", "--expt-relaxed-constexpr", "-fPIC",
                                                   "-Wall", "-Werror", "-lcublas", "-Wno-dep"}));
}

TEST(Flags, AListOfMacrosIsSplitAsByNvcc) {
  EXPECT_EQ(macros_of({"-DA=1,B -UC,D --define-macro E,F=,"}), "A=1|B=1|no C|no D|E=1|F=");
  EXPECT_EQ(macros_of({R"(-DS="a,b",T=x\,y,F(x)=x)"}), R"(S="a,b"|T=x,y|F(x)=x)");
  EXPECT_EQ(macros_of({R"(-DS=\"a\" -D'T=unsigned int' -DQ="a\",b")"}),
            R"(S="a"|T=unsigned int|Q="a\",b")");
}

TEST(Flags, AMacroThatIsNoListKeepsItsSpacesAndCommas) {
  EXPECT_EQ(macros_of({"-DT=unsigned int -D N=a - 1", "-D", "P=tuple<int,A,B>", "-DDIMS=1,2",
                       "-DMAX(a,b)=max(a,b)", "-DC=f(a,b=1)"}),
            "T=unsigned int|N=a - 1|P=tuple<int,A,B>|DIMS=1,2|MAX(a,b)=max(a,b)|C=f(a,b=1)");
  EXPECT_EQ(read_flags({.defines = {"DIMS=X,Y"}}).options.macros.at(0).value, "X,Y");
}

TEST(Flags, TheHostCompilersMacrosComeFirstAsUnderNvcc) {
  EXPECT_EQ(macros_of({"-DA=1", "-Xcompiler", R"(-fopenmp,-DA=2,-D,B=x\,y,-Wall)"}),
            "_OPENMP=201511|A=2|B=x,y|A=1");
}

TEST(Flags, FoldersAreInNvccsOrderAndStartAtTheBase) {
  EXPECT_EQ(folders_of("-isystem s,t -Ia,/b -Is -Xcompiler -Ih,-isystem,u"),
            "/job/h|/job/a|/b|/job/u|/job/s|/job/t");
  EXPECT_EQ(folders_of(R"(-I"a,b",c --include-path='./d e/')"), "/job/a,b|/job/c|/job/d e");
}

TEST(Flags, APreIncludeIsAFileInTheBaseOrElseAName) {
  const test::Scratch scratch;
  const std::string file = scratch.write("a.h", "");
  scratch.write("b.h/inside", "");
  const Flags flags = read_flags(
      {.options = {"-include a.h,b.h -Xcompiler -includec.h"}, .base_dir = scratch.path()});
  EXPECT_EQ(joined(flags.options.pre_includes, "|"), "c.h|" + file + "|b.h");
}

TEST(Flags, EachSpellingOfRelocatableCodeIsKnown) {
  for (const char* flag : {"-dc", "--device-c", "-rdc true", "-dlto", "-lto", "--lto"}) {
    const Flags flags = flags_of({flag});
    EXPECT_TRUE(flags.options.relocatable && flags.notes.empty()) << flag;
    EXPECT_EQ(flags.options.lto, contains(flag, "lto")) << flag;
  }
  EXPECT_FALSE(flags_of({"-rdc=true -rdc=false"}).options.relocatable);
}

TEST(Flags, AnExplicitMathOptionWinsOverFastMathInEitherOrder) {
  for (const char* line : {"--use_fast_math --prec-div=true", "--prec-div=true --use_fast_math"}) {
    EXPECT_EQ(joined(lto_flags(flags_of({line}).options)), "-ftz=1, -prec-sqrt=0");
  }
}

TEST(Flags, OneIsRemovedFromAPastedLine) {
  ProgramOptions options{.options = {"-O3 -lto -DT=long long", "-Xptxas", "-dlto", "-dlto"}};
  EXPECT_TRUE(remove_flags_for(&CompileOptions::lto, options));
  EXPECT_EQ(joined(options.options, "|"), "-O3|-DT=long long|-Xptxas|-dlto");
  EXPECT_FALSE(remove_flags_for(&CompileOptions::debug, options));
}

TEST(Flags, OneArchitectureIsTakenAndSeveralFollowTheGpu) {
  EXPECT_EQ(flags_of({"-gencode arch=compute_90a,code=sm_90a"}).arch, "sm_90a");
  const Flags several = flags_of({"-gencode=arch=compute_80,code=sm_80", "-arch", "sm_90"});
  EXPECT_EQ(several.arch, "");
  EXPECT_TRUE(test::mentions(joined(several.notes), {"sm_80, sm_90"}));
  EXPECT_EQ(read_flags({.arch = "sm_86", .options = {"-arch=sm_80"}}).arch, "sm_86");
}

TEST(Flags, OfSeveralArchitecturesTheGpuGetsTheSuffixThatItRuns) {
  const Flags flags = flags_of(
      {"-gencode arch=compute_80,code=sm_80 -gencode code=sm_90a,arch=compute_90 "
       "-gencode arch=compute_100f,code=[sm_100,sm_103] -gencode arch=compute_90,code=compute_90"});
  const auto on = [&](int gpu) { return arch_for_gpu({gpu}, flags.named_archs).name(); };
  EXPECT_EQ(joined({on(75), on(86), on(90), on(103), on(120)}),
            "sm_75, sm_86, sm_90a, sm_100f, sm_120");
  EXPECT_EQ(flags_of({"-arch=native -gencode arch=compute_80,code=sm_80"}).arch, "");
}

TEST(Flags, AreRefusedByName) {
  for (const std::string flag :
       {"-o k.cubin", "--ptx", "-Xcompiler -funsigned-char", "-std", "-lib", "-ltoir", "-ftz=1",
        "-dlto=false", "-maxrregcount=many", "-I,", "-Xptxas -optf,more", "-gencode sm_90"}) {
    EXPECT_TRUE(test::throws<ArgumentError>([&] { flags_of({flag}); }, {flag}));
  }
}

TEST(Flags, MeanTheSameInOneStringAsInMany) {
  const auto choices =
      split("-O2|-DN=4|-U X|-I/a b|-std c++20|-G|-Xcompiler -g|-ftz=true|-w|-m64|-Werror", '|');
  std::mt19937 random(3);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> many(random() % 6);
    for (auto& flag : many) flag = choices[random() % choices.size()];
    const Flags apart = flags_of(many);
    const Flags together = flags_of({joined(many, " ")});
    ASSERT_EQ(encode(together.options), encode(apart.options)) << joined(many, " ");
    ASSERT_EQ(together.include_dirs, apart.include_dirs);
    ASSERT_EQ(together.notes, apart.notes);
  }
}

TEST(Flags, AnyTextIsReadOrRefusedAndSurvivesARemoval) {
  const auto pieces =
      split("-D|-I|-U|-Xcompiler|-Xptxas|-gencode|-include|-G|a|=|,|\\|\"|'|(| | ", '|');
  std::mt19937 random(4);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string line;
    for (auto count = random() % 9; count > 0; --count) line += pieces[random() % pieces.size()];
    ProgramOptions options{.options = {line}};
    Flags before;
    try {
      before = read_flags(options);
    } catch (const ArgumentError&) {
      continue;
    }
    ++accepted;
    remove_flags_for(&CompileOptions::debug, options);
    before.options.debug = false;
    ASSERT_EQ(encode(read_flags(options).options), encode(before.options)) << line;
  }
  EXPECT_GT(accepted, 1000);
}

}  // namespace
}  // namespace cukiln::compile
