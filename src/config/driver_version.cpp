#include "config/driver_version.hpp"

#include <dlfcn.h>

namespace cukiln::compile {

DriverVersion installed_driver_version() {
  return [](bool may_load) -> std::optional<int> {
    void* const driver = ::dlopen("libcuda.so.1", RTLD_LAZY | (may_load ? 0 : RTLD_NOLOAD));
    if (driver == nullptr) return std::nullopt;
    const auto get = reinterpret_cast<int (*)(int*)>(::dlsym(driver, "cuDriverGetVersion"));
    int version = 0;
    if (get == nullptr || get(&version) != 0 || version == 0) return std::nullopt;
    return version / 1000;
  };
}

}  // namespace cukiln::compile
