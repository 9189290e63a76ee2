#pragma once

#include <cukiln/export.h>

#include <cstddef>
#include <cukiln/argument.hpp>
#include <cukiln/info.hpp>
#include <cukiln/kernel.hpp>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace cukiln {

namespace detail {
class ModuleState;
}

/// Kernels that share their variables. Each context has its own copy of those variables.
class CUKILN_API Module {
 public:
  /// One of the names that the module was asked for, or any non-template kernel.
  Kernel kernel(std::string_view name) const;
  /// The specializations that the module was asked for, then the non-template kernels.
  std::vector<Kernel> kernels() const;
  /// The names of the source's kernel templates.
  std::vector<std::string> templates() const;
  /// The host code that was left out of the compile: a line, with its place, for each piece.
  std::vector<std::string> set_aside() const;

  std::string ptx() const;
  /// Empty for a `compute_XX` target.
  std::string cubin() const;

  /// The `__constant__`, `__device__` and `__managed__` variables; in PTX, `.const` and `.global`.
  std::vector<VariableInfo> variables() const;
  /// One of them. Throws `ArgumentError`.
  VariableInfo variable(std::string_view name) const;
  /// A variable's device address. A variable template goes by its arguments, as in `table<4>`.
  void* address(std::string_view name) const;

  /// Sets a variable from a value, an array or a vector, by the rule for arguments: numbers are
  /// converted, structs are compared, and a `Buffer` gives its address. An array of bytes is copied
  /// as it is. Like `Buffer`'s copies, it follows the work on `stream` and returns when done.
  template <class T>
  void write(std::string_view name, const T& value, Stream stream = nullptr) const {
    const auto elements = elements_of(value);
    write_array(name, elements.data(), elements.size_bytes(), stream);
  }
  template <class T>
  void write(std::string_view name, const Buffer<T>& value, Stream stream = nullptr) const {
    write(name, value.data(), stream);
  }

  /// Takes what a parameter of the variable's type would, such as `Argument::bytes`.
  void write(std::string_view name, const Argument& value, Stream stream = nullptr) const;

  /// Reads a variable into a value, an array or a vector, by the same rule.
  /// If it throws `ArgumentError`, the value is as it was.
  template <class T>
  void read(std::string_view name, T&& value, Stream stream = nullptr) const {
    static_assert(
        std::is_lvalue_reference_v<T> || requires { std::as_writable_bytes(value); },
        "the value would be read into a temporary");
    const auto elements = elements_of(value);
    read_array(name, elements.data(), std::as_writable_bytes(elements).size(), stream);
  }

  /// The same for types that are known only at run time. `first` is a pointer to `bytes` bytes of
  /// host memory, such as an `Argument::pointer`.
  void write_array(std::string_view name, const Argument& first, std::size_t bytes,
                   Stream stream = nullptr) const;
  void read_array(std::string_view name, const Argument& first, std::size_t bytes,
                  Stream stream = nullptr) const;

  /// Throws `ArgumentError` unless the variable consists of `count` numbers of the type `element`,
  /// by the rule for what a pointer argument points at. It needs no GPU.
  void check_variable(std::string_view name, Scalar element, std::size_t count) const;
  /// The same for a variable that is one such struct.
  void check_variable(std::string_view name, const Layout& layout) const;

 private:
  friend struct detail::Access;
  explicit Module(std::shared_ptr<detail::ModuleState> state) : state_(std::move(state)) {}

  template <class T>
  static auto elements_of(T& value) {
    if constexpr (requires { std::data(value) + std::size(value); }) {
      static_assert(
          std::is_trivially_copyable_v<std::remove_pointer_t<decltype(std::data(value))>>);
      return std::span(std::data(value), std::size(value));
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      return std::span(&value, 1);
    }
  }

  std::shared_ptr<detail::ModuleState> state_;
};

}  // namespace cukiln
