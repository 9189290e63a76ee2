// What crosses between C and C++: handles, failures, structs of another version, and lists.
#pragma once

#include <cukiln/cukiln.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <cukiln/cukiln.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct cukiln_jit {
  cukiln::Jit value;
};
struct cukiln_program {
  cukiln::Program value;
};
struct cukiln_module {
  cukiln::Module value;
};
struct cukiln_kernel {
  cukiln::Kernel value;
};
struct cukiln_future {
  cukiln::KernelFuture value;
};
struct cukiln_launch {
  cukiln::Launch value;
};
struct cukiln_graph {
  cukiln::Graph value;
};
struct cukiln_buffer {
  cukiln::Buffer<std::byte> value;
};

namespace cukiln::capi {

/// The status of the exception being handled. Keeps its message for `cukiln_error_message`.
cukiln_status report_exception() noexcept;

template <class Action>
cukiln_status guarded(const Action& action) noexcept {
  try {
    action();
    return CUKILN_OK;
  } catch (...) {
    return report_exception();
  }
}

[[noreturn]] void throw_null(const char* name);

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw_null(name);
  return pointer;
}

/// Gives the caller a handle to what `make` returns, or null.
template <class Handle, class Make>
cukiln_status created(Handle** handle, const Make& make) noexcept {
  return guarded([&] {
    *required(handle, "the place for the new handle") = nullptr;
    *handle = std::make_unique<Handle>(Handle{make()}).release();
  });
}

/// Throws unless `size` could be the `sizeof` of some version of a struct that has `known` bytes.
void check_struct_size(std::size_t size, std::size_t known, const char* name);
/// Throws if a caller with a newer header set a member past the `known` bytes.
void check_struct_tail(const void* data, std::size_t size, std::size_t known, const char* name);

/// How many bytes the caller's version of a struct and ours have in common. No other byte of the
/// caller's may be written, and the caller's may be too small to be used as a whole `Struct`.
template <class Struct>
std::size_t common_size(const Struct* given, const char* name) {
  std::size_t size = 0;
  std::memcpy(&size, required(given, name), sizeof size);
  if (size != sizeof(Struct)) check_struct_size(size, sizeof(Struct), name);
  return std::min(size, sizeof(Struct));
}

/// Our version of the caller's struct. The members that an older header lacks are zero.
template <class Struct>
Struct copy_of(const Struct* given, const char* name) {
  Struct copy{};
  std::memcpy(&copy, given, common_size(given, name));
  return copy;
}

/// `copy_of`, for a struct whose every member must be heeded.
template <class Struct>
Struct input(const Struct* given, const char* name) {
  const Struct copy = copy_of(given, name);
  if (copy.struct_size > sizeof copy) check_struct_tail(given, copy.struct_size, sizeof copy, name);
  return copy;
}

/// `input`, where null means all the defaults.
template <class Struct>
Struct optional_input(const Struct* given, const char* name) {
  return given != nullptr ? input(given, name) : Struct{};
}

/// Writes the members that both versions have, except for `struct_size`.
template <class Struct>
void output(Struct* given, const char* name, Struct value) {
  const std::size_t size = common_size(given, name);
  std::memcpy(&value.struct_size, given, sizeof value.struct_size);
  std::memcpy(given, &value, size);
}

inline std::span<const std::byte> host_bytes(const void* host, std::size_t size) {
  return {static_cast<const std::byte*>(size > 0 ? required(host, "host") : host), size};
}

inline std::span<std::byte> host_bytes(void* host, std::size_t size) {
  return {static_cast<std::byte*>(size > 0 ? required(host, "host") : host), size};
}

/// In both, null is an empty list.
std::vector<std::string> strings_of(const char* const* list);
std::vector<Header> headers_of(const cukiln_file* files);

}  // namespace cukiln::capi
