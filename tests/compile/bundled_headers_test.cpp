#include "worker/nvidia/bundled_headers.hpp"

#include <atomic>
#include <filesystem>
#include <thread>

#include "compile/fixture.hpp"
#include "config/nvrtc_search.hpp"
#include "store/folder.hpp"
#include "store/maintenance.hpp"
#include "support/files.hpp"
#include "worker/header_files.hpp"

namespace cukiln::test {
namespace {

namespace fs = std::filesystem;

/// A made-up bundle of two headers, and a compile that only reads files.
class MadeUpBundle : public testing::Test {
 protected:
  MadeUpBundle() {
    choose(
        {digest_of("one build"), {{scratch / "cache", 1 << 20}, {scratch / "tmp", 1 << 20, true}}});
  }

  void choose(const compile::HeaderBundle& chosen) {
    bundle = chosen;
    folder = store::headers_path(bundle.stores.front().path, bundle.key);
    order.toolchain.include_dirs = {folder / "cccl", folder};
  }

  /// The text of a header, as a worker that had this state would come to use it.
  std::string read(compile::BundledHeaders& headers, const std::string& name) {
    while (true) {
      const compile::Order redirected = headers.redirected(order);
      compile::ToolkitFiles toolkit;
      compile::HeaderFiles files(redirected, toolkit);
      auto text = files.read(formatted("{}/{}", redirected.toolchain.include_dirs[0], name));
      std::vector<compile::Dependency> inputs;
      std::vector<compile::SeenFile> users;
      files.report(inputs, users);
      if (headers.seem_installed() && headers.confirm(inputs, files.roots())) {
        EXPECT_TRUE(inputs.empty() && users.empty());
        return std::string(text.value_or("absent"));
      }
      headers.install([&](const std::string& into) { return unpack(into); });
    }
  }

  /// The same, in a new worker.
  std::string read(const std::string& name) {
    compile::BundledHeaders headers(bundle);
    return read(headers, name);
  }

  std::size_t unpack(const fs::path& into) {
    ++unpacked;
    scratch.write(into / "cccl/cub/cub.cuh", "cub");
    if (midway) midway(into);
    scratch.write(into / "mma.h", "mma");
    scratch.write(into / ".version", "");
    return 2;
  }

