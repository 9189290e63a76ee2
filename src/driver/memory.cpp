#include "driver/memory.hpp"

#include <cukiln/error.hpp>

#include "driver/capture.hpp"
#include "driver/context.hpp"
#include "driver/owned.hpp"

namespace cukiln::driver {
namespace {

template <class Queue>
void queue_and_wait(CUstream stream, Queue queue) {
  const ContextScope context;
  if (is_capturing(context.cuda(), stream)) {
    throw ArgumentError(
        "cannot copy or wait on a stream that is being captured, or on the default stream while a "
        "blocking stream is; use another stream");
  }
  const RelaxedCapture relaxed;
  queue();
  CUKILN_CU(cuStreamSynchronize, stream);
}

}  // namespace

void wait_for(CUstream stream) {
  queue_and_wait(stream, [] {});
}

void copy(void* to, const void* from, std::size_t bytes, CUstream stream) {
  copy_to_each({&to, 1}, from, bytes, stream);
}

void copy_to_each(std::span<void* const> targets, const void* from, std::size_t bytes,
                  CUstream stream) {
  if (bytes == 0) return;
  queue_and_wait(stream, [&] {
    for (void* to : targets) queue_copy(to, from, bytes, stream);
  });
}

void copy_aside(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  const ContextScope context;
  const RelaxedCapture relaxed;
  Owned<CUstream> stream(context.cuda().cuStreamDestroy);
  CUKILN_CU(cuStreamCreate, stream.receiver(), CU_STREAM_NON_BLOCKING);
  copy(to, from, bytes, stream.get());
}

void queue_copy(void* to, const void* from, std::size_t bytes, CUstream stream) {
  CUKILN_CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(to), reinterpret_cast<CUdeviceptr>(from),
            bytes, stream);
}

}  // namespace cukiln::driver
