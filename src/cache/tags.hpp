// The fields of version 2 of packs and records. A new member gets one line here, with the next
// free tag, and a new value of an enum goes at the end of its list. A tag is never used again.
#pragma once

#include <array>

#include "request/artifact.hpp"
#include "request/recipe.hpp"
#include "support/tagged.hpp"

namespace cukiln {

template <>
struct Tags<Scalar> {
  using T = Scalar;
  static constexpr std::array kValues{
      T::other,   T::boolean, T::int8,          T::int16,       T::int32,     T::int64,
      T::uint8,   T::uint16,  T::uint32,        T::uint64,      T::float16,   T::bfloat16,
      T::float32, T::float64, T::float8_e4m3fn, T::float8_e5m2, T::complex64, T::complex128};
};

template <>
struct Tags<compile::Param::Kind> {
  using T = compile::Param::Kind;
  static constexpr std::array kValues{T::record, T::number, T::integer, T::word, T::pointer};
};

template <>
struct Tags<compile::Linked::Format> {
  using T = compile::Linked::Format;
  static constexpr std::array kValues{T::cuda,   T::ptx,    T::cubin,  T::fatbin,
                                      T::lto_ir, T::object, T::library};
};

template <>
struct Tags<compile::MacroOption> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.value);
    field(3, it.undefines);
  }
};

template <>
struct Tags<compile::CompileOptions> {
  static void list(auto field, auto& it) {
    field(1, it.macros);
    field(2, it.pre_includes);
    field(3, it.dialect);
    field(4, it.default_device);
    field(5, it.relocatable);
    field(6, it.lto);
    field(7, it.line_info);
    field(8, it.debug);
    field(9, it.fast_math);
    field(10, it.ftz);
    field(11, it.fmad);
    field(12, it.prec_div);
    field(13, it.prec_sqrt);
    field(14, it.max_registers);
    field(15, it.jump_table_density);
    field(16, it.stack_protector);
    field(17, it.assembler);
    field(18, it.others);
  }
};

template <>
struct Tags<compile::MemoryHeader> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.code);
  }
};

template <>
struct Tags<compile::Linked> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.bytes);
    field(3, it.format);
    field(4, it.is_file);
    field(5, it.headers);
  }
};

template <>
struct Tags<compile::Recipe> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.code);
    field(3, it.is_file);
    field(4, it.is_ptx);
    field(5, it.headers);
    field(6, it.links);
    field(7, it.include_dirs);
    field(8, it.options);
    field(9, it.arch);
    field(10, it.arch_follows_gpu);
    field(11, it.named_archs);
  }
};

template <>
struct Tags<compile::Type::Kind> {
  using T = compile::Type::Kind;
  static constexpr std::array kValues{T::unchecked, T::number, T::pointer,
                                      T::record,    T::vector, T::opaque};
};

template <>
struct Tags<compile::Type::Leeway> {
  using T = compile::Type::Leeway;
  static constexpr std::array kValues{T::none, T::sign, T::storage};
};

template <>
struct Tags<compile::Type> {
  static void list(auto field, auto& it) {
    field(1, it.kind);
    field(2, it.size);
    field(3, it.scalar);
    field(4, it.leeway);
    field(5, it.count);
    field(6, it.name);
    field(7, it.alignment);
    field(8, it.parts);
    field(9, it.member);
    field(10, it.offset);
  }
};

template <>
struct Tags<compile::Param> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.type);
    field(3, it.size);
    field(4, it.kind);
    field(5, it.scalar);
    field(6, it.layout);
  }
};

template <>
struct Tags<compile::Resources> {
  static void list(auto field, auto& it) {
    field(1, it.registers);
    field(2, it.shared_bytes);
    field(3, it.local_bytes);
    field(4, it.spill_bytes);
  }
};

template <>
struct Tags<compile::CompiledKernel> {
  static void list(auto field, auto& it) {
    field(1, it.symbol);
    field(2, it.names);
    field(3, it.is_specialization);
    field(4, it.params);
    field(5, it.resources);
    field(6, it.max_block);
    field(7, it.required_block);
    field(8, it.required_cluster);
    field(9, it.blocks_are_clusters);
  }
};

template <>
struct Tags<compile::Variable> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.symbol);
    field(3, it.size);
    field(4, it.type);
    field(5, it.layout);
    field(6, it.requested_as);
  }
};

template <>
struct Tags<compile::Constant> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.scalar);
    field(3, it.bits);
  }
};

template <>
struct Tags<compile::KernelTemplate::TemplateParam> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.is_type);
    field(3, it.is_pack);
    field(4, it.default_argument);
  }
};

template <>
struct Tags<compile::KernelTemplate::KernelParam> {
  static void list(auto field, auto& it) {
    field(1, it.name);
    field(2, it.base_type);
    field(3, it.is_pointer);
    field(4, it.is_const);
    field(5, it.is_pack);
  }
};

template <>
struct Tags<compile::KernelTemplate> {
  static void list(auto field, auto& it) {
    field(1, it.names);
    field(2, it.template_params);
    field(3, it.params);
  }
};

// What it read is stored beside it, in a form that holds on another machine.
template <>
struct Tags<compile::Artifact> {
  static void list(auto field, auto& it) {
    field(1, it.arch);
    field(2, it.ptx);
    field(3, it.cubin);
    field(4, it.log);
    field(5, it.set_aside);
    field(6, it.entries);
    field(7, it.templates);
    field(8, it.variables);
    field(9, it.has_state);
    field(10, it.auto_templates);
    field(11, it.constants);
    field(12, it.template_declarations);
  }
};

}  // namespace cukiln
