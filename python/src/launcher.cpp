#include "launcher.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <structmember.h>

#include <algorithm>
#include <cukiln/capture.hpp>
#include <cukiln/error.hpp>
#include <forward_list>

#include "launch_options.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

/// One kernel or, for a template with parameters to deduce, one for each list of types so far.
struct Kernels {
  std::optional<Kernel> only;
  std::forward_list<std::pair<std::string, Kernel>> by_types{};
};

// It is no nanobind class, since only the C API can make an object a vectorcall's target. Any other
// call builds a tuple and a dictionary, which takes longer than all our checks.
struct Launcher {
  PyObject base;
  vectorcallfunc call;
  Kernels* kernels;
};

Kernels& kernels_of(nb::handle launcher) {
  return *reinterpret_cast<Launcher*>(launcher.ptr())->kernels;
}

[[gnu::noinline]] const Kernel& deduce(nb::handle launcher, std::string_view types) {
  nb::list described;
  for (const char type : types) {
    const auto scalar = static_cast<Scalar>(type & ~(Operands::kIsArray | Operands::kIsPlain));
    described.append(nb::make_tuple((type & Operands::kIsArray) != 0,
                                    text(scalar == Scalar::other ? "" : scalar_name(scalar)),
                                    (type & Operands::kIsPlain) != 0));
  }
  const nb::object kernel = call(launcher.attr("_instantiate"), described);
  return kernels_of(launcher).by_types.emplace_front(types, nb::cast<const Kernel&>(kernel)).second;
}

const Kernel& kernel_for(nb::handle launcher, std::string_view types) {
  const Kernels& kernels = kernels_of(launcher);
  if (kernels.only) return *kernels.only;
  for (const auto& [its_types, kernel] : kernels.by_types) {
    if (its_types == types) return kernel;
  }
  return deduce(launcher, types);
}

[[noreturn, gnu::noinline]] void refuse(nb::handle launcher, const UnsuitableAt& problem) {
  const nb::object parameter = call(launcher.attr("_describe_param"), nb::int_(problem.position));
  throw ArgumentError(formatted("{} got {}", str_of(parameter), problem.got));
}

void launch(nb::handle launcher, std::span<PyObject* const> values, PyObject* names) try {
  LaunchOptions options(values.data() + values.size(), names);
  Operands operands(values, options.stream());
  const Kernel& kernel = kernel_for(launcher, operands.types());
  operands.fit_to(kernel);
  without_gil([&] {
    operands.run(
        [&] { kernel.launch_with(options.config_for(kernel, operands), operands.arguments()); });
  });
} catch (const UnsuitableAt& problem) {
  refuse(launcher, problem);
}

PyObject* on_call(PyObject* self, PyObject* const* values, std::size_t count, PyObject* names) try {
  launch(self, {values, static_cast<std::size_t>(PyVectorcall_NARGS(count))}, names);
  Py_RETURN_NONE;
} catch (const std::exception&) {
  set_python_error(std::current_exception());
  return nullptr;
}

int on_init(PyObject* self, PyObject* args, PyObject* /*keywords*/) try {
  auto* launcher = reinterpret_cast<Launcher*>(self);
  if (launcher->kernels != nullptr) throw ArgumentError("a kernel can't be initialized twice");
  launcher->kernels = new Kernels{nb::cast<std::optional<Kernel>>(nb::handle(args)[0])};
  launcher->call = on_call;
  // Before Python 3.12, a class that is written in Python does not inherit this.
  Py_TYPE(self)->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
  return 0;
} catch (const std::exception&) {
  set_python_error(std::current_exception());
  return -1;
}

void on_free(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  delete reinterpret_cast<Launcher*>(self)->kernels;
  type->tp_free(self);
  Py_DECREF(type);
}

nb::object make_launcher_type() {
  static std::array<PyMemberDef, 2> members{
      {{"__vectorcalloffset__", T_PYSSIZET, offsetof(Launcher, call), READONLY, nullptr}}};
  static std::array<PyType_Slot, 6> slots{{{Py_tp_new, reinterpret_cast<void*>(PyType_GenericNew)},
                                           {Py_tp_init, reinterpret_cast<void*>(on_init)},
                                           {Py_tp_dealloc, reinterpret_cast<void*>(on_free)},
                                           {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
                                           {Py_tp_members, members.data()}}};
  static PyType_Spec spec{"cukiln._native.Launcher", sizeof(Launcher), 0,
                          Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_VECTORCALL,
                          slots.data()};
  PyObject* type = PyType_FromSpec(&spec);
  if (type == nullptr) throw nb::python_error();
  return nb::steal(type);
}

// `values` are the arguments, and then the options that `names` name.
BoundLaunch bind_call(nb::handle launcher, const nb::tuple& values, const nb::tuple& names) try {
  if (PyVectorcall_Function(launcher.ptr()) != on_call)
    throw ArgumentError("a launch needs a cukiln.Kernel");
  const std::span<PyObject* const> args(&PyTuple_GET_ITEM(values.ptr(), 0),
                                        values.size() - names.size());
  LaunchOptions options(args.data() + args.size(), names.ptr());
  auto operands = std::make_unique<Operands>(args, options.stream());
  const Kernel& kernel = kernel_for(launcher, operands->types());
  operands->fit_to(kernel);
  Launch bound = without_gil([&] {
    std::optional<DeviceScope> scope;
    if (operands->device() >= 0) scope.emplace(operands->device());
    return kernel.prepare(options.config_for(kernel, *operands), operands->arguments());
  });
  bound.check();
  return {values, std::move(operands), std::move(bound), options.problem()};
} catch (const UnsuitableAt& problem) {
  refuse(launcher, problem);
}

std::optional<std::filesystem::path> capture_launch(const BoundLaunch& bound,
                                                    const std::filesystem::path& dir,
                                                    std::optional<std::uint64_t> max_bytes) {
  std::optional<std::filesystem::path> job;
  without_gil([&] {
    bound.operands->run([&] { job = capture(bound.launch, {.dir = dir, .max_bytes = max_bytes}); });
  });
  return job;
}

}  // namespace

void add_launching(nb::module_& module) {
  module.attr("Launcher") = make_launcher_type();
  module.def("bind", bind_call);
  nb::class_<BoundLaunch>(module, "BoundLaunch")
      .def_prop_ro("stream",
                   [](const BoundLaunch& bound) {
                     return reinterpret_cast<std::uintptr_t>(bound.operands->stream());
                   })
      .def("capture", capture_launch, nb::arg("dir"), nb::arg("max_bytes").none());
}

}  // namespace cukiln::python
