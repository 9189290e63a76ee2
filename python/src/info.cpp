// What the library says of compiled code, as read-only Python objects.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cukiln/info.hpp>
#include <cukiln/jit.hpp>
#include <vector>

#include "parts.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

template <class Info>
auto text_in(std::string Info::*member) {
  return [member](const Info& info) { return text(info.*member); };
}

template <class Info>
nb::object dtype_in(const Info& info) {
  return info.scalar == Scalar::other ? nb::none() : nb::object(text(scalar_name(info.scalar)));
}

/// A class whose `repr` shows the attributes with these names.
template <class Info>
nb::class_<Info> info_class(nb::module_& module, const char* name, const char* doc,
                            const std::vector<const char*>& shown) {
  return nb::class_<Info>(module, name, doc).def("__repr__", [=](nb::handle self) {
    std::vector<std::string> parts;
    parts.reserve(shown.size());
    for (const char* key : shown) {
      parts.push_back(formatted("{}={}", key, nb::repr(self.attr(key)).c_str()));
    }
    return formatted("{}({})", name, joined(parts));
  });
}

void add_kernel_info(nb::module_& module) {
  info_class<ParamInfo>(module, "ParamInfo", "A parameter of a kernel.", {"name", "type", "size"})
      .def_prop_ro("name", text_in(&ParamInfo::name))
      .def_prop_ro("type", text_in(&ParamInfo::type))
      .def_ro("size", &ParamInfo::size)
      .def_ro("is_pointer", &ParamInfo::is_pointer)
      .def_ro("is_const", &ParamInfo::is_const)
      .def_prop_ro("dtype", dtype_in<ParamInfo>);

  static constexpr std::array kOrigins{"compiler", "memory", "disk", "pack", "remote"};
  info_class<KernelInfo>(module, "KernelInfo", "A kernel's signature, resources and code.",
                         {"name", "arch", "origin", "registers", "shared_bytes", "local_bytes"})
      .def_prop_ro("name", text_in(&KernelInfo::name))
      .def_prop_ro("symbol", text_in(&KernelInfo::symbol))
      .def_ro("params", &KernelInfo::params)
      .def_ro("arch", &KernelInfo::arch)
      .def_prop_ro(
          "origin",
          [](const KernelInfo& it) { return kOrigins.at(static_cast<std::size_t>(it.origin)); })
      .def_ro("registers", &KernelInfo::registers)
      .def_ro("shared_bytes", &KernelInfo::shared_bytes)
      .def_ro("local_bytes", &KernelInfo::local_bytes)
      .def_ro("spill_bytes", &KernelInfo::spill_bytes)
      .def_prop_ro("ptx", text_in(&KernelInfo::ptx))
      .def_prop_ro("log", text_in(&KernelInfo::log));

  static constexpr std::array kLimits{"warps", "registers", "shared_memory", "blocks"};
  info_class<Occupancy>(module, "Occupancy", "How well blocks of a kernel fill a multiprocessor.",
                        {"blocks_per_multiprocessor", "fraction", "limited_by"})
      .def_ro("blocks_per_multiprocessor", &Occupancy::blocks_per_multiprocessor)
      .def_ro("fraction", &Occupancy::fraction)
      .def_prop_ro("limited_by", [](const Occupancy& it) {
        return kLimits.at(static_cast<std::size_t>(it.limited_by));
      });
}

void add_template_info(nb::module_& module) {
  using TemplateParam = TemplateInfo::TemplateParam;
  nb::class_<TemplateParam>(module, "TemplateParam")
      .def_prop_ro("name", text_in(&TemplateParam::name))
      .def_ro("is_type", &TemplateParam::is_type)
      .def_ro("is_pack", &TemplateParam::is_pack)
      .def_prop_ro("default_argument", text_in(&TemplateParam::default_argument));
  using KernelParam = TemplateInfo::KernelParam;
  nb::class_<KernelParam>(module, "KernelParam")
      .def_prop_ro("name", text_in(&KernelParam::name))
      .def_prop_ro("base_type", text_in(&KernelParam::base_type))
      .def_ro("is_pointer", &KernelParam::is_pointer)
      .def_ro("is_const", &KernelParam::is_const)
      .def_ro("is_pack", &KernelParam::is_pack);
  nb::class_<TemplateInfo>(module, "TemplateInfo")
      .def_ro("template_params", &TemplateInfo::template_params)
      .def_ro("params", &TemplateInfo::params);
}

}  // namespace

void add_info(nb::module_& module) {
  add_kernel_info(module);
  add_template_info(module);
  info_class<VariableInfo>(module, "VariableInfo", "A variable of a module.",
                           {"name", "type", "size"})
      .def_prop_ro("name", text_in(&VariableInfo::name))
      .def_prop_ro("type", text_in(&VariableInfo::type))
      .def_ro("size", &VariableInfo::size)
      .def_prop_ro("dtype", dtype_in<VariableInfo>);
  info_class<JitStats>(
      module, "JitStats", "Where a Jit's requests for modules were served from.",
      {"compiled", "failed", "memory_hits", "disk_hits", "remote_hits", "pack_hits"})
      .def_ro("compiled", &JitStats::compiled)
      .def_ro("failed", &JitStats::failed)
      .def_ro("memory_hits", &JitStats::memory_hits)
      .def_ro("disk_hits", &JitStats::disk_hits)
      .def_ro("remote_hits", &JitStats::remote_hits)
      .def_ro("pack_hits", &JitStats::pack_hits)
      .def_ro("stale_entries", &JitStats::stale_entries)
      .def_ro("damaged_entries", &JitStats::damaged_entries)
      .def_ro("workers", &JitStats::workers);
}

}  // namespace cukiln::python
