// Calling the C API from a test.
#pragma once

#include <cukiln/cukiln.h>

#include <memory>
#include <stdexcept>

#include "common/expect.hpp"

namespace cukiln::test {

template <class T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

/// Calls a function that gives a handle through its last parameter.
template <class T, class Create, class... Args>
Handle<T> made(void (*destroy)(T*), Create create, Args... args) {
  T* handle = nullptr;
  if (create(args..., &handle) != CUKILN_OK) throw std::runtime_error(cukiln_error_message());
  return {handle, destroy};
}

inline testing::AssertionResult ok(cukiln_status status) {
  if (status == CUKILN_OK) return testing::AssertionSuccess();
  return testing::AssertionFailure() << cukiln_error_message();
}

inline testing::AssertionResult fails(cukiln_status status, cukiln_status expected,
                                      std::initializer_list<std::string_view> words) {
  if (status == expected) return mentions(cukiln_error_message(), words);
  return testing::AssertionFailure() << "status " << status << ": " << cukiln_error_message();
}

inline testing::AssertionResult refused(cukiln_status status,
                                        std::initializer_list<std::string_view> words) {
  return fails(status, CUKILN_ERROR_ARGUMENT, words);
}

template <class Struct>
Struct sized() {
  Struct value{};
  value.struct_size = sizeof value;
  return value;
}

}  // namespace cukiln::test
