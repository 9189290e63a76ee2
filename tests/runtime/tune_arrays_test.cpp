// Which memory tuning in place restores, and how the application ends a search.
#include <array>
#include <atomic>
#include <chrono>
#include <cukiln/device.hpp>
#include <optional>
#include <thread>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kPooledSource = R"(
struct TunedLink { TunedLink* next; int value; };
__global__ void bump(int* out, int* scratch) {
  out[0] += 1;
  if (scratch != nullptr) scratch[0] = 5;
}
__global__ void bump_list(TunedLink* link) { for (; link; link = link->next) link->value += 1; }
__global__ void bump_at(const long long* addresses) { *reinterpret_cast<int*>(addresses[0]) += 1; }
__global__ void bump_one(int* out, int* unused) { out[0] += 1; }
)";

struct SearchInterrupted {};

DeviceArray ints_at(const int* start, std::size_t count) {
  return {start, count * sizeof(int), Scalar::int32};
}

class TuneArrays : public DriverTest {
 protected:
  Program pooled_program() {
    auto options = test_options();
    options.while_waiting = [this] {
      if (std::this_thread::get_id() == caller_ && on_wait_) on_wait_();
    };
    return program_of(Jit(options), kPooledSource);
  }

  // The fake changes no output, so there they are exempted, or nothing would be timed.
  TuneOptions exempting(std::vector<std::string> on_fake, std::vector<std::string> always = {}) {
    if (!on_gpu()) always.insert(always.end(), on_fake.begin(), on_fake.end());
    return {.may_differ = always, .file = folder_ / "winners.tuned"};
  }

  /// Overwrites memory during a search, and ends it. What the search had saved is then put back.
  void overwrite_and_interrupt(const Launch& launch, const TuneOptions& options,
                               const std::function<void()>& overwrite) {
    on_wait_ = [&] {
      overwrite();
      throw SearchInterrupted();
    };
    const auto make = [&](const Configuration& /*unused*/) { return Launch(launch); };
    EXPECT_THROW(tune({{"N", {1, 2}}}, {}, make, options), SearchInterrupted);
    on_wait_ = nullptr;
  }

  static std::vector<int> zeros_but(std::size_t start, std::size_t end, int rest) {
    std::vector<int> values(256, rest);
    for (std::size_t at = start; at < end; ++at) values[at] = 0;
    return values;
  }

  Scratch folder_;
  std::thread::id caller_ = std::this_thread::get_id();
  std::function<void()> on_wait_;
};

TEST_F(TuneArrays, TheRestOfTheAllocationIsLeftAlone) {
  auto pool = zeros(256);
  int* data = pool.data();
  // The first is reversed, the second overlaps it, the third is empty, and none points at the last.
  const std::array arrays{ints_at(data + 16, 8), ints_at(data + 20, 12), ints_at(data + 100, 0),
                          ints_at(data + 32, 8)};
  const auto code = pooled_program();
  const auto bump = code.kernel("bump");
  const auto overwrite = [&] { pool.upload(std::vector<int>(256, 7)); };
  overwrite_and_interrupt(launch_of(bump, {.arrays = arrays}, data + 23, data + 20),
                          exempting({"out", "scratch"}), overwrite);
  EXPECT_EQ(pool.download(), zeros_but(16, 32, 7));

  pool.upload(std::vector<int>(256));
  overwrite_and_interrupt(
      launch_of(code.kernel("bump_one"), {.arrays = arrays}, data + 16, data + 100),
      exempting({"out", "unused"}), overwrite);
  EXPECT_EQ(pool.download(), zeros_but(16, 32, 7));
}

