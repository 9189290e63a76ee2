// Life in a process that the host runs as it likes. Each test has a process of its own.
#include <sys/wait.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <locale>
#include <thread>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Processes = DriverTest;

void expect_fill_works(const Program& plain, int count) {
  const Buffer<int> out(32);
  EXPECT_NO_THROW(plain.kernel("fill", {count}).launch({.block = 32}, out));
  EXPECT_COMPUTED(out.download(), filled(count));
}

void expect_workers_come_and_go() {
  for (int round = 0; round < 2; ++round) {
    const auto plain = program_of(Jit({.disk_cache = false}), kPlainSource);
    expect_fill_works(plain, 6);
    EXPECT_TRUE(throws<CompileError>([&] { plain.kernel("fill<missing>"); }, {"missing"}));
  }
}

struct CommaPunctuation : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
  char do_thousands_sep() const override { return '.'; }
  std::string do_grouping() const override { return "\3"; }
};

/// For C, C++ and child processes. Few machines have such a locale installed, so it is built here.
void use_decimal_comma(const Scratch& folder) {
  folder.write("charmap", "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
  folder.write("definition",
               "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3\n"
               "END LC_NUMERIC\n");
  ::setenv("LOCPATH", folder.path().c_str(), 1);
  // It complains of the categories that are missing, and writes the one that is there.
  ASSERT_NE(
      std::system(R"(cd "$LOCPATH" && localedef --quiet -c -f ./charmap -i ./definition ./comma)"),
      -1);
  ::unsetenv("LC_ALL");
  ::setenv("LC_NUMERIC", "comma", 1);
  std::locale::global(std::locale(std::locale::classic(), new CommaPunctuation));
  ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
  ASSERT_EQ(std::to_string(2.5), "2,500000");
}

TEST_F(Processes, StaticHandlesEndQuietly) {
  in_new_process([] {
    // These two are older than cukiln's hold on the driver, so they are destroyed after it.
    static std::optional<Kernel> early_kernel;
    static Buffer<int> early_buffer;
    static const Jit jit({.disk_cache = false});
    static const Program plain = program_of(jit, kPlainSource);
    early_kernel = plain.kernel("wait_then_add<1>");
    early_buffer = zeros();
    expect_fill_works(plain, 6);
    static const auto late_buffer = zeros();
    static const auto pending = plain.kernel_async("fill<31>");
    early_kernel->launch({}, late_buffer);
  });
}

TEST_F(Processes, ForkedChildCompilesAndDropsHandlesWithoutHarmingItsParent) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads in the child of a threaded process";
#endif
  in_new_process([] {
    std::optional plain = program_of(Jit({.disk_cache = false}), kPlainSource);
    auto inherited = zeros();
    expect_fill_works(*plain, 6);
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(20);
      const bool compiled =
          plain->kernel("fill<1>").info().params.size() == 1 &&
          program_of(Jit({.disk_cache = false}), kCounterSource).arch() == plain->arch();
      plain.reset();
      inherited = {};
      ::_exit(compiled && (on_gpu() || fake_driver()->misuses().empty()) ? 0 : 1);
    }
    expect_fill_works(*plain, 31);
    int status = -1;
    ::waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    expect_fill_works(*plain, 6);
    expect_fill_works(*plain, 2);
    EXPECT_EQ(inherited.download(), std::vector{0});
  });
}

TEST_F(Processes, ForkDuringLookUpsLeavesNoLockHeld) {
  in_new_process([] {
    const Jit jit(test_options());
    const auto plain = program_of(jit, kPlainSource);
    std::optional counters = program_of(jit, kCounterSource);
    counters->module().write("counter", 1);
    plain.kernel("nothing");
    const std::jthread busy([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) plain.kernel("nothing");
    });
    for (int round = 0; round < 20; ++round) {
      const pid_t child = ::fork();
      if (child == 0) {
        ::alarm(10);
        counters.reset();  // this empties the look-up index of every thread
        plain.kernel("nothing");
        ::_exit(0);
      }
      int status = -1;
      ::waitpid(child, &status, 0);
      ASSERT_EQ(status, 0);
    }
  });
}

TEST_F(Processes, HostMayIgnoreSigchld) {
  in_new_process([] {
    std::signal(SIGCHLD, SIG_IGN);
    expect_workers_come_and_go();
    EXPECT_EQ(std::signal(SIGCHLD, SIG_DFL), SIG_IGN);
  });
}

TEST_F(Processes, HostMayReapEveryChild) {
  in_new_process([] {
    struct sigaction reaper {};  // without SA_RESTART, so that it interrupts system calls too
    reaper.sa_handler = [](int /*signal*/) {
      const int saved = errno;
      while (::waitpid(-1, nullptr, WNOHANG) > 0) {
      }
      errno = saved;
    };
    ::sigaction(SIGCHLD, &reaper, nullptr);
    expect_workers_come_and_go();
  });
}

TEST_F(Processes, DecimalCommaChangesNoValue) {
  in_new_process([] {
    const Scratch folder;
    ASSERT_NO_FATAL_FAILURE(use_decimal_comma(folder));
    const auto kernel = program_of(Jit(test_options()), R"(
      template <double GAIN, int BASE> __global__ void amplify(double input, double* out) {
        static_assert(GAIN == 1234.5 && BASE == 10000);
        *out = input * GAIN + BASE;
      })",
                                   {.options = {"-std=c++20"}})
                            .kernel("amplify", {1234.5, 10000});
    const Buffer<double> out(1);
    kernel.launch({}, 0.5, out);
    EXPECT_COMPUTED(out.download()[0], 10617.25);
    EXPECT_TRUE(mentions(kernel.info().name, {"1234.5", "10000"}));
    EXPECT_EQ(std::to_string(2.5), "2,500000");
  });
}

TEST_F(Processes, FaultIsReportedAsStickyByEveryLaterCall) {
  in_new_process([] {
    const auto expect_sticky = [](const char* what, const auto& action) {
      try {
        action();
        ADD_FAILURE() << what << " threw nothing";
      } catch (const DriverError& error) {
        EXPECT_TRUE(error.sticky()) << what << ": " << error.what();
      }
    };
    const auto plain = program_of(Jit(test_options()), kPlainSource);
    const auto total = zeros();
    plain.kernel("trap").launch({});
    if (!on_gpu()) {
      const Current current;
      fake_driver()->fault(CUDA_ERROR_LAUNCH_FAILED);
    }
    expect_sticky("waiting", [] { synchronize(); });
    expect_sticky("a launch", [&] { plain.kernel("nothing").launch({}); });
    expect_sticky("a load", [&] { plain.kernel("add<1>").load(); });
    expect_sticky("a copy", [&] { total.download(); });
    expect_sticky("an allocation", [] { zeros(); });
    EXPECT_EQ(current_context(), nullptr);
  });
}

}  // namespace
}  // namespace cukiln::test
