#include <filesystem>
#include <random>

#include "compile/fixture.hpp"

namespace cukiln::test {
namespace {

using compile::parse_size;

TEST(Sizes, AreReadAsPeopleTypeThem) {
  std::mt19937 random(1);
  const std::vector<std::string> units{"", "k", "MB", "GiB"};
  for (int round = 0; round < 500; ++round) {
    const std::uint64_t number = random() % 100'000;
    const std::size_t unit = random() % units.size();
    const std::string text = formatted("{}{}{}", number, round % 2 == 0 ? "" : " ", units[unit]);
    ASSERT_EQ(parse_size(text), number << (10 * unit)) << text;
  }
  EXPECT_EQ(parse_size("1.5K"), 1536U);
  for (const char* text : {"", "-1", "1,5G", "G", "nan", "inf", "2 gigs", "99999999999T"}) {
    EXPECT_FALSE(parse_size(text)) << text;
  }
}

TEST(Environment, BadValueIsNamedUnlessAnOptionWins) {
  const ScopedVariable workers("CUKILN_WORKERS", "many");
  EXPECT_TRUE(throws<ArgumentError>([] { compile::read_settings(); }, {"CUKILN_WORKERS", "many"}));
  EXPECT_EQ(compile::read_settings({.workers = 3}).workers, 3U);
}

TEST(Environment, OptionsSetOrSwitchOffWhatItSets) {
  const ScopedVariable remote("CUKILN_REMOTE", "redis://127.0.0.1:1");
  const ScopedVariable record("CUKILN_RECORD", "/a/record");
  const ScopedVariable never("CUKILN_COMPILE", "never");
  const ScopedVariable pack("CUKILN_PACK", "/no/such.pack");
  const auto inherited = compile::read_settings({.use_pack = false});
  EXPECT_EQ(inherited.remote.value().port, 1);
  EXPECT_EQ(inherited.record, "/a/record");
  EXPECT_FALSE(inherited.may_compile);

  const auto off =
      compile::read_settings({.use_pack = false, .remote = "", .record = "", .may_compile = true});
  EXPECT_TRUE(!off.pack && !off.remote && off.record.empty() && off.may_compile);
  const auto set =
      compile::read_settings({.use_pack = false, .remote = "redis://127.0.0.1:2", .record = "/b"});
  EXPECT_EQ(set.remote.value().port, 2);
  EXPECT_EQ(set.record, "/b");
  EXPECT_TRUE(throws<ArgumentError>([] { compile::read_settings({.remote = "nonsense"}); },
                                    {"JitOptions::remote"}));
}

TEST(Environment, HintIsReadUnlessAnOptionWins) {
  const ScopedVariable hint("CUKILN_NVRTC_HINT", "/a/lib");
  EXPECT_EQ(compile::read_settings().nvrtc_hint, "/a/lib");
  EXPECT_EQ(compile::read_settings({.nvrtc_hint = "/b/lib"}).nvrtc_hint, "/b/lib");
}

TEST(Environment, EndlessFileIsRefusedAsAPackByItsStart) {
  EXPECT_TRUE(throws<ArgumentError>([] { Jit({.pack = "/dev/zero"}); }, {"not a cukiln pack"}));
}

TEST(Environment, DefaultCacheFollowsXdgAndThenHome) {
  const ScopedVariable chosen("CUKILN_CACHE_DIR", nullptr);
  const ScopedVariable home("HOME", "/home/a");
  const ScopedVariable relative("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(compile::read_settings().disk.value().folder, "/home/a/.cache/cukiln");
  const ScopedVariable absolute("XDG_CACHE_HOME", "/var/a");
  EXPECT_EQ(compile::read_settings().disk.value().folder, "/var/a/cukiln");
}

TEST(Environment, TheProgramsOwnFolderComesBeforePath) {
  const ScopedVariable path("PATH", "relative:/a/bin");
  const auto folders = compile::read_settings().program_folders;
  ASSERT_EQ(folders.size(), 2U);
  EXPECT_TRUE(std::filesystem::equivalent(folders[0] / "config_test", "/proc/self/exe"));
  EXPECT_EQ(folders[1], "/a/bin");
}

class Layout : public CompileTest {
 protected:
  compile::Toolchain found(std::optional<int> driver = {}) {
    compile::Settings settings;
    settings.cuda_prefixes = {scratch.path()};
    settings.nvrtc_hint = hint;
    return compile::find_toolchain(settings, [&](bool may_load) {
      loaded_driver = loaded_driver || may_load;
      return may_load ? driver : std::nullopt;
    });
  }

  std::filesystem::path hint;
  bool loaded_driver = false;
};

TEST_F(Layout, CondaLinksLeadToTheHeaders) {
  const auto real = scratch.write("targets/x86_64-linux/lib/libnvrtc.so.13.0.88", "x");
  const auto header = scratch.write("targets/x86_64-linux/include/cccl/cub/cub.cuh", "");
  scratch.write("targets/x86_64-linux/include/cuda_fp16.h", "");
  scratch.write("targets/x86_64-linux/include/crt/mma.h", "");
  scratch.write("include/zlib.h", "");
  std::filesystem::create_directory(scratch / "lib");
  std::filesystem::create_symlink(real, scratch / "lib/libnvrtc.so.13");
  const auto cccl = header.parent_path().parent_path();
  EXPECT_EQ(found().include_dirs, (std::vector<std::string>{cccl, cccl.parent_path()}));
}

TEST_F(Layout, PipHasAPackageForEachPart) {
  const auto nvidia = scratch / "lib/python3.12/site-packages/nvidia";
  scratch.write(nvidia / "cuda_nvrtc/lib/libnvrtc.so.12", "x");
  const auto linker = scratch.write(nvidia / "nvjitlink/lib/libnvJitLink.so.12", "x");
  const auto header = scratch.write(nvidia / "cuda_runtime/include/cuda_fp16.h", "");
  const auto runtime = scratch.write(nvidia / "cuda_runtime/lib/libcudadevrt.a", "x");
  scratch.write(nvidia / "cuda_cccl/include/cub/cub.cuh", "");
  scratch.write(nvidia / "cuda_nvcc/include/crt/mma.h", "");
  EXPECT_EQ(found().nvjitlink, linker);
  EXPECT_EQ(found().device_runtime, runtime);
  EXPECT_EQ(found().include_dirs,
            (std::vector<std::string>{nvidia / "cuda_cccl/include", header.parent_path(),
                                      nvidia / "cuda_nvcc/include"}));
}

TEST_F(Layout, TooOldAnNvrtcIsPassedOver) {
  scratch.write("lib64/libnvrtc.so.12", "x");
  scratch.write("lib64/libnvrtc-builtins.so.12.1", "x");
  const auto usable = scratch.write("lib/libnvrtc.so.12", "x");
  scratch.write("lib/libnvrtc-builtins.so.12.2", "x");
  EXPECT_EQ(found().nvrtc, usable);
}

TEST_F(Layout, NvrtcAndLinkerAreOnesThatTheDriverCanRun) {
  const auto older = scratch.write("lib/libnvrtc.so.12", "x");
  const auto linker = scratch.write("lib/libnvJitLink.so.12", "x");
  EXPECT_EQ(found(13).nvrtc, older);
  EXPECT_FALSE(loaded_driver);

  const auto newer = scratch.write("lib/libnvrtc.so.13", "x");
  scratch.write("lib/libnvJitLink.so.13", "x");
  EXPECT_EQ(found().nvrtc, newer);
  EXPECT_EQ(found(13).nvrtc, newer);
  EXPECT_EQ(found(12).nvrtc, older);
  EXPECT_EQ(found(12).nvjitlink, linker);
}

TEST_F(Layout, HintComesFirstUnlessItHasNoUsableNvrtc) {
  const auto usual = scratch.write("lib/libnvrtc.so.12", "x");
  hint = scratch / "hinted";
  EXPECT_EQ(found().nvrtc, usual);
  const auto hinted = scratch.write("hinted/libnvrtc.so.12", "x");
  EXPECT_EQ(found().nvrtc, hinted);
  scratch.write("hinted/libnvrtc-builtins.so.12.1", "x");
  EXPECT_EQ(found().nvrtc, usual);
  const auto newer = scratch.write("hinted/libnvrtc.so.13", "x");
  EXPECT_EQ(found(13).nvrtc, newer);
  EXPECT_EQ(found(12).nvrtc, usual);
}

TEST_F(Layout, HintToOneWheelLeadsToTheOneBesideItThatTheDriverCanRun) {
  scratch.write("lib/libnvrtc.so.12", "x");
  const auto newer = scratch.write("site/nvidia/cu13/lib/libnvrtc.so.13", "x");
  const auto older = scratch.write("site/nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "x");
  for (const char* folder :
       {"site/nvidia/cu13/lib", "site/nvidia/cu13/lib/", "site/nvidia", "site"}) {
    hint = scratch / folder;
    EXPECT_EQ(found(13).nvrtc, newer) << folder;
    EXPECT_EQ(found(12).nvrtc, older) << folder;
  }
  hint = older.parent_path();
  EXPECT_EQ(found(13).nvrtc, older);
}

TEST_F(Layout, AnotherBuildOfOneVersionIsToldApart) {
  scratch.write("lib64/libnvrtc.so.13", "build 48");
  const Digest before = found().nvrtc_build;
  scratch.write("lib64/libnvrtc.so.13", "build 88");
  EXPECT_NE(found().nvrtc_build, before);
}

TEST_F(Layout, ChosenNvrtcIsTheOnlyOneTried) {
  jit_options.nvrtc = scratch / "libnvrtc.so";
  EXPECT_TRUE(throws<UnavailableError>([&] { program(kFill).kernel("fill<1>"); }, {"libnvrtc.so"}));
}

}  // namespace
}  // namespace cukiln::test
