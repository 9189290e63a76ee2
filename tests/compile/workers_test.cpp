#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>
#include <thread>

#include "compile/compiler.hpp"
#include "compile/fixture.hpp"
#include "compile/machine_share.hpp"
#include "store/maintenance.hpp"
#include "support/files.hpp"

namespace cukiln::test {
namespace {

using namespace std::chrono_literals;

// `slow<30>` would take hours and terabytes.
const std::string kSlow = kFill + R"(
template <int N, long M> struct Tree { static const int v = Tree<N - 1, 2 * M>::v ^ Tree<N - 1, 2 * M + 1>::v; };
template <long M> struct Tree<0, M> { static const int v = 1; };
template <int N> __global__ void slow(int* p) { *p = Tree<N, 1>::v; }
)";

// Those that still run.
std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    const std::string status = read_file(process.path() / "status").value_or("");
    if (contains(status, formatted("\nPPid:\t{}\n", parent)) && !contains(status, "(zombie)")) {
      children.push_back(std::stoi(process.path().filename()));
    }
  }
  return children;
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(10ms);
  return condition();
}

class Workers : public CompileTest {
 protected:
  void expect_slow_fails_alone(std::string_view why) const {
    const Program slow = program(kSlow);
    EXPECT_TRUE(throws<CompileError>([&] { slow.kernel("slow<30>"); }, {"slow<30>", why}));
    EXPECT_TRUE(gives(slow.kernel("fill<1>"), 70001, Origin::compiler));
  }

