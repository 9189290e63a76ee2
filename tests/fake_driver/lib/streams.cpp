// Streams, waiting, and capture. Work counts as queued until somebody waits for it.
#include "state.hpp"

namespace cukiln::fake {
namespace {

thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

bool is_legacy(CUstream handle) { return handle == nullptr || handle == CU_STREAM_LEGACY; }

CUstream new_stream(bool blocking) {
  return &state().streams.emplace_back(CUstream_st{new_resource(), blocking});
}

/// Spoils each capture that `conflicts` with the call in progress, and then refuses the call.
template <class Conflicts>
void refuse_if_any_capture(CUresult result, Conflicts conflicts) {
  bool found = false;
  for (auto& stream : state().streams) {
    if (stream.alive() && stream.capture && conflicts(stream)) {
      found = stream.capture->invalidated = true;
    }
  }
  require(!found, result);
}

bool joins_legacy(const CUstream_st& stream) {
  return stream.blocking && stream.context == working_context();
}

CUstream_st& stream_to_wait_for(CUstream handle) {
  CUstream_st& stream = stream_for_work(handle);
  refuse_if_any_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                        [&](const CUstream_st& other) { return &other == &stream; });
  require_no_capture_in_the_way();
  return stream;
}

void serve_capture() {
  SERVE(cuThreadExchangeStreamCaptureMode, 10010).as([](CUstreamCaptureMode* mode) {
    std::swap(*mode, capture_mode);
  });
  SERVE(cuStreamIsCapturing, 10000).as([](CUstream handle, CUstreamCaptureStatus* status) {
    const auto& capture = usable_stream(handle).capture;
    for (const auto& other : state().streams) {
      require(!(is_legacy(handle) && other.capture && other.alive() && joins_legacy(other)),
              CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    }
    *status = !capture               ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                     : CU_STREAM_CAPTURE_STATUS_ACTIVE;
  });
  SERVE(cuStreamBeginCapture, 10010).as([](CUstream handle, CUstreamCaptureMode mode) {
    require(!is_legacy(handle), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    auto& capture = usable_stream(handle).capture;
    require(!capture, CUDA_ERROR_ILLEGAL_STATE);
    capture = Capture{mode, std::this_thread::get_id()};
  });
  SERVE(cuStreamEndCapture, 10000).as([](CUstream handle, CUgraph* graph) {
    const auto capture = std::exchange(usable_stream(handle).capture, std::nullopt);
    require(capture.has_value(), CUDA_ERROR_ILLEGAL_STATE);
    require(!capture->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    *graph = &state().graphs.emplace_back(
        CUgraph_st{new_resource(), capture->launches, capture->copies});
  });
}

}  // namespace

CUstream_st& usable_stream(CUstream handle) {
  if (is_legacy(handle) || handle == CU_STREAM_PER_THREAD) {
    const auto thread = is_legacy(handle) ? std::thread::id() : std::this_thread::get_id();
    CUstream& stream = state().default_streams[{working_context()->id, thread}];
    if (stream == nullptr) stream = new_stream(true);
    return *stream;
  }
  require_usable(*handle, "stream");
  return *handle;
}

CUstream_st& stream_for_work(CUstream handle) {
  CUstream_st& stream = usable_stream(handle);
  if (is_legacy(handle)) refuse_if_any_capture(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, joins_legacy);
  require(!stream.capture || !stream.capture->invalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  return stream;
}

void require_no_capture_in_the_way() {
  if (capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED) return;
  refuse_if_any_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, [](const CUstream_st& stream) {
    const Capture& capture = *stream.capture;
    if (capture.thread == std::this_thread::get_id()) {
      return capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    }
    return capture.mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
           capture_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
  });
}

void wait_for(CUstream_st& stream) {
  stream.busy = false;
  if (&stream != &usable_stream(CU_STREAM_LEGACY)) return;
  for (auto& other : state().streams) {
    if (joins_legacy(other)) other.busy = false;
  }
}

void wait_for_context() {
  for (auto& stream : state().streams) {
    if (stream.context == working_context()) stream.busy = false;
  }
}

void serve_streams() {
  SERVE(cuStreamCreate, 2000).as([](CUstream* stream, unsigned flags) {
    *stream = new_stream(flags != CU_STREAM_NON_BLOCKING);
  });
  SERVE(cuStreamDestroy, 4000).as([](CUstream stream) {
    if (!stream->alive()) misuse(CUDA_ERROR_INVALID_HANDLE, "the stream is dead");
    stream->released = true;
  });
  SERVE(cuStreamSynchronize, 2000).as([](CUstream handle) {
    wait_for(stream_to_wait_for(handle));
  });
  // The work takes as long as one poll.
  SERVE(cuStreamQuery, 2000).as([](CUstream handle) {
    CUstream_st& stream = stream_to_wait_for(handle);
    const bool idle = !stream.busy;
    wait_for(stream);
    require(idle, CUDA_ERROR_NOT_READY);
  });
  // Waiting for a context conflicts with every capture in it, whatever the modes.
  SERVE(cuCtxSynchronize, 2000).as([] {
    const auto is_ours = [context = working_context()](const CUstream_st& stream) {
      return stream.context == context;
    };
    refuse_if_any_capture(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, is_ours);
    wait_for_context();
  });
  serve_capture();
}

}  // namespace cukiln::fake
