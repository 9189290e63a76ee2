// Hosts that were built with an older or a newer header, and the members that 0.1.0 lacks.
#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "capi/calls.hpp"
#include "common/gpu.hpp"
#include "common/scratch.hpp"

namespace cukiln::test {
namespace {

// The two structs that have grown, as version 0.1.0 declares them.
struct FirstJitOptions {
  size_t struct_size;
  const char* cache_dir;
  uint64_t cache_bytes;
  int32_t no_disk_cache;
  uint32_t workers;
  const char* nvrtc;
  uint64_t compile_timeout_ms;
  uint64_t compile_memory_bytes;
  uint32_t max_modules;
  cukiln_log_level log_level;
  cukiln_log_callback log;
  void* log_data;
  const char* pack;
  const char* pack_bytes;
  size_t pack_size;
};

struct FirstProgramOptions {
  size_t struct_size;
  const char* arch;
  const char* const* defines;
  const char* const* include_dirs;
  const char* const* options;
  const cukiln_file* headers;
  const char* const* link;
};

/// A caller's struct, followed by bytes that must be neither heeded nor changed.
template <class Struct>
class Followed {
 public:
  template <class Given>
  explicit Followed(Given given, std::size_t size = sizeof(Given)) : size_(size) {
    given.struct_size = size;
    std::memcpy(words_.data(), &given, size);
  }

  Struct* get() { return reinterpret_cast<Struct*>(words_.data()); }
  bool is_rest_untouched() const {
    return std::ranges::count(words_, kRest) == static_cast<int>(words_.size() - size_ / 8);
  }

 private:
  static constexpr std::uint64_t kRest = 0xA5A5A5A5A5A5A5A5;

  std::size_t size_;
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(64, kRest);
};

class StructVersions : public DriverTest {
 protected:
  static Handle<cukiln_kernel> kernel_of(const cukiln_jit_options* for_jit,
                                         const cukiln_program_options* for_program,
                                         const char* code = "__global__ void k(int* out) {}") {
    const auto jit = made(cukiln_jit_destroy, cukiln_jit_create, for_jit);
    const auto program = made(cukiln_program_destroy, cukiln_program_from_text, jit.get(), "k.cu",
                              code, for_program);
    return made(cukiln_kernel_destroy, cukiln_program_kernel, program.get(), "k");
  }