TEST_F(TuneArrays, AnAllocationAndAnArrayInItAgree) {
  const auto pool = zeros(256);
  int* data = pool.data();
  const auto bump = pooled_program().kernel("bump");
  // The default names both. The next names other scratch, and the last names none.
  const auto make = [&](const Configuration& c) {
    int* scratch = data + c["AT"];
    std::vector arrays{ints_at(data + 16, 8)};
    if (c["AT"] < 192) arrays.push_back(ints_at(scratch, 100));
    return launch_of(bump, {.arrays = arrays}, data + 16, scratch);
  };
  const auto result = tune({{"AT", {64, 128, 192}}}, {}, make, exempting({"out"}, {"scratch"}));
  EXPECT_EQ(result.timed, 3U);
  EXPECT_EQ(pool.download(), std::vector<int>(256));
}

TEST_F(TuneArrays, ExemptScratchHidesNoWrongArrayInItsAllocation) {
  auto pool = zeros(256);
  int* data = pool.data();
  const auto code = program_of(Jit(test_options()),
                               "__global__ void k(const int* in, int* scratch, int n) {"
                               "  if (n == 2) const_cast<int*>(in)[3] = 7; }");
  const std::array arrays{ints_at(data + 16, 8)};
  const auto make = [&](const Configuration& c) {
    // It stands in for the kernel, which the fake does not run.
    if (!on_gpu() && c["N"] == 2) pool.upload(zeros_but(0, 19, 7));
    return launch_of(code.kernel("k"), {.arrays = arrays}, data + 16, data, c["N"]);
  };
  const auto result = tune({{"N", {1, 2}}}, {}, make, exempting({}, {"scratch"}));
  ASSERT_EQ(result.rejected.size(), 1U);
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "in[3] is not as", result.rejected[0].reason);
  EXPECT_EQ(pool.download(), std::vector<int>(256));
}

TEST_F(TuneArrays, TheDtypeGivesAVoidPointerItsTolerance) {
  Buffer<float> data(std::vector<float>(32, 3));
  const auto code = program_of(Jit(test_options()),
                               "__global__ void k(const void* data, int* scratch, float value) {"
                               "  static_cast<float*>(const_cast<void*>(data))[0] = value; }");
  const auto scratch = zeros();
  const auto rejected = [&](Scalar dtype, float value) {
    const std::array arrays{DeviceArray{data.data(), 32 * sizeof(float), dtype}};
    const auto make = [&](const Configuration& c) {
      std::vector<float> left(32, 3);
      left[0] = c["N"] == 1 ? 3 : value;
      // It stands in for the kernel, which the fake does not run.
      if (!on_gpu()) data.upload(left);
      return launch_of(code.kernel("k"), {.arrays = arrays}, data, scratch, left[0]);
    };
    std::filesystem::remove(folder_ / "winners.tuned");
    return tune({{"N", {1, 2}}}, {}, make, exempting({}, {"scratch"})).rejected.size();
  };
  EXPECT_EQ(rejected(Scalar::float32, 3.000001F), 0U);
  EXPECT_EQ(rejected(Scalar::float32, 3.1F), 1U);
  EXPECT_EQ(rejected(Scalar::other, 3.000001F), 1U);
}

TEST_F(TuneArrays, ListsAndTablesOfIntegersAreFollowed) {
  struct TunedLink {
    TunedLink* next;
    int value;
  };
  const auto code = pooled_program();
  std::vector<Buffer<TunedLink>> links;
  links.reserve(8);
  for (int n = 0; n < 8; ++n) {
    links.emplace_back(std::vector<TunedLink>{{n == 0 ? nullptr : links.back().data(), 3}});
  }
  overwrite_and_interrupt(launch_of(code.kernel("bump_list"), {}, links.back()),
                          exempting({"link", "link.next", "link.next.next"}), [&] {
                            links[0].upload(std::vector<TunedLink>{{nullptr, 7}});
                          });
  EXPECT_EQ(links[0].download()[0].value, 3);

  auto target = zeros();
  const Buffer<long long> table(std::vector{reinterpret_cast<long long>(target.data())});
  overwrite_and_interrupt(launch_of(code.kernel("bump_at"), {}, table), exempting({"addresses"}),
                          [&] { target.upload(std::vector{7}); });
  EXPECT_EQ(target.download()[0], 0);
}

