#pragma once

#include <cukiln/export.h>

#include <cstddef>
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
  /// A variable's device address.
  void* address(std::string_view name) const;

  /// Sets a variable from a value, an array or a vector of exactly its size. Its type is not
  /// checked. Like `Buffer`'s copies, it follows the work on `stream` and returns when done.
  template <class T>
  void write(std::string_view name, const T& value, Stream stream = nullptr) const {
    write_bytes(name, std::as_bytes(elements_of(value)), stream);
  }

  /// Reads a variable into a value, an array or a vector of exactly its size.
  template <class T>
  void read(std::string_view name, T&& value, Stream stream = nullptr) const {
    static_assert(
        std::is_lvalue_reference_v<T> || requires { std::as_writable_bytes(value); },
        "the value would be read into a temporary");
    read_bytes(name, std::as_writable_bytes(elements_of(value)), stream);
  }

  /// Throws `ArgumentError` unless the variable consists of `count` numbers of the type `element`,
  /// by the rule for what a pointer argument points at. It needs no GPU.
  void check_variable(std::string_view name, Scalar element, std::size_t count) const;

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

  void write_bytes(std::string_view name, std::span<const std::byte> host, Stream stream) const;
  void read_bytes(std::string_view name, std::span<std::byte> host, Stream stream) const;

  std::shared_ptr<detail::ModuleState> state_;
};

}  // namespace cukiln
