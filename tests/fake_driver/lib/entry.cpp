// The two exported functions, and what every call passes through.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "state.hpp"

namespace cukiln::fake {
namespace {

struct Refusal {
  CUresult result;
};

struct PlannedFailure {
  CUresult result;
  std::size_t spared;
};

class Driver final : public Control {
 public:
  std::vector<LaunchRecord> launches() const override { return copy_of(books.launches); }
  std::vector<std::string> calls() const override { return copy_of(books.calls); }
  std::vector<std::string> misuses() const override { return copy_of(books.misuses); }

  void forget() override {
    const std::lock_guard lock(mutex);
    books.launches.clear();
    books.calls.clear();
    books.misuses.clear();
    failures.clear();
  }

  std::size_t live_modules() const override {
    const std::lock_guard lock(mutex);
    return std::count_if(books.modules.begin(), books.modules.end(),
                         [](const auto& module) { return module.alive(); });
  }

  std::size_t live_graphs() const override {
    const std::lock_guard lock(mutex);
    const auto is_alive = [](const Resource& graph) { return graph.alive(); };
    return std::ranges::count_if(books.graphs, is_alive) +
           std::ranges::count_if(books.executables, is_alive);
  }

  std::size_t live_allocations() const override {
    const std::lock_guard lock(mutex);
    return std::count_if(books.memory.begin(), books.memory.end(), [](const auto& entry) {
      return entry.second.alive() && !entry.second.is_variable;
    });
  }

  void fail(const std::string& function, CUresult result, std::size_t spared) override {
    const std::lock_guard lock(mutex);
    failures[function] = {result, spared};
  }

  void fault(CUresult result) override {
    const std::lock_guard lock(mutex);
    working_context()->fault = result;
  }

  void make_green(unsigned multiprocessors, CUstream stream) override {
    const std::lock_guard lock(mutex);
    (stream != nullptr ? stream->green : working_context()->green).multiprocessors =
        multiprocessors;
  }

  mutable std::mutex mutex;
  State books;
  std::map<std::string, std::pair<int, void*>> functions;
  std::map<std::string, PlannedFailure> failures;
  pid_t process = ::getpid();
  bool exiting = false;

 private:
  template <class T>
  T copy_of(const T& list) const {
    const std::lock_guard lock(mutex);
    return list;
  }
};

// Never destroyed, so that a call during exit is caught, not left to chance.
Driver& driver() {
  static auto* const instance = new Driver;
  return *instance;
}

void start() {
  serve_devices();
  serve_contexts();
  serve_events();
  serve_streams();
  serve_memory();
  serve_modules();
  serve_launches();
  serve_graphs();
  std::atexit([] { driver().exiting = true; });
  if (const char* plan = std::getenv("CUKILN_FAKE_FAIL")) {
    const std::string text = plan;
    const auto equals = text.find('=');
    driver().fail(text.substr(0, equals), static_cast<CUresult>(std::stoi(text.substr(equals + 1))),
                  0);
  }
}

void start_once() {
  static std::once_flag once;
  std::call_once(once, start);
}

void fail_if_planned(const std::string& name) {
  const auto planned = driver().failures.find(name);
  if (planned == driver().failures.end() || planned->second.spared-- > 0) return;
  const CUresult result = planned->second.result;
  driver().failures.erase(planned);
  refuse(result);
}

}  // namespace

State& state() { return driver().books; }

void refuse(CUresult result) { throw Refusal{result}; }

void misuse(CUresult result, const std::string& what) {
  const auto& message = state().misuses.emplace_back(state().calls.back() + ": " + what);
  std::fprintf(stderr, "fake driver: %s\n", message.c_str());
  if (driver().exiting) std::abort();  // nobody is left to read the record
  refuse(result);
}

void add_function(const char* name, int version, void* address) {
  driver().functions[name] = {version, address};
}

CUresult enter(const char* name, const std::function<void()>& body) {
  const std::lock_guard lock(driver().mutex);
  const std::string function = state().calls.emplace_back(name);
  try {
    fail_if_planned(function);
    if (driver().exiting) misuse(CUDA_ERROR_DEINITIALIZED, "called while the process exits");
    const bool needs_init = function != "cuInit" && function != "cuDriverGetVersion" &&
                            !function.starts_with("cuGetError");
    if (needs_init) {
      require(state().initialized, CUDA_ERROR_NOT_INITIALIZED);
      if (::getpid() != driver().process) misuse(CUDA_ERROR_NOT_INITIALIZED, "called after fork");
    }
    body();
    return CUDA_SUCCESS;
  } catch (const Refusal& refusal) {
    return refusal.result;
  }
}

}  // namespace cukiln::fake

#pragma GCC visibility push(default)

extern "C" cukiln::fake::Control* cukiln_fake_driver() {
  cukiln::fake::start_once();
  return &cukiln::fake::driver();
}

// A real driver serves the newest variant that the version allows, whatever its signature. This one
// serves a function only at the version of its type, so that any other request is noticed.
extern "C" CUresult cuGetProcAddress_v2(const char* symbol, void** pfn, int cudaVersion,
                                        cuuint64_t flags,
                                        CUdriverProcAddressQueryResult* symbolStatus) {
  cukiln::fake::start_once();
  if (cudaVersion > CUDA_VERSION || flags > CU_GET_PROC_ADDRESS_LEGACY_STREAM) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  const auto& functions = cukiln::fake::driver().functions;
  const auto found = functions.find(symbol);
  const bool served = found != functions.end() && found->second.first == cudaVersion;
  *pfn = served ? found->second.second : nullptr;
  if (symbolStatus != nullptr) {
    *symbolStatus = served                     ? CU_GET_PROC_ADDRESS_SUCCESS
                    : found == functions.end() ? CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND
                                               : CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  return CUDA_SUCCESS;
}

#pragma GCC visibility pop