  Scratch scratch;
  compile::HeaderBundle bundle;
  fs::path folder;
  compile::Order order;
  std::atomic<int> unpacked = 0;
  std::function<void(const fs::path&)> midway;
};

TEST_F(MadeUpBundle, IsUnpackedOnceAmongManyWorkers) {
  std::vector<std::thread> workers(4);
  for (auto& worker : workers) worker = std::thread([&] { EXPECT_EQ(read("cub/cub.cuh"), "cub"); });
  for (auto& worker : workers) worker.join();
  EXPECT_EQ(read("cub/../../mma.h"), "mma");
  EXPECT_EQ(read("cub/other.cuh"), "absent");
  EXPECT_EQ(read("thrust/other.h"), "absent");
  EXPECT_EQ(unpacked, 1);
}

TEST_F(MadeUpBundle, NoChangeToTheFolderReachesACompile) {
  const std::vector<std::function<void()>> changes{
      [&] { store::clear(scratch / "cache"); },
      [&] { fs::remove_all(scratch / "cache"); },
      [&] { fs::remove_all(folder / "cccl/cub"); },
      [&] { fs::remove(folder / "cccl/cub/cub.cuh"); },
      [&] { scratch.write(folder / "cccl/cub/cub.cuh", ""); },
      [&] { scratch.write(folder / "cccl/extra.h", "extra"); },
      [&] { scratch.write(folder / ".cukiln-manifest", "damaged"); },
  };
  compile::BundledHeaders running(bundle);
  for (const bool is_new : {false, true}) {
    for (const auto& change : changes) {
      ASSERT_EQ(read(running, "cub/cub.cuh"), "cub");
      change();
      EXPECT_EQ(is_new ? read("cub/cub.cuh") : read(running, "cub/cub.cuh"), "cub");
      EXPECT_EQ(is_new ? read("extra.h") : read(running, "extra.h"), "absent");
    }
  }
  EXPECT_FALSE(fs::exists(scratch / "tmp"));
}

TEST_F(MadeUpBundle, WhatAKilledWorkerLeftIsRemoved) {
  scratch.write(folder.string() + ".tmp-abcdef/mma.h", "half");
  EXPECT_EQ(store::list_files(scratch / "cache").size(), 1U);
  EXPECT_EQ(read("cub/cub.cuh"), "cub");
  const auto files = store::list_files(scratch / "cache");
  ASSERT_EQ(files.size(), 1U);
  EXPECT_EQ(files[0].path, folder);
}

TEST_F(MadeUpBundle, GoesToTheNextStoreIfTheCacheIsFullOrClearedMeanwhile) {
  for (const bool is_full : {true, false}) {
    midway = [&](const fs::path& into) {
      if (into.parent_path() != folder.parent_path()) return;
      if (is_full) throw UnavailableError("No space left on device");
      store::clear(scratch / "cache");
    };
    EXPECT_EQ(read("cub/cub.cuh"), "cub");
    EXPECT_TRUE(store::list_files(scratch / "cache").empty());
    EXPECT_EQ(store::list_files(scratch / "tmp").size(), 1U);
  }
}

TEST_F(MadeUpBundle, FolderThatAnyoneCanWriteIsNotUsed) {
  scratch.write("cache", "no folder");
  ASSERT_EQ(read("cub/cub.cuh"), "cub");
  fs::permissions(scratch / "tmp", fs::perms::all);
  compile::BundledHeaders running(bundle);
  EXPECT_TRUE(throws<UnavailableError>([&] { read(running, "cub/cub.cuh"); },
                                       {"anyone can write", "TMPDIR"}));
  fs::remove(scratch / "cache");
  EXPECT_EQ(read(running, "cub/cub.cuh"), "cub");
}

TEST_F(MadeUpBundle, FoldersOfOldBuildsAreEvicted) {
  constexpr std::uint64_t kBudget = 64 << 10;
  midway = [&](const fs::path& into) {
    scratch.write(into / ".padding", std::string(16 << 10, ' '));
  };
  for (int build = 0; build < 20; ++build) {
    choose({digest_of(std::to_string(build)), {{scratch / "cache", kBudget}}});
    ASSERT_EQ(read("cub/cub.cuh"), "cub");
  }
  EXPECT_LE(store::list_files(scratch / "cache").size(), 4U);
}

/// The real NVRTC, in a folder that has no headers beside it.
class NvrtcAlone : public CompileTest {
 protected:
  void place(const std::string& name) {
    const fs::path real = compile::find_toolchain(compile::read_settings()).nvrtc;
    const auto builtins = compile::builtins_path(real, nvrtc().version() % 100);
    fs::create_directories(scratch / "alone/lib");
    jit_options.nvrtc = scratch / "alone/lib" / name;
    link_or_copy(real, jit_options.nvrtc);
    link_or_copy(fs::canonical(builtins), scratch / "alone/lib" / builtins.filename());
  }

  static void link_or_copy(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::create_hard_link(from, to, error);
    if (error) fs::copy_file(from, to);
  }

  const std::string code =
      "#include <cuda_fp16.h>\n#include <cuda/std/utility>\n"
      "__global__ void k(int* p) { *p = cuda::std::make_pair(70001, __half()).first; }\n";
};

TEST_F(NvrtcAlone, ErrorForAMissingHeaderNamesItsPackage) {
  place("libnvrtc.so");  // Its name has no version, so no other headers are known to fit.
  EXPECT_TRUE(throws<CompileError>([&] { program(code).kernel("k"); },
                                   {"nvidia-cuda-runtime", "nvidia-cuda-cccl", "cukiln[cu13]"}));
  try {
    program("#include <mine.h>\n" + kStoreV).kernel("k");
    FAIL() << "it compiled";
  } catch (const CompileError& error) {
    EXPECT_FALSE(contains(error.what(), "pip")) << error.what();
  }
}

TEST_F(NvrtcAlone, CompilesWithItsBundledHeadersAndHitsWithoutThem) {
  if (nvrtc().version() < 1303) GTEST_SKIP() << "only NVRTC 13.3 or later has bundled headers";
  place(formatted("libnvrtc.so.{}", nvrtc().version() / 100));
  const std::string temporary = scratch / "tmp";
  const ScopedVariable variable("TMPDIR", temporary.c_str());
  const auto folder =
      compile::find_toolchain(compile::read_settings(jit_options)).include_dirs.at(1);
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::compiler));
  EXPECT_GT(fs::remove_all(folder), 1000U);
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::disk));
  jit_options.disk_cache = false;
  EXPECT_TRUE(gives(program(code).kernel("k"), 70001, Origin::compiler));

  fs::remove_all(temporary);
  scratch.write(temporary, "no folder");
  EXPECT_TRUE(gives(program(kFill).kernel("fill<1>"), 70001, Origin::compiler));
  EXPECT_TRUE(throws<CompileError>([&] { program("#include <cuda/atomic>\n" + code).kernel("k"); },
                                   {"TMPDIR"}));
}

}  // namespace
}  // namespace cukiln::test
