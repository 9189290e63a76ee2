// `Jit`, `Source`, `Program` and `Kernel`.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cukiln/jit.hpp>

#include "launch_options.hpp"
#include "parts.hpp"

namespace cukiln::python {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Headers = std::vector<std::pair<std::string, std::string>>;

std::vector<Header> headers_from(const Headers& given) {
  std::vector<Header> headers;
  headers.reserve(given.size());
  for (const auto& [name, code] : given) headers.push_back({name, code});
  return headers;
}

void make_jit(Jit* jit, JitOptions options, const nb::object& pack_bytes) {
  if (!pack_bytes.is_none()) {
    const auto bytes = nb::cast<nb::bytes>(pack_bytes);
    options.pack_bytes = {bytes.c_str(), bytes.size()};
  }
  options.log = keep_log_message;
  options.while_waiting = check_for_interrupt;
  without_gil([&] { new (jit) Jit(options); });
}

void add_jit(nb::module_& module) {
  nb::class_<JitOptions>(module, "JitOptions")
      .def(nb::init())
      .def_rw("disk_cache", &JitOptions::disk_cache)
      .def_rw("cache_dir", &JitOptions::cache_dir)
      .def_rw("cache_bytes", &JitOptions::cache_bytes)
      .def_rw("workers", &JitOptions::workers)
      .def_rw("nvrtc", &JitOptions::nvrtc)
      .def_rw("nvrtc_hint", &JitOptions::nvrtc_hint)
      .def_rw("compile_memory_bytes", &JitOptions::compile_memory_bytes)
      .def_rw("max_modules", &JitOptions::max_modules)
      .def_rw("memory_cache_bytes", &JitOptions::memory_cache_bytes)
      .def_rw("pack", &JitOptions::pack)
      .def_rw("use_pack", &JitOptions::use_pack)
      .def_rw("remote", &JitOptions::remote)
      .def_rw("record", &JitOptions::record)
      .def_rw("may_compile", &JitOptions::may_compile)
      .def("set_compile_timeout",
           [](JitOptions& options, std::int64_t milliseconds) {
             options.compile_timeout = std::chrono::milliseconds(milliseconds);
           })
      .def("log_everything", [](JitOptions& options) { options.log_level = LogLevel::debug; });

  nb::class_<Jit>(module, "Jit")
      .def("__init__", make_jit, nb::arg("options"), nb::arg("pack_bytes").none())
      .def("stats", &Jit::stats)
      .def("program", [](const Jit& jit, const Source& source, const ProgramOptions& options) {
        return without_gil([&] { return jit.program(source, options); });
      });
}

void add_sources(nb::module_& module) {
  nb::class_<Source>(module, "Source")
      .def_static("file",
                  [](const fs::path& path, const Headers& headers) {
                    return without_gil([&] { return Source::file(path, headers_from(headers)); });
                  })
      .def_static("text", [](std::string name, const nb::bytes& code, const Headers& headers) {
        return Source::text(std::move(name), {code.c_str(), code.size()}, headers_from(headers));
      });
  nb::class_<ProgramOptions>(module, "ProgramOptions")
      .def(nb::init<std::string, Names, std::vector<fs::path>, Names>())
      .def_rw("base_dir", &ProgramOptions::base_dir)
      .def("link", [](ProgramOptions& it, const Source& source) { it.link.emplace_back(source); })
      .def("link", [](ProgramOptions& it, const fs::path& path) { it.link.emplace_back(path); });
}

std::vector<Kernel> prefetch(const Program& program, const Names& names,
                             const nb::object& progress) {
  const auto report = [&](std::size_t done) {
    const GilHeld gil;
    call(progress, nb::int_(done));
  };
  const auto callback = progress.is_none() ? Program::Progress() : Program::Progress(report);
  return without_gil([&] { return program.prefetch(names, callback); });
}

template <class T>
T constant(const Program& program, std::string_view expression) {
  return without_gil([&] { return program.constant<T>(expression); });
}

void add_program(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def_prop_ro("arch", &Program::arch)
      .def("kernel",
           [](const Program& program, std::string_view name) {
             return without_gil([&] { return program.kernel(name); });
           })
      .def("open_templates",
           [](const Program& program, std::string_view name, std::size_t given) {
             return without_gil([&] { return program.open_templates(name, given); });
           })
      .def("module",
           [](const Program& program, const Names& names) {
             return without_gil([&] { return program.module(names); });
           })
      .def("prefetch", prefetch, nb::arg("names"), nb::arg("progress").none())
      .def("integer_constant", constant<std::int64_t>)
      .def("unsigned_constant", constant<std::uint64_t>)
      .def("real_constant", constant<double>);
}

void add_kernel(nb::module_& module) {
  nb::class_<Kernel>(module, "Kernel")
      .def_prop_ro("info", &Kernel::info)
      .def("module", &Kernel::module)
      .def("specialize",
           [](const Kernel& kernel, const Names& names, bool wait, std::size_t max_variants) {
             return kernel.specialize(names, {wait, max_variants});
           })
      .def("load", [](const Kernel& kernel) { without_gil([&] { kernel.load(); }); })
      .def("occupancy",
           [](const Kernel& kernel, nb::handle block, std::size_t shared) {
             const Dim3 shape = shape_from(block, "block");
             return without_gil([&] { return kernel.occupancy(shape, shared); });
           })
      .def("suggested_block_size", [](const Kernel& kernel, std::size_t shared) {
        return without_gil([&] { return kernel.suggested_block_size(shared); });
      });
}

}  // namespace

void add_programs(nb::module_& module) {
  add_jit(module);
  add_sources(module);
  add_program(module);
  add_kernel(module);
}

}  // namespace cukiln::python
