// What a host application makes for itself with the driver.
#pragma once

#include <cukiln/buffer.hpp>
#include <string>

#include "common/gpu.hpp"
#include "support/shared_library.hpp"

namespace cukiln::test {

/// A function that `host()` does not list, at the version of its type.
template <class Function>
Function host_function(const char* name, int version) {
  void* address = nullptr;
  SharedLibrary("libcuda.so.1")
      .get<PFN_cuGetProcAddress_v12000>("cuGetProcAddress_v2")(name, &address, version, 0, nullptr);
  return reinterpret_cast<Function>(address);
}
#define HOST_CU_AT(name, version, ...) \
  ::cukiln::test::check_host_call(     \
      ::cukiln::test::host_function<PFN_##name##_v##version>(#name, version)(__VA_ARGS__), #name)

inline CUcontext current_context() {
  CUcontext context = nullptr;
  HOST_CU(cuCtxGetCurrent, &context);
  return context;
}

inline CUcontext primary_context(CUdevice device = 0) {
  CUcontext context = nullptr;
  HOST_CU(cuDevicePrimaryCtxRetain, &context, device);
  return context;
}

inline int device_attribute(CUdevice_attribute attribute) {
  int value = 0;
  HOST_CU(cuDeviceGetAttribute, &value, attribute, 0);
  return value;
}

inline int device_generation() {
  return device_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
}

/// Makes a context current for a scope.
class Current {
 public:
  explicit Current(CUcontext context = primary_context()) { HOST_CU(cuCtxPushCurrent, context); }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUcontext popped = nullptr;
    host().cuCtxPopCurrent(&popped);
  }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

/// It is not left current.
inline Owned<CUcontext> new_context(CUdevice device = 0) {
  CUcontext context = nullptr;
  HOST_CU(cuCtxCreate, &context, 0, device);
  HOST_CU(cuCtxPopCurrent, &context);
  return {context, host().cuCtxDestroy};
}

inline Owned<CUstream> new_stream(unsigned flags = CU_STREAM_NON_BLOCKING) {
  CUstream stream = nullptr;
  HOST_CU(cuStreamCreate, &stream, flags);
  return {stream, host().cuStreamDestroy};
}

/// Captures what `record` queues on `stream`, in the strictest mode.
template <class Record>
Owned<CUgraphExec> captured(CUstream stream, Record record) {
  CUgraph graph = nullptr;
  HOST_CU(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  try {
    record();
  } catch (...) {
    host().cuStreamEndCapture(stream, &graph);  // an open capture would fail the tests that follow
    throw;
  }
  HOST_CU(cuStreamEndCapture, stream, &graph);
  const Owned<CUgraph> owner(graph, host().cuGraphDestroy);
  CUgraphExec executable = nullptr;
  HOST_CU(cuGraphInstantiateWithFlags, &executable, graph, 0);
  return {executable, host().cuGraphExecDestroy};
}

inline void replay(const Owned<CUgraphExec>& graph, CUstream stream) {
  HOST_CU(cuGraphLaunch, graph.get(), stream);
  HOST_CU(cuStreamSynchronize, stream);
}

/// A kernel that the host loads and launches without cukiln.
class HostKernel {
 public:
  HostKernel(const std::string& image, const std::string& symbol) {
    CUmodule module = nullptr;
    HOST_CU(cuModuleLoadData, &module, image.c_str());
    module_.reset(module);
    HOST_CU(cuModuleGetFunction, &function_, module, symbol.c_str());
  }

  CUfunction function() const { return function_; }

  /// One thread, with one pointer for a parameter.
  CUresult launch(CUstream stream, void* pointer) const {
    void* params[] = {&pointer};
    return host().cuLaunchKernel(function_, 1, 1, 1, 1, 1, 1, 0, stream, params, nullptr);
  }

 private:
  Owned<CUmodule> module_{nullptr, host().cuModuleUnload};
  CUfunction function_ = nullptr;
};

}  // namespace cukiln::test