  // The first makes a precompiled header, and the second uses it.
  testing::AssertionResult compiles_twice() const try {
    const Program big = program(Source::text("k.cu", "#include \"big.h\"\n" + kFill,
                                             {{"big.h", std::string(100'000, ' ')}}));
    big.kernel("fill<1>");
    return gives(big.kernel("fill<2>"), 70002, Origin::compiler);
  } catch (const Error& error) {
    return testing::AssertionFailure() << error.what();
  }

  bool compiles_twice_in_a_child(void (*prepare)()) const {
    const pid_t child = ::fork();
    if (child == 0) {
      prepare();
      ::_exit(compiles_twice() ? 0 : 1);
    }
    int status = 1;
    ::waitpid(child, &status, 0);
    return status == 0;
  }

  static compile::Request request_to(compile::Compiler& compiler) {
    compile::Recipe recipe;
    recipe.name = "k.cu";
    recipe.code = kFill;
    recipe.arch = "sm_80";
    return {compiler.unit_for(recipe), {"fill<1>"}};
  }
};

TEST_F(Workers, TimeLimitEndsACompile) {
  jit_options.compile_timeout = 3s;
  expect_slow_fails_alone("time limit");
}

TEST_F(Workers, MemoryLimitEndsACompile) {
  jit_options.compile_memory_bytes = std::uint64_t{400} << 20;
  expect_slow_fails_alone("memory limit");
}

TEST_F(Workers, CrashIsACompileErrorAndTheWorkerIsReplaced) {
  const Jit jit(jit_options);
  const Program slow = jit.program(Source::text("k.cu", kSlow), options);
  const auto doomed = slow.kernel_async("slow<30>");
  ASSERT_TRUE(eventually([&] { return contains(log(), "started"); }));
  ::kill(children_of(::getpid()).at(0), SIGKILL);
  EXPECT_TRUE(throws<CompileError>([&] { doomed.get(); }, {"crashed"}));
  EXPECT_TRUE(gives(slow.kernel("fill<1>"), 70001, Origin::compiler));
}

TEST_F(Workers, NeitherHitsNorDroppingWaitForACompile) {
  jit_options.workers = 1;
  {
    const Program slow = program(kSlow);
    slow.kernel("fill<1>");
    EXPECT_FALSE(slow.kernel_async("slow<30>").try_get());
    EXPECT_TRUE(gives(slow.kernel("fill<1>"), 70001, Origin::compiler));
    EXPECT_TRUE(slow.kernel_async("fill", {1}).try_get());
  }
  EXPECT_TRUE(children_of(::getpid()).empty());
}

TEST_F(Workers, CompileWaitsForAnotherPoolsCoresAndCanBeDropped) {
  compile::MachineShare other(compile::PoolTable::default_path(), usable_capacity(), false);
  compile::MachineShare observer(compile::PoolTable::default_path(), usable_capacity(), true);
  std::list<compile::MachineShare::Slot> slots;
  for (unsigned core = 0; core < usable_capacity().cores; ++core)
    ASSERT_TRUE(slots.emplace_back(other).try_start(0, false));
  {
    const auto waiting = program(kFill).kernel_async("fill<1>");
    EXPECT_TRUE(
        eventually([&] { return slots.front().may_continue(0) && observer.others_are_waiting(); }));
  }
  EXPECT_FALSE(contains(log(), "started"));
  slots.clear();
  EXPECT_TRUE(gives(program(kFill).kernel("fill<1>"), 70001, Origin::compiler));
}

TEST_F(Workers, ManyThreadsCompileOnce) {
  const Jit jit(jit_options);
  std::vector<std::future<Kernel>> asked(16);
  for (auto& answer : asked) {
    answer = std::async(std::launch::async, [&] {
      return jit.program(Source::text("k.cu", kFill), options).kernel("fill<1>");
    });
  }
  for (auto& answer : asked) EXPECT_TRUE(mentions(answer.get().info().ptx, {"70001"}));
  EXPECT_EQ(jit.stats().compiled, 1U);
}

TEST_F(Workers, JitsThatShareAFolderCompileOnce) {
  std::vector<KernelFuture> asked;
  asked.reserve(4);
  for (int jit = 0; jit < 4; ++jit) asked.push_back(program(kFill).kernel_async("fill<1>"));
  EXPECT_EQ(std::ranges::count_if(
                asked, [](auto& it) { return it.get().info().origin == Origin::compiler; }),
            1);
}

TEST_F(Workers, BatchIsStoredOnceAndEachNameHitsAlone) {
  jit_options.workers = 2;
  std::size_t done = 0;
  EXPECT_EQ(program(kFill).prefetch(fills(40), [&](std::size_t now) { done = now; }).size(), 40U);
  EXPECT_EQ(done, 40U);
  // A batch that was slow to compile has NVRTC's output stored too.
  const auto entries = store::measure(jit_options.cache_dir).entries;
  EXPECT_TRUE(entries >= 40 + 2 && entries <= 40 + 4) << entries;
  const Kernel one = program(kFill).kernel("fill<17>");
  EXPECT_TRUE(gives(one, 70017, Origin::disk));
  EXPECT_FALSE(contains(one.info().ptx, "70016"));
}

TEST_F(Workers, BatchLeavesEachKernelItsOwnSharedMemory) {
  const std::string code = R"(
struct Base { __device__ virtual int f() = 0; };
template <int N> struct Tile : Base {
  __device__ int f() { __shared__ int s[N]; s[threadIdx.x] = N; __syncthreads(); return s[0]; }
};
template <int N> __global__ void calls(int* p) { Tile<N> tile; Base* volatile base = &tile; *p = base->f(); }
#define USE(array) __shared__ char one; one = *p; __syncthreads(); *p = array[*p] + one
template <int N> __global__ void loose(int* p) { extern __shared__ char a[]; USE(a); }
template <int N> __global__ void strict(int* p) { extern __shared__ __align__(1024) char b[]; USE(b); }
template <int N> __global__ void fixed(int* p) { USE(p); }
)";
  const std::string computed = R"(
template <int N> __global__ void aligned(int* p) { extern __shared__ __align__(N) char c[]; USE(c); }
)";
  jit_options.workers = 1;
  jit_options.disk_cache = false;
  for (const auto& [source, first, second] : {std::tuple{code, "calls<100>", "calls<200>"},
                                              {code, "loose<1>", "strict<1>"},
                                              {code, "fixed<1>", "strict<1>"},
                                              {code + computed, "aligned<4>", "aligned<1024>"}}) {
    const Program alone = program(source);
    for (const Kernel& kernel : program(source).prefetch({first, second})) {
      const KernelInfo& info = kernel.info();
      EXPECT_EQ(info.shared_bytes, alone.kernel(info.name).info().shared_bytes) << info.name;
    }
  }
  const auto alike = program(code).prefetch({"strict<1>", "strict<2>"});
  EXPECT_TRUE(contains(alike[0].module().ptx(), alike[1].info().symbol)) << "they share a batch";
}

TEST_F(Workers, BadNamesFailAloneWithTheirOwnLogs) {
  const std::string code =
      "template <int S> __global__ void fill(int* p) {\n"
      "  static_assert(S != 4, \"not four\");\n"
      "  if (S == 9) asm(\"no.such.instruction;\");\n"
      "  *p = 70000 + S;\n}\n";
  auto names = fills(12);
  names.emplace_back("fill<oops>");
  EXPECT_TRUE(throws<CompileError>(
      [&] { program(code).prefetch(names); },
      {"cannot compile fill<4>, fill<9>, fill<oops>", "not four", "'.such'", "\"oops\""}));
  for (const int good : {0, 3, 5, 8, 10, 11}) {
    EXPECT_TRUE(gives(program(code).kernel("fill", {good}), 70000 + good, Origin::disk));
  }
}

TEST_F(Workers, MistakeInTheSourceIsShownOnce) {
  try {
    program(kFill + "__device__ int broken = nonsense;\n").prefetch(fills(20));
    FAIL();
  } catch (const CompileError& error) {
    EXPECT_EQ(error.log().find("\"nonsense\""), error.log().rfind("\"nonsense\"")) << error.log();
  }
}

TEST_F(Workers, PrecompiledHeaderIsReusedUntilAHeaderChanges) {
  // Only a compile that parses the header gives its warning.
  const std::string padding = std::string(100'000, 'x');
  scratch.write("big.h", "#include \"v.h\"\n__device__ int " + padding +
                             "() { int parsed; return parsed; }\n");
  scratch.write("v.h", "#define V 11110\n");
  const auto file = scratch.write(
      "k.cu", "#include \"big.h\"\ntemplate <int N> __global__ void k(int* p) { *p = V + N; }\n");
  jit_options.workers = 2;
  const Jit jit(jit_options);
  const Program old = jit.program(Source::file(file), options);
  EXPECT_TRUE(mentions(old.kernel("k<1>").info().log, {"parsed"}));
  EXPECT_EQ(contains(old.kernel("k<2>").info().log, "parsed"), !nvrtc().has_pch());
  scratch.write("v.h", "#define V 22220\n");
  EXPECT_TRUE(
      gives(jit.program(Source::file(file), options).kernel("k<3>"), 22223, Origin::compiler));
  EXPECT_TRUE(gives(old.kernel("k<4>"), 11114, Origin::compiler));
  // An entry that was made from a precompiled header still knows what went into it.
  EXPECT_TRUE(gives(program(Source::file(file)).kernel("k<2>"), 22222, Origin::compiler));
}

TEST_F(Workers, NeedNoTemporaryFolder) {
  const ScopedVariable folder("TMPDIR", (scratch / "missing").c_str());
  EXPECT_TRUE(compiles_twice());
}

TEST_F(Workers, WorkUnderALimitOnTheSizeOfFiles) {
  EXPECT_TRUE(compiles_twice_in_a_child([] {
    const rlimit limit{50'000, 50'000};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }));
}

TEST_F(Workers, WorkForAHostThatLogsToAClosedStream) {
  jit_options.log = nullptr;
  jit_options.disk_cache = false;
  EXPECT_TRUE(compiles_twice_in_a_child([] { ::close(STDERR_FILENO); }));
}

TEST_F(Workers, IdlePoolShrinksToNothing) {
  auto settings = compile::read_settings(jit_options);
  settings.worker_idle_time = 10ms;
  compile::Compiler compiler(settings, jit_options.log);
  compiler.get(request_to(compiler));
  EXPECT_TRUE(eventually([] { return children_of(::getpid()).empty(); }));
  EXPECT_EQ(compiler.stats().workers, 0U);
}

TEST_F(Workers, WithoutOneTheErrorSaysWhereItLookedAndHitsStillServe) {
  program(kFill).kernel("fill<1>");
  jit_options.worker_path = scratch / "missing";
  EXPECT_TRUE(throws<UnavailableError>([&] { program(kFill).kernel("fill<2>"); },
                                       {"cukiln-worker", jit_options.worker_path.native()}));
  EXPECT_TRUE(gives(program(kFill).kernel("fill<1>"), 70001, Origin::disk));
}

TEST_F(Workers, OneOfAnotherBuildIsRefused) {
  const auto refusal_of = [&](const std::string& script, std::string_view reason) {
    jit_options.worker_path = scratch.write("worker", "#!/bin/sh\n" + script);
    std::filesystem::permissions(jit_options.worker_path, std::filesystem::perms::owner_all);
    return throws<UnavailableError>([&] { program(kFill).kernel("fill<1>"); }, {reason});
  };
  EXPECT_TRUE(refusal_of(R"(printf '\023\0\0\0\0\0\0\0cukiln-worker 0.1.0' >&3)",
                         "is from another build of cukiln: it is 'cukiln-worker 0.1.0'"));
  EXPECT_TRUE(refusal_of("echo something else >&3", "did not answer"));
  EXPECT_TRUE(refusal_of("exit 9", "exit status 9"));
}

TEST_F(Workers, FutureThatIsPolledAfterAForkLogsWithNoLockHeld) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads in the child of a threaded process";
#endif
  jit_options.log = [parent = ::getpid()](LogLevel, std::string_view) {
    if (::getpid() == parent) return;
    std::thread([] { ::_exit(::fork() < 0 ? 1 : 7); }).join();
  };
  const auto unfinished = program(kSlow).kernel_async("slow<30>");
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(20);
    unfinished.try_get();
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

TEST_F(Workers, BusyOneDiesWithItsParent) {
  const pid_t parent = ::fork();
  if (parent == 0) {
    program(kSlow).kernel("slow<30>");
    ::_exit(0);
  }
  ASSERT_TRUE(eventually([&] { return !children_of(parent).empty(); }));
  const std::string status = formatted("/proc/{}/status", children_of(parent).at(0));
  std::this_thread::sleep_for(300ms);
  ::kill(parent, SIGKILL);
  ::waitpid(parent, nullptr, 0);
  EXPECT_TRUE(
      eventually([&] { return contains(read_file(status).value_or("(zombie)"), "(zombie)"); }));
}

class Queue : public testing::Test {
 protected:
  std::shared_ptr<compile::PendingRequest> push(const std::string& name,
                                                compile::Priority priority) {
    auto pending = std::make_shared<compile::PendingRequest>(compile::Request(unit_, {name}));
    pending->priority = priority;
    queue.push(pending);
    return pending;
  }

  compile::RequestQueue queue;

 private:
  std::shared_ptr<compile::Unit> unit_ = std::make_shared<compile::Unit>(
      compile::Recipe{}, compile::Recipe{}, compile::Toolchain{}, nullptr);
};

TEST_F(Queue, AwaitedWorkGoesBeforePrefetching) {
  compile::Batch prefetched;
  for (const auto& name : fills(8)) prefetched.push_back(push(name, compile::Priority::prefetch));
  queue.promote(prefetched[5], compile::Priority::awaited);
  EXPECT_EQ(queue.take(2, compile::Priority::prefetch), compile::Batch{prefetched[5]});
  EXPECT_TRUE(queue.take(2, compile::Priority::awaited).empty());
  EXPECT_EQ(queue.take(2, compile::Priority::prefetch).size(), 4U);
}

}  // namespace
}  // namespace cukiln::test
