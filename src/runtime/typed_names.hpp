// Which of a kernel's two names to ask for. `fill<7>` serves every integer type, and so every pack,
// unless the template has an `auto` parameter. And which templates still lack arguments.
#pragma once

#include <cstddef>
#include <cukiln/info.hpp>
#include <memory>
#include <string>
#include <vector>

#include "runtime/program_state.hpp"
#include "runtime/spelling.hpp"

namespace cukiln::detail {

/// `names.typed` alone, in `plain`, if the source's own text shows an `auto`. Otherwise both, since
/// the template may lie in a header's file or a macro, and only a compile can tell.
KernelNames settled_by_source(const ProgramState& program, KernelNames names);

/// Whether a module that was asked for by `names.plain` shows that `names.typed` is the name.
bool needs_typed_name(const ModuleState& module, const KernelNames& names);

/// Waits for the kernel. Throws `CompileError`.
std::shared_ptr<KernelState> kernel_named(const ProgramState& program, KernelNames names);

/// `Program::open_templates`, for a canonical name.
std::vector<TemplateInfo> open_templates_named(const ProgramState& program, const std::string& name,
                                               std::size_t given);

}  // namespace cukiln::detail
