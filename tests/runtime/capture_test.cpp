// Life while the host captures graphs.
#include <future>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

using Captures = JitTest;

TEST_F(Captures, FirstLaunchMayBeCaptured) {
  const Current current;
  const auto total = zeros();
  const auto blocking = new_stream(CU_STREAM_DEFAULT);
  const auto non_blocking = new_stream();
  for (CUstream stream : {blocking.get(), non_blocking.get(), CU_STREAM_PER_THREAD}) {
    const auto add = program_of(Jit(test_options()), kPlainSource).kernel("add<1>");
    const auto graph = captured(stream, [&] {
      add.launch({.stream = stream}, total);
      add.launch({.shared_bytes = 50 << 10, .stream = stream}, total);
    });
    EXPECT_NO_THROW(replay(graph, stream));
  }
  EXPECT_COMPUTED(total.download()[0], 6);
}

TEST_F(Captures, GraphStaysValidAfterEveryHandleIsGone) {
  const Current current;
  const auto stream = new_stream();
  const auto total = zeros();
  const auto graph = [&] {
    const auto kernels = program_of(jit_keeping(0), kPlainSource);
    const auto warm = kernels.kernel("add<100>");
    warm.launch({}, zeros());
    auto recorded = captured(stream.get(), [&] {
      warm.launch({.stream = stream.get()}, total);
      kernels.kernel("add<1000>").launch({.stream = stream.get(), .cooperative = true}, total);
      churn(kernels, total, 4, stream.get());
    });
    for (const int count : {1, 6, 31}) kernels.kernel("fill", {count}).load();
    return recorded;
  }();
  churn(plain(), zeros());
  EXPECT_NO_THROW(replay(graph, stream.get()));
  EXPECT_NO_THROW(replay(graph, stream.get()));
  EXPECT_COMPUTED(total.download()[0], 2 * 1110);
}

TEST_F(Captures, DroppingHandlesDuringACaptureLeavesItValid) {
  const Current current;
  const auto total = zeros();
  const auto add = plain().kernel("add<1>");
  for (const unsigned flags : {CU_STREAM_NON_BLOCKING, CU_STREAM_DEFAULT}) {
    SCOPED_TRACE(flags == CU_STREAM_DEFAULT ? "a blocking stream" : "a non-blocking stream");
    const auto stream = new_stream(flags);
    auto spare = zeros();
    std::optional doomed = program_of(Jit(test_options()), kPlainSource).kernel("add<2>");
    doomed->launch({}, spare);
    const auto graph = captured(stream.get(), [&] {
      add.launch({.stream = stream.get()}, total);
      doomed.reset();
      spare = {};
    });
    EXPECT_NO_THROW(replay(graph, stream.get()));
  }
  EXPECT_COMPUTED(total.download()[0], 2);
}

TEST_F(Captures, UnloadingLeavesAnotherThreadsCaptureValid) {
  const Current current;
  const auto capturing = new_stream();
  const auto working = new_stream();
  const auto total = zeros();
  const auto other_total = zeros();
  const auto add = plain().kernel("add<1>");
  const HostKernel foreign(add.module().cubin(), add.info().symbol);

  const auto load_retire_and_unload = [&] {
    churn(program_of(jit_keeping(0), kPlainSource), other_total, 4, working.get());
  };
  const auto graph = captured(capturing.get(), [&] {
    EXPECT_EQ(foreign.launch(capturing.get(), total.data()), CUDA_SUCCESS);
    std::async(std::launch::async, load_retire_and_unload).get();
    EXPECT_EQ(foreign.launch(capturing.get(), total.data()), CUDA_SUCCESS);
  });
  replay(graph, capturing.get());
  EXPECT_COMPUTED(total.download()[0], 2);
  EXPECT_COMPUTED(other_total.download(working.get())[0], 10);
}

TEST_F(Captures, BuffersAndVariablesLeaveAnotherThreadsCaptureValid) {
  const Current current;
  const auto capturing = new_stream();
  const auto allocate_copy_and_free = [&] {
    EXPECT_EQ(Buffer<int>(std::vector{3}).download(), std::vector{3});
    EXPECT_EQ(variable(program(kCounterSource).module(), "counter"), 5);
  };
  EXPECT_NO_THROW(captured(capturing.get(),
                           [&] { std::async(std::launch::async, allocate_copy_and_free).get(); }));
}

TEST_F(Captures, CopyThatWouldSpoilACaptureIsRefused) {
  const Current current;
  const auto stream = new_stream(CU_STREAM_DEFAULT);
  const auto total = zeros();
  EXPECT_NO_THROW(captured(stream.get(), [&] {
    EXPECT_TRUE(throws<ArgumentError>([&] { total.download(stream.get()); }, {"captured"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { total.download(); }, {"captured"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { synchronize(stream.get()); }, {"captured"}));
  }));
}

}  // namespace
}  // namespace cukiln::test
