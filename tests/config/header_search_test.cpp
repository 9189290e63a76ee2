// On made-up installations of CUDA 14, so that no real one of this machine is of their version.
#include <filesystem>

#include "compile/fixture.hpp"
#include "store/folder.hpp"

namespace cukiln::test {
namespace {

using compile::HeaderPart;
using Folders = std::vector<std::string>;
using Parts = std::vector<HeaderPart>;

const Parts kTorchParts{HeaderPart::runtime, HeaderPart::curand};
const Parts kAllParts{HeaderPart::runtime, HeaderPart::crt, HeaderPart::cccl, HeaderPart::curand};

class HeaderSearch : public testing::Test {
 protected:
  HeaderSearch() {
    settings.temporary_folder = scratch / "tmp";
    settings.disk = store::DiskOptions{scratch / "cache", 1 << 30};
  }

  /// Adds it to the end of the search. With no minor version it has no bundled headers.
  void install(const std::string& name, const std::string& version, const Parts& parts) {
    scratch.write(formatted("{}/lib/libnvrtc.so.{}", name, version.substr(0, 2)), version);
    scratch.write(formatted("{}/lib/libnvrtc-builtins.so.{}", name, version), version);
    for (const HeaderPart part : parts) {
      const char* folder = part == HeaderPart::cccl ? "include/cccl" : "include";
      scratch.write(formatted("{}/{}/{}", name, folder, marker_of(part)), "");
    }
    settings.cuda_prefixes.push_back(scratch / name);
  }

  compile::Toolchain found() const {
    return compile::find_toolchain(settings, [](bool) { return std::optional(14); });
  }

  Folders folders() const {
    Folders names = found().include_dirs;
    for (auto& name : names) name = std::filesystem::path(name).lexically_relative(scratch.path());
    return names;
  }

  Scratch scratch;
  compile::Settings settings;
};

TEST_F(HeaderSearch, WholeInstallationTakesNoOthersEvenWithoutCurand) {
  install("own", "14.1", {HeaderPart::runtime, HeaderPart::crt, HeaderPart::cccl});
  install("other", "14.1", kAllParts);
  EXPECT_EQ(folders(), (Folders{"own/include/cccl", "own/include"}));
  EXPECT_FALSE(found().bundle);
  EXPECT_EQ(found().missing_headers, Parts{HeaderPart::curand});
}

TEST_F(HeaderSearch, MissingPartsComeFromTheSameMajorVersionOnly) {
  install("torch", "14", kTorchParts);
  install("older", "13.0", kAllParts);
  EXPECT_EQ(folders(), Folders{"torch/include"});
  EXPECT_EQ(found().missing_headers, (Parts{HeaderPart::crt, HeaderPart::cccl}));
  install("toolkit", "14", kAllParts);
  EXPECT_EQ(folders(), (Folders{"torch/include", "toolkit/include/cccl", "toolkit/include"}));
  EXPECT_EQ(found().missing_headers, Parts{});
}

TEST_F(HeaderSearch, SecondCcclIsNeverMixedWithTheFirst) {
  install("own", "14", {HeaderPart::runtime, HeaderPart::cccl});
  install("toolkit", "14", kAllParts);
  EXPECT_EQ(folders(), (Folders{"own/include/cccl", "own/include", "toolkit/include"}));
}

// Of 13, which has no bundled headers yet. The search ends before it reaches a real one.
TEST_F(HeaderSearch, SameMinorVersionIsPreferredIfItHasWhatIsMissing) {
  install("torch", "13.1", kTorchParts);
  install("partial", "13.1", {HeaderPart::crt});
  install("newer", "13.2", kAllParts);
  install("same", "13.1", kAllParts);
  EXPECT_EQ(folders(), (Folders{"torch/include", "same/include/cccl", "same/include"}));
}

TEST_F(HeaderSearch, BundleComesBeforeAnotherInstallation) {
  install("torch", "14.0", kTorchParts);
  install("toolkit", "14.0", kAllParts);
  const auto toolchain = found();
  const auto bundle = toolchain.bundle.value_or(compile::HeaderBundle{});
  const auto folder = store::headers_path(scratch / "cache", bundle.key);
  EXPECT_EQ(toolchain.include_dirs, (Folders{scratch / "torch/include", folder / "cccl", folder}));
  EXPECT_EQ(toolchain.missing_headers, Parts{});
  EXPECT_FALSE(std::filesystem::exists(scratch / "cache"));
}

TEST_F(HeaderSearch, BundleOf13Point3LacksCrt) {
  install("torch", "13.3", kTorchParts);
  install("toolkit", "13.3", kAllParts);
  EXPECT_TRUE(found().bundle);
  EXPECT_EQ(folders().size(), 4U);
  EXPECT_EQ(folders().back(), "toolkit/include");
}

TEST_F(HeaderSearch, BundleGoesToTheTemporaryFolderIfTheCacheIsSmallOrOff) {
  install("alone", "14.0", {});
  settings.disk = store::DiskOptions{scratch / "cache", 1 << 20};
  EXPECT_TRUE(folders().at(0).starts_with("tmp/cukiln-headers-"));
  settings.disk.reset();
  EXPECT_TRUE(folders().at(0).starts_with("tmp/cukiln-headers-"));
}

TEST_F(HeaderSearch, CacheKeysCoverTheBundle) {
  install("own", "14.0", {});
  const Digest first = found().nvrtc_build;
  scratch.write("own/lib/libnvrtc-builtins.so.14.0", "another build");
  const Digest second = found().nvrtc_build;
  install("own", "14.0", kAllParts);  // as many include folders as the bundle has
  EXPECT_NE(first, second);
  EXPECT_NE(first, found().nvrtc_build);
}

}  // namespace
}  // namespace cukiln::test
