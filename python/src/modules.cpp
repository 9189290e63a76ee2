// `Module`, with its variables.
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cukiln/error.hpp>
#include <cukiln/module.hpp>

#include "launch_options.hpp"
#include "operands.hpp"
#include "parts.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

using HostBytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Calls `work` on the current GPU, with the chosen or else the current stream.
template <class Work>
void on_stream(nb::handle stream, const Work& work) {
  const Operands place({}, stream_from(stream));
  without_gil([&] { place.run([&] { work(place.stream()); }); });
}

void write_value(const Module& module, std::string_view name, nb::handle value,
                 nb::handle stream) try {
  PyObject* const object = value.ptr();
  const Operands operand({&object, 1}, stream_from(stream));
  without_gil([&] {
    operand.run([&] { module.write(name, operand.arguments().front(), operand.stream()); });
  });
} catch (const UnsuitableAt& problem) {
  throw ArgumentError(formatted("variable '{}' got {}", name, problem.got));
}

void write_host_array(const Module& module, std::string_view name, const nb::bytes& bytes,
                      const Element& element, nb::handle stream) {
  const Argument first = element.pointer(bytes.data());
  const std::size_t size = bytes.size();
  on_stream(stream, [&](Stream chosen) { module.write_array(name, first, size, chosen); });
}

void read_host_array(const Module& module, std::string_view name, const HostBytes& bytes,
                     const Element& element, nb::handle stream) {
  const Argument first = element.pointer(bytes.data());
  on_stream(stream, [&](Stream chosen) { module.read_array(name, first, bytes.size(), chosen); });
}

std::uintptr_t address_of(const Module& module, std::string_view name) {
  void* address = nullptr;
  on_stream(nb::none(), [&](Stream /*chosen*/) { address = module.address(name); });
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace

void add_modules(nb::module_& module) {
  nb::class_<Element>(module, "Element")
      .def(nb::init<const std::string&>())
      .def(nb::init<std::size_t, const std::vector<Element::Field>&>())
      .def_prop_ro("size", [](const Element& it) { return it.layout().size; });

  const auto stream = nb::arg("stream").none();
  nb::class_<Module>(module, "Module")
      .def("kernel", &Module::kernel)
      .def("kernels", &Module::kernels)
      .def("variable", &Module::variable)
      .def("variables", &Module::variables)
      .def("ptx", [](const Module& it) { return text(it.ptx()); })
      .def("cubin",
           [](const Module& it) {
             const std::string cubin = it.cubin();
             return nb::bytes(cubin.data(), cubin.size());
           })
      .def("address", address_of)
      .def("write", write_value, nb::arg("name"), nb::arg("value").none(), stream)
      .def("write_array", write_host_array, nb::arg("name"), nb::arg("data"), nb::arg("element"),
           stream)
      .def("read_array", read_host_array, nb::arg("name"), nb::arg("data").noconvert(),
           nb::arg("element"), stream);
  module.def(
      "synchronize",
      [](nb::handle chosen) { on_stream(chosen, [](Stream it) { synchronize(it); }); }, stream);
}

}  // namespace cukiln::python