TEST_F(TuneArrays, HostMemoryThatTheKernelMayWriteIsRefused) {
  struct TunedRow {
    int* cells;
  };
  const auto code = program_of(Jit(test_options()), R"(
struct TunedRow { int* cells; };
__global__ void plain(int* cells) { *cells += 1; }
__global__ void member(TunedRow row) { *row.cells += 1; })");
  int on_host = 0;
  const std::array arrays{ints_at(&on_host, 1)};
  const auto plain = launch_of(code.kernel("plain"), {.arrays = arrays}, &on_host);
  EXPECT_TRUE(throws<ArgumentError>([&] { tune_block(plain, 1); }, {"'cells' points at host"}));
  if (on_gpu()) return;
  const DeviceScope reads_host_memory(1);
  const auto member = launch_of(code.kernel("member"), {}, TunedRow{&on_host});
  EXPECT_TRUE(throws<ArgumentError>([&] { tune_block(member, 1); }, {"'row.cells' points at"}));
}

TEST_F(TuneArrays, AWinnerIsFoundAgainAtOtherAddresses) {
  const auto bump = pooled_program().kernel("bump");
  const auto timed = [&](const Buffer<int>& out) {
    const std::array arrays{ints_at(out.data(), 1)};
    const auto make = [&](const Configuration& /*unused*/) {
      return launch_of(bump, {.arrays = arrays}, out, nullptr);
    };
    return tune({{"N", {1, 2}}}, {}, make, exempting({"out"})).timed;
  };
  const auto one = zeros();
  EXPECT_EQ(timed(one), 2U);
  EXPECT_EQ(timed(zeros()), 0U);
}

TEST_F(TuneArrays, TheFirstCallComesBeforeAnyContextAndMayChooseOne) {
  const auto code = pooled_program();
  const auto bump = code.kernel("bump");
  const auto out = zeros();
  std::optional<DeviceScope> scope;
  const auto make = [&](const Configuration& c) {
    if (c["N"] == 1) {
      CUcontext current = nullptr;
      HOST_CU(cuCtxGetCurrent, &current);
      EXPECT_EQ(current, nullptr);
      EXPECT_EQ(std::this_thread::get_id(), caller_);
      scope.emplace(0);
    }
    return launch_of(bump, {}, out, nullptr);
  };
  EXPECT_EQ(tune({{"N", {1, 2}}}, {}, make, exempting({"out"})).timed, 2U);
}

TEST_F(TuneArrays, AnInterruptionWhileLaunchesAreMadeStartsNoMore) {
  const auto bump = pooled_program().kernel("bump");
  const auto out = zeros();
  TuneAxis axis{"N", {}};
  for (int n = 0; n < 1000; ++n) axis.values.emplace_back(n);
  std::atomic<int> begun = 0;
  std::atomic<bool> is_interrupted = false;
  int calls_meanwhile = 0;
  on_wait_ = [&] {
    if (begun == 0 || ++calls_meanwhile < 3) return;
    is_interrupted = true;
    throw SearchInterrupted();
  };
  const auto make = [&](const Configuration& c) {
    if (c["N"] > 0) {
      ++begun;
      // As a compile would, it outlasts the interruption.
      while (!is_interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    return launch_of(bump, {}, out, nullptr);
  };
  EXPECT_THROW(tune({axis}, {}, make, exempting({"out"})), SearchInterrupted);
  EXPECT_LT(begun.load(), 999);
  EXPECT_EQ(out.download()[0], 0);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "winners.tuned"));
}

TEST_F(TuneArrays, ASearchOverBlocksIsInterruptedToo) {
  const auto out = zeros();
  const auto launch = launch_of(pooled_program().kernel("bump"), {}, out, nullptr);
  on_wait_ = [] { throw SearchInterrupted(); };
  EXPECT_THROW(tune_block(launch, 64, exempting({"out"})), SearchInterrupted);
  EXPECT_EQ(out.download()[0], 0);
}

}  // namespace
}  // namespace cukiln::test