  Scratch folder_;
};

TEST_F(StructVersions, TheOptionsOfTheFirstReleaseAreHeeded) {
  const std::string cache = folder_ / "cache";
  FirstJitOptions for_jit{};
  for_jit.cache_dir = cache.c_str();
  FirstProgramOptions for_program{};
  for_program.arch = "sm_80";
  const auto kernel = kernel_of(Followed<cukiln_jit_options>(for_jit).get(),
                                Followed<cukiln_program_options>(for_program).get());
  auto info = sized<cukiln_kernel_info>();
  ASSERT_TRUE(ok(cukiln_kernel_describe(kernel.get(), &info)));
  EXPECT_STREQ(info.arch, "sm_80");
  EXPECT_TRUE(std::filesystem::exists(cache));
}

TEST_F(StructVersions, ASmallerConfigIsFilledAndLaunched) {
  const auto kernel = kernel_of(nullptr, nullptr);
  const cukiln_arg out = cukiln_pointer(nullptr, CUKILN_ANY);
  for (const auto size :
       {offsetof(cukiln_launch_config, shared_bytes), offsetof(cukiln_launch_config, cluster),
        offsetof(cukiln_launch_config, may_be_empty)}) {
    Followed<cukiln_launch_config> config(cukiln_launch_config{}, size);
    ASSERT_TRUE(ok(cukiln_kernel_config_for(kernel.get(), 64, 1, 1, config.get())));
    EXPECT_TRUE(config.is_rest_untouched());
    ASSERT_TRUE(ok(cukiln_kernel_launch(kernel.get(), config.get(), &out, 1)));
    EXPECT_EQ(fake_driver()->launches().back().block, (fake::Shape{64, 1, 1}));
    EXPECT_FALSE(fake_driver()->launches().back().extended);
  }
}

TEST_F(StructVersions, OnlyWhatBothSidesKnowIsFilledIn) {
  const auto kernel = kernel_of(nullptr, nullptr);
  Followed<cukiln_kernel_info> info(cukiln_kernel_info{}, offsetof(cukiln_kernel_info, registers));
  ASSERT_TRUE(ok(cukiln_kernel_describe(kernel.get(), info.get())));
  EXPECT_EQ(info.get()->param_count, 1U);
  EXPECT_EQ(info.get()->struct_size, offsetof(cukiln_kernel_info, registers));
  EXPECT_TRUE(info.is_rest_untouched());

  Followed<cukiln_param_info> older(cukiln_param_info{}, offsetof(cukiln_param_info, type));
  ASSERT_TRUE(ok(cukiln_kernel_describe_param(kernel.get(), 0, older.get())));
  EXPECT_STREQ(older.get()->name, "out");
  EXPECT_TRUE(older.is_rest_untouched());

  Followed<cukiln_param_info> newer(cukiln_param_info{});
  newer.get()->struct_size += 16;
  ASSERT_TRUE(ok(cukiln_kernel_describe_param(kernel.get(), 0, newer.get())));
  EXPECT_EQ(newer.get()->size, 8U);
  EXPECT_TRUE(newer.is_rest_untouched());
}

TEST_F(StructVersions, ANewerStructIsTakenWhileItsNewMembersAreUnset) {
  struct {
    cukiln_jit_options known;
    std::uint64_t added;
  } newer{};
  cukiln_jit* jit = nullptr;
  EXPECT_TRUE(refused(cukiln_jit_create(&newer.known, &jit), {"struct_size", "sizeof"}));
  newer.known.struct_size = sizeof newer;
  EXPECT_TRUE(ok(cukiln_jit_create(&newer.known, &jit)));
  cukiln_jit_destroy(jit);
  newer.added = 1;
  EXPECT_TRUE(refused(cukiln_jit_create(&newer.known, &jit), {"newer"}));
}

TEST_F(StructVersions, ASizeThatNoVersionHasIsRefused) {
  cukiln_jit_options options{};
  cukiln_jit* jit = nullptr;
  for (const std::size_t size : {0, 8, 12, 1 << 20}) {
    options.struct_size = size;
    EXPECT_TRUE(refused(cukiln_jit_create(&options, &jit), {"struct_size", "sizeof"}));
  }
}

TEST_F(StructVersions, RelativePathsStartAtTheBaseFolder) {
  folder_.write("base/include/a.h", "using Word = short;");
  const std::string base = folder_ / "base";
  const std::array<const char*, 2> dirs{"include"};
  auto options = sized<cukiln_program_options>();
  options.include_dirs = dirs.data();
  options.base_dir = base.c_str();
  const auto kernel = kernel_of(nullptr, &options, "#include <a.h>\n__global__ void k(Word) {}");
  auto param = sized<cukiln_param_info>();
  ASSERT_TRUE(ok(cukiln_kernel_describe_param(kernel.get(), 0, &param)));
  EXPECT_EQ(param.size, 2U);
}

TEST_F(StructVersions, JitOptionsWinOverTheEnvironment) {
  const ScopedVariable no_compiler("CUKILN_COMPILE", "never");
  const ScopedVariable bad_pack("CUKILN_PACK", (folder_ / "missing.pack").c_str());
  const ScopedVariable bad_remote("CUKILN_REMOTE", "not an address");
  const std::string record = folder_ / "record";
  const std::string worker = folder_ / "missing-worker";
  auto options = sized<cukiln_jit_options>();
  options.no_disk_cache = options.no_pack = 1;
  options.remote = "";
  options.record = record.c_str();
  EXPECT_TRUE(throws<std::runtime_error>([&] { kernel_of(&options, nullptr); }, {"compil"}));
  options.may_compile = CUKILN_YES;
  kernel_of(&options, nullptr);
  EXPECT_TRUE(std::filesystem::exists(record));
  options.worker_path = worker.c_str();
  EXPECT_TRUE(throws<std::runtime_error>([&] { kernel_of(&options, nullptr); }, {worker}));
  options.may_compile = 3;
  EXPECT_TRUE(throws<std::runtime_error>([&] { kernel_of(&options, nullptr); }, {"may_compile"}));
}

}  // namespace
}  // namespace cukiln::test
