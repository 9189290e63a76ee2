#include "driver/api.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cukiln/error.hpp>
#include <string>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace cukiln::driver {
namespace {

struct Opened {
  Api api;
  std::string problem;  // empty if the driver works
};

// The process that initialized the driver, until it begins to exit.
std::atomic<pid_t> driver_owner = 0;

std::string describe_result(const Api& cuda, CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  cuda.cuGetErrorName(result, &name);
  cuda.cuGetErrorString(result, &meaning);
  if (name == nullptr || meaning == nullptr) return formatted("error {}", static_cast<int>(result));
  return formatted("{} ({})", meaning, name);
}

Api bind_functions(const SharedLibrary& library) {
  const auto get_address = library.get<PFN_cuGetProcAddress_v12000>("cuGetProcAddress_v2");
  const auto bind = [&]<class Function>(Function& function, const char* name, int version) {
    void* address = nullptr;
    get_address(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
    if (address != nullptr) function = reinterpret_cast<Function>(address);
    if (function == nullptr) {
      throw UnavailableError(formatted("the driver has no {}; CUDA 12.2 or later is needed", name));
    }
  };
  Api cuda;
#define CUKILN_DEFAULT(name, version) \
  cuda.name = [](auto... /*arguments*/) { return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER; };
  CUKILN_OPTIONAL_DRIVER_FUNCTIONS(CUKILN_DEFAULT)
#undef CUKILN_DEFAULT
#define CUKILN_BIND(name, version) bind(cuda.name, #name, version);
  CUKILN_DRIVER_FUNCTIONS(CUKILN_BIND)
  CUKILN_OPTIONAL_DRIVER_FUNCTIONS(CUKILN_BIND)
#undef CUKILN_BIND
  return cuda;
}

Opened open_driver() try {
  const Api cuda = bind_functions(SharedLibrary("libcuda.so.1"));
  if (const CUresult result = cuda.cuInit(0); result != CUDA_SUCCESS) {
    return {cuda, "no usable GPU: " + describe_result(cuda, result)};
  }
  // This runs before the driver's own exit handlers, and before the destructor of any static
  // object that is older than they are.
  driver_owner = ::getpid();
  std::atexit([] { driver_owner = 0; });
  return {cuda, {}};
} catch (const UnavailableError& error) {
  return {{}, formatted("no usable NVIDIA driver: {}", error.what())};
}

const Opened& opened() {
  static const auto* const driver = new Opened(open_driver());  // static destructors may ask for it
  return *driver;
}

// cuda.h says of each of these that the process must be restarted, or the context destroyed. They
// are numbers because older headers lack some of the names.
bool is_sticky(CUresult result) {
  constexpr std::array kSticky{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  return std::ranges::count(kSticky, static_cast<int>(result)) > 0;
}

// 226, 810 and 911 come from the hardware, the MPS server and another device.
bool is_kernel_fault(CUresult result) { return is_sticky(result) && result / 100 == 7; }

}  // namespace

const Api& api() {
  const Opened& driver = opened();
  if (!driver.problem.empty()) throw UnavailableError(driver.problem);
  return driver.api;
}

bool available() { return opened().problem.empty(); }

bool may_release() noexcept { return driver_owner == ::getpid(); }

void fail(CUresult result, const char* call, std::string_view subject, std::string_view log) {
  std::string message = formatted("{}{}{} failed: {}", subject, subject.empty() ? "" : ": ", call,
                                  describe_result(api(), result));
  if (is_kernel_fault(result)) {
    message += "; a kernel faulted, perhaps an earlier one, and this context can do no more work";
  } else if (is_sticky(result)) {
    message += "; CUDA can do no more work until the process is restarted";
  } else if (result == CUDA_ERROR_NOT_INITIALIZED) {
    message += "; CUDA does not work in a child that was forked after its parent used it";
  }
  if (!log.empty()) message += formatted("\n{}", log);
  throw DriverError(message, call, result, is_sticky(result));
}

}  // namespace cukiln::driver
