// The fake driver's books. One lock, taken on entry, guards them all.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <thread>
#include <utility>

#include "fake_driver/control.hpp"
#include "image.hpp"

// A handle points at one of these. They are never freed, so a dead handle stays recognizable.

struct CUgreenCtx_st {
  /// 0 for what is not green.
  unsigned multiprocessors = 0;
};

struct CUctx_st {
  CUdevice device = 0;
  /// 0 while the context is destroyed.
  unsigned long long id = 0;
  int retained = 0;
  CUresult fault = CUDA_SUCCESS;
  /// After a reset the same addresses are handed out again, as on a GPU.
  CUdeviceptr first_address = 0;
  CUdeviceptr next_address = 0;
  CUgreenCtx_st green{};
};

namespace cukiln::fake {

/// What dies with its context.
struct Resource {
  CUcontext context = nullptr;
  unsigned long long context_id = 0;
  bool released = false;

  bool alive() const { return !released && context->id == context_id; }
};

struct Copy {
  CUdeviceptr to;
  CUdeviceptr from;
  std::size_t size;
};

struct Capture {
  CUstreamCaptureMode mode;
  std::thread::id thread;
  bool invalidated = false;
  std::vector<LaunchRecord> launches{};
  std::vector<Copy> copies{};
};

}  // namespace cukiln::fake

struct CUfunc_st {
  CUmodule module;
  std::string symbol;
  cukiln::fake::KernelImage image;
  int max_dynamic_shared;
  bool large_clusters = false;
};

struct CUmod_st : cukiln::fake::Resource {
  int arch = 0;
  bool is_ptx = false;
  std::map<std::string, CUfunc_st> functions{};
  std::map<std::string, CUdeviceptr> variables{};
};

struct CUstream_st : cukiln::fake::Resource {
  /// It waits for the legacy default stream, and that one for it.
  bool blocking = true;
  /// It has kernels that nobody has waited for.
  bool busy = false;
  std::optional<cukiln::fake::Capture> capture{};
  CUgreenCtx_st green{};
};

struct CUgraphNode_st {
  CUgraph graph;
  std::size_t position;
  CUfunction function;
};

/// Only a chain of kernels, and the copies of a capture.
struct CUgraph_st : cukiln::fake::Resource {
  std::vector<cukiln::fake::LaunchRecord> launches{};
  std::vector<cukiln::fake::Copy> copies{};
  std::list<CUgraphNode_st> nodes{};
};

struct CUgraphExec_st : cukiln::fake::Resource {
  CUgraph source = nullptr;
  std::vector<cukiln::fake::LaunchRecord> launches{};
};

namespace cukiln::fake {

struct DeviceModel {
  const char* name;
  int arch;
  int multiprocessors;
  int shared_per_multiprocessor;
};

constexpr std::array<DeviceModel, 2> kDevices{
    {{"Fake sm_90", 90, 132, 228 << 10}, {"Fake sm_80", 80, 108, 164 << 10}}};
constexpr std::size_t kDeviceMemory = std::size_t{16} << 30;
constexpr int kDefaultShared = 48 << 10;
constexpr int kReservedShared = 1 << 10;

struct Memory : Resource {
  std::unique_ptr<char, void (*)(void*)> bytes{nullptr, std::free};
  std::size_t size = 0;
  unsigned long long id = 0;
  bool is_variable = false;
};

struct State {
  bool initialized = false;
  unsigned long long last_id = 0;
  std::array<CUcontext, kDevices.size()> primary{};
  std::list<CUctx_st> contexts;
  std::list<CUmod_st> modules;
  std::list<CUstream_st> streams;
  std::list<CUgraph_st> graphs;
  std::list<CUgraphExec_st> executables;
  /// The legacy stream of a context has no thread; its per-thread streams have.
  std::map<std::pair<unsigned long long, std::thread::id>, CUstream> default_streams;
  std::map<CUdeviceptr, Memory> memory;
  /// The sizes of the registered ranges of host memory.
  std::map<CUdeviceptr, std::size_t> pinned;
  std::vector<LaunchRecord> launches;
  std::vector<std::string> calls;
  std::vector<std::string> misuses;
};

State& state();

/// Both end the call in progress with `result`. A misuse is also recorded and printed.
[[noreturn]] void refuse(CUresult result);
[[noreturn]] void misuse(CUresult result, const std::string& what);

inline void require(bool holds, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) refuse(otherwise);
}

const DeviceModel& model_of(CUdevice device);
/// The thread's context. Refuses if there is none, or it is destroyed or has faulted.
CUcontext working_context();
int multiprocessors_of(const CUctx_st& context);
/// A new resource of the working context.
Resource new_resource();
/// Refuses a resource that is dead, or is not the working context's.
void require_usable(const Resource& resource, const std::string& kind);

/// Resolves the default streams too.
CUstream_st& usable_stream(CUstream handle);
/// Like `usable_stream`, for new work: refuses, and spoils the capture, if that would join one.
CUstream_st& stream_for_work(CUstream handle);
/// Refuses, and spoils the capture, if one forbids this thread the "potentially unsafe" calls.
void require_no_capture_in_the_way();
void wait_for(CUstream_st& stream);
void wait_for_context();

/// Refuses what the driver would refuse.
LaunchRecord checked_launch(const CUlaunchConfig& config, CUfunction function, void** params,
                            void** extra);
void check_shape(const CUfunc_st& function, const LaunchRecord& launch);
void set_attribute(LaunchRecord& launch, CUlaunchAttributeID id,
                   const CUlaunchAttributeValue& value);
void queue(const LaunchRecord& launch, CUstream handle);

CUdeviceptr allocate(std::size_t size, bool is_variable);
void make(const Copy& copy);

void add_function(const char* name, int version, void* address);
CUresult enter(const char* name, const std::function<void()>& body);

/// Makes the C function of type `Pointer` from a lambda that refuses by throwing.
template <class Pointer>
struct Served;

template <class... Args>
struct Served<CUresult (*)(Args...)> {
  const char* name;
  int version;

  template <class Body>
  void as(Body /*body*/) const {
    static const char* const function = name;
    const auto call = +[](Args... args) { return enter(function, [&] { Body{}(args...); }); };
    add_function(name, version, reinterpret_cast<void*>(call));
  }
};

#define SERVE(name, version) (Served<PFN_##name##_v##version>{#name, version})

void serve_devices();
void serve_contexts();
void serve_events();
void serve_streams();
void serve_memory();
void serve_modules();
void serve_launches();
void serve_graphs();

}  // namespace cukiln::fake
