#include "runner/run/driver_calls.hpp"

#include <cukiln/error.hpp>

#include "support/shared_library.hpp"
#include "support/text.hpp"

namespace cukiln::runner {

void* driver_function(const char* name, int version) {
  static const auto get_address =
      SharedLibrary("libcuda.so.1").get<PFN_cuGetProcAddress_v12000>("cuGetProcAddress_v2");
  void* address = nullptr;
  get_address(name, &address, version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
  if (address == nullptr) throw UnavailableError(formatted("the driver has no {}", name));
  return address;
}

}  // namespace cukiln::runner
