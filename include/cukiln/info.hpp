// What cukiln knows of compiled code. None of it needs a GPU.
#pragma once

#include <cstddef>
#include <cukiln/layout.hpp>
#include <string>
#include <vector>

namespace cukiln {

/// Where a program got a kernel's code.
enum class Origin { compiler, memory, disk, pack, remote };

struct ParamInfo {
  /// Empty if the source does not name it.
  std::string name;
  /// As in `const float*`; for a PTX source, as in `.u64`.
  std::string type;
  std::size_t size = 0;
  /// It takes an address, as a 64-bit integer of PTX does too.
  bool is_pointer = false;
  /// It points at `const` elements that are no pointers themselves, so the kernel only reads there.
  bool is_const = false;
  /// The type of a number, or of the numbers that it points at. Otherwise it is `other`.
  Scalar scalar = Scalar::other;
  /// What the address in a pointer must be a multiple of, as far as that is known.
  std::size_t alignment = 1;
};

/// A kernel template as its declaration spells it, with macros expanded.
struct TemplateInfo {
  struct TemplateParam {
    /// Empty if the source does not name it.
    std::string name;
    /// It is `class T`, `typename T` or `Concept T`, and not a value or a template.
    bool is_type = false;
    bool is_pack = false;
    /// The text after `=`. Empty if there is none.
    std::string default_argument{};
  };

  struct KernelParam {
    std::string name;
    /// Without its qualifiers and its last `*` or `[]`: `T` for `const T* __restrict__`, and for
    /// `T`.
    std::string base_type;
    /// Both are as in `ParamInfo`, as far as the spelling shows them.
    bool is_pointer = false;
    bool is_const = false;
    bool is_pack = false;
  };

  std::vector<TemplateParam> template_params;
  std::vector<KernelParam> params;
};

/// The four resource figures come from the assembler, so they are 0 for a `compute_XX` target.
struct KernelInfo {
  /// As in `fill<int, 7>`.
  std::string name;
  /// The name in the PTX and the cubin.
  std::string symbol;
  std::vector<ParamInfo> params;
  std::string arch;
  Origin origin = Origin::compiler;
  int registers = 0;
  /// Static shared memory of a block.
  std::size_t shared_bytes = 0;
  /// Local memory of a thread.
  std::size_t local_bytes = 0;
  /// Bytes that a thread stores because it is short of registers.
  std::size_t spill_bytes = 0;
  /// The PTX of the kernel's module.
  std::string ptx;
  /// The compiler's warnings.
  std::string log;
};

struct VariableInfo {
  /// The C++ name, as in `physics::gravity`.
  std::string name;
  std::size_t size = 0;
  /// As in `float [4]`; for a PTX source, as in `.f32`. Empty where it is unknown.
  std::string type{};
  /// The type of the numbers that it consists of, if it is a number or an array of them.
  Scalar scalar = Scalar::other;
};

/// A file of the user's that a compile read, or looked for and did not find.
struct InputFile {
  /// Absolute. With a final `/` it is a missing folder, which stands for every look-up inside it.
  std::string path;
  /// A digest of its bytes, in hexadecimal. Empty if there was no such file.
  std::string digest;
};

struct Occupancy {
  enum class Limit { warps, registers, shared_memory, blocks };

  int blocks_per_multiprocessor = 0;
  /// Resident warps as a share of the most that a multiprocessor holds, from 0 to 1.
  double fraction = 0;
  Limit limited_by = Limit::warps;
};

}  // namespace cukiln
