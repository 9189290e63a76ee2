// The module `cukiln._native`. It is private: the classes that users see are written in Python.
#include <link.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cukiln/error.hpp>
#include <filesystem>

#include "config/settings.hpp"
#include "launcher.hpp"
#include "parts.hpp"
#include "support/digest.hpp"
#include "support/scalar.hpp"
#include "support/type_names.hpp"

namespace cukiln::python {
namespace {

nb::bytes bytes_of(const std::filesystem::path& path) { return nb::bytes(path.c_str()); }

// Empty if no library of the process has loaded one.
nb::bytes loaded_nvrtc() {
  std::filesystem::path found;
  const auto look = [](dl_phdr_info* library, std::size_t /*size*/, void* result) {
    const std::string_view path = library->dlpi_name;
    if (!path.substr(path.rfind('/') + 1).starts_with("libnvrtc.so")) return 0;
    *static_cast<std::filesystem::path*>(result) = path;
    return 1;
  };
  ::dl_iterate_phdr(look, &found);
  return bytes_of(found);
}

// nanobind's own exceptions and Python's are left to nanobind.
void translate_error(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error&) {
    set_python_error(exception);
  }
}

void add_device_scope(nb::module_& module) {
  struct OpenScope {
    std::optional<DeviceScope> scope;
  };
  nb::class_<OpenScope>(module, "DeviceScope")
      .def(nb::init())
      .def("open",
           [](OpenScope& it, int ordinal) { without_gil([&] { it.scope.emplace(ordinal); }); })
      .def("close", [](OpenScope& it) { it.scope.reset(); });
}

void add_helpers(nb::module_& module) {
  module.attr("version") = CUKILN_VERSION;
  module.def("find_package_code", find_package_code);
  module.def("deliver_log", deliver_log);
  module.def("loaded_nvrtc", loaded_nvrtc);
  module.def("default_cache_dir", [] { return bytes_of(compile::disk_options().folder); });
  module.def("digest", [](const nb::bytes& it) {
    return digest_of({it.c_str(), it.size()}).hex();
  });
  module.def("cxx_type",
             [](std::string_view dtype) { return type_of_scalar(scalar_named(dtype)); });
  module.def("dtype_of_cxx", [](std::string_view type) {
    const Scalar scalar = scalar_of_type(type);
    return scalar == Scalar::other ? "" : scalar_name(scalar);
  });
}

}  // namespace
}  // namespace cukiln::python

NB_MODULE(_native, module) {
  using namespace cukiln::python;
  nb::set_leak_warnings(false);  // objects that a daemon thread holds are never freed
  nb::register_exception_translator(translate_error);
  prepare_for_exit();
  add_helpers(module);
  add_device_scope(module);
  add_info(module);
  add_programs(module);
  add_modules(module);
  add_launching(module);
  add_tuning(module);
}
