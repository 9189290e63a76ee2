#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cukiln/kernel.hpp>
#include <cukiln/module.hpp>
#include <cukiln/source.hpp>
#include <cukiln/template_argument.hpp>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace cukiln {

namespace detail {
class ProgramState;
}

struct ProgramOptions {
  /// As in `sm_90`, `sm_90a` or `compute_90`. Empty means that of whichever GPU runs the kernel,
  /// and `sm_90` where there is no GPU.
  std::string arch{};
  /// Each is `NAME` or `NAME=VALUE`.
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> include_dirs{};
  /// More compiler options, as in `--use_fast_math`.
  std::vector<std::string> options{};
  /// Code to link with: a source, or a `.cu`, `.ptx`, `.cubin`, `.fatbin`, `.ltoir`, `.o` or `.a`
  /// file. The option `-dlto` optimizes across them.
  std::vector<std::variant<std::filesystem::path, Source>> link{};
  /// Where the relative paths in these options start. Empty means the working directory.
  std::filesystem::path base_dir{};
};

/// A source with its options: a cheap, thread-safe handle that compiles kernels on demand.
/// It is a snapshot. It reads each file once, and a new `Program` sees the files as they are then.
class CUKILN_API Program {
 public:
  /// A kernel by its C++ name, as in `add` or `fill<int, 7>`. Throws `CompileError`.
  /// Non-template kernels share one module, and each specialization has its own.
  Kernel kernel(std::string_view name) const;
  Kernel kernel(std::string_view name, std::span<const TemplateArgument> args) const;
  Kernel kernel(std::string_view name, std::initializer_list<TemplateArgument> args) const {
    return kernel(name, std::span(args.begin(), args.size()));
  }

  /// Like `kernel`, but returns at once.
  KernelFuture kernel_async(std::string_view name,
                            std::span<const TemplateArgument> args = {}) const;
  KernelFuture kernel_async(std::string_view name,
                            std::initializer_list<TemplateArgument> args) const {
    return kernel_async(name, std::span(args.begin(), args.size()));
  }

  /// Called on the caller's thread with the number of names that are finished.
  using Progress = std::function<void(std::size_t done)>;

  /// Compiles many kernels on all cores, and returns them in order. If some fail, the rest are
  /// still compiled and cached, and the `CompileError` holds the log of each bad name.
  std::vector<Kernel> prefetch(const std::vector<std::string>& names,
                               const Progress& progress = {}) const;

  /// The declarations of the kernel template `name` that take more than `given` arguments, or that
  /// have a pack: one for each overload, and none if `name` is no template. It compiles the module
  /// of the non-template kernels, unless the source's own text shows that there are none.
  std::vector<TemplateInfo> open_templates(std::string_view name, std::size_t given = 0) const;

  /// One module for several kernels, so that they share variables.
  /// With no specialization among the names, it is the module of the non-template kernels.
  /// A name may also be that of a variable template, as in `table<4>`.
  Module module(const std::vector<std::string>& names = {}) const;

  /// The value of a constant expression, such as `sizeof(Tile<128>::Shared)`. It needs no GPU, and
  /// is cached, recorded and packed like a kernel. Throws `CompileError`, and `ArgumentError` if a
  /// parameter of the type `T` would not take the value.
  template <class T>
  T constant(std::string_view expression) const {
    static_assert(detail::scalar_of<T>() != Scalar::other || std::is_enum_v<T>,
                  "a constant is an integer, a bool, an enum, a float or a double");
    T value{};
    read_constant(expression, detail::host_type_of<T, 0>()->scalar, &value);
    return value;
  }
  /// The same for a type that is known only at run time. It writes one number to `value`.
  void read_constant(std::string_view expression, Scalar type, void* value) const;

  /// The architecture that kernels are compiled for first.
  const std::string& arch() const;

  /// The source and the link inputs that are files, and the headers outside the toolkit that the
  /// kernels so far have needed, cached or not. It is sorted by path.
  std::vector<InputFile> inputs() const;

 private:
  friend struct detail::Access;
  explicit Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::ProgramState> state_;
};

}  // namespace cukiln
