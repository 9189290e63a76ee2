#include "request/flags.hpp"

#include <gtest/gtest.h>

#include <cukiln/error.hpp>
#include <random>

#include "common/expect.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

Flags flags_of(std::vector<std::string> options) {
  return read_flags({.options = std::move(options)});
}

std::string passed(std::vector<std::string> options) {
  return joined(flags_of(std::move(options)).options, "|");
}

TEST(Flags, APastedCommandLineIsTranslatedOrNoted) {
  const Flags flags = flags_of(
      {"-O3 -arch=native --use_fast_math --expt-relaxed-constexpr -std=c++17 \\\n"
       "-Xcompiler '-fPIC -Wall' -Werror -lineinfo -Xptxas -v,-dlcm=cg --maxrregcount 32 -lcublas "
       "-Wno-deprecated-gpu-targets -isystem /opt/inc"});
  EXPECT_EQ(joined(flags.options, "|"),
            "--use_fast_math|--std=c++17|--generate-line-info|--ptxas-options=-v -dlcm=cg|"
            "--maxrregcount=32");
  EXPECT_EQ(flags.arch, "");
  EXPECT_EQ(joined(flags.include_dirs), "/opt/inc");
  EXPECT_TRUE(test::mentions(joined(flags.notes), {"-O3", "--expt-relaxed-constexpr", "-fPIC",
                                                   "-Wall", "-Werror", "-lcublas", "-Wno-dep"}));
}

TEST(Flags, MacrosKeepTheirSpacesAndCommasUnlessTheyAreAList) {
  EXPECT_EQ(passed({"-DT=unsigned int -D N=a - 1", "-D", "P=pair<int,int>", "-DDIMS=X,Y"}),
            "--define-macro=T=unsigned int|--define-macro=N=a - 1|"
            "--define-macro=P=pair<int,int>|--define-macro=DIMS=X,Y");
  EXPECT_EQ(passed({"-DA=1,B=2 -UC,D"}),
            "--define-macro=A=1|--define-macro=B=2|--undefine-macro=C|--undefine-macro=D");
}

TEST(Flags, TheHostCompilersMacrosReachDeviceCodeAsUnderNvcc) {
  EXPECT_EQ(passed({"-Xcompiler", "-fopenmp,-DWIDE=2", "-G"}),
            "--define-macro=WIDE=2|--device-debug");
}

TEST(Flags, OneArchitectureIsTakenAndSeveralFollowTheGpu) {
  EXPECT_EQ(flags_of({"-gencode arch=compute_90a,code=sm_90a"}).arch, "sm_90a");
  const Flags several = flags_of({"-gencode=arch=compute_80,code=sm_80", "-arch", "sm_90"});
  EXPECT_EQ(several.arch, "");
  EXPECT_TRUE(test::mentions(joined(several.notes), {"sm_80, sm_90"}));
  EXPECT_EQ(read_flags({.arch = "sm_86", .options = {"-arch=sm_80"}}).arch, "sm_86");
}

TEST(Flags, AreRefusedByName) {
  for (const std::string flag : {"-o k.cubin", "--ptx", "-Xcompiler -funsigned-char", "-std"}) {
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
    ASSERT_EQ(together.options, apart.options) << joined(many, " ");
    ASSERT_EQ(together.include_dirs, apart.include_dirs);
    ASSERT_EQ(together.notes, apart.notes);
  }
}

}  // namespace
}  // namespace cukiln::compile
