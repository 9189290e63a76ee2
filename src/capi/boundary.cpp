#include "capi/boundary.hpp"

#include <pthread.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cstring>

namespace cukiln::capi {
namespace {

// A struct is never this large, so a size past it was left uninitialized.
constexpr std::size_t kMaxStructBytes = 4096;

// Not a thread_local string, which would be gone when a host's exit handler calls us.
pthread_key_t message_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (::pthread_key_create(&made, std::free) != 0) made = PTHREAD_KEYS_MAX;  // holds nothing
    return made;
  }();
  return key;
}

cukiln_status failure(cukiln_status status, const char* message) {
  void* previous = ::pthread_getspecific(message_key());
  char* copy = ::strdup(message);
  std::free(::pthread_setspecific(message_key(), copy) == 0 ? previous : copy);
  return status;
}

}  // namespace

cukiln_status report_exception() noexcept {
  try {
    throw;
  } catch (const ArgumentError& error) {
    return failure(CUKILN_ERROR_ARGUMENT, error.what());
  } catch (const CompileError& error) {
    return failure(CUKILN_ERROR_COMPILE, error.what());
  } catch (const CancelledError& error) {
    return failure(CUKILN_ERROR_CANCELLED, error.what());
  } catch (const UnavailableError& error) {
    return failure(CUKILN_ERROR_UNAVAILABLE, error.what());
  } catch (const DriverError& error) {
    return failure(error.sticky() ? CUKILN_ERROR_STICKY : CUKILN_ERROR_DRIVER, error.what());
  } catch (const std::exception& error) {
    return failure(CUKILN_ERROR_OTHER, error.what());
  } catch (...) {
    return failure(CUKILN_ERROR_OTHER, "a callback threw an exception");
  }
}

void throw_null(const char* name) { throw ArgumentError(std::string(name) + " is null"); }

void check_struct_size(std::size_t size, std::size_t known, const char* name) {
  // Each version has more than `struct_size`, and is as aligned as that is.
  if (size <= sizeof size || size % alignof(std::size_t) != 0 || size > kMaxStructBytes) {
    throw ArgumentError("the struct_size of " + std::string(name) + " is " + std::to_string(size) +
                        ": set it to the struct's sizeof, " + std::to_string(known));
  }
}

void check_struct_tail(const void* data, std::size_t size, std::size_t known, const char* name) {
  const auto tail = host_bytes(data, size).subspan(known);
  if (std::any_of(tail.begin(), tail.end(), [](std::byte byte) { return byte != std::byte{}; })) {
    throw ArgumentError(std::string(name) + " sets a member that needs a newer cukiln library");
  }
}

std::vector<std::string> strings_of(const char* const* list) {
  std::vector<std::string> strings;
  for (; list != nullptr && *list != nullptr; ++list) strings.emplace_back(*list);
  return strings;
}

std::vector<Header> headers_of(const cukiln_file* files) {
  std::vector<Header> headers;
  for (const cukiln_file* file = files; file != nullptr && file->name != nullptr; ++file) {
    if (file->code == nullptr) throw_null(("the code of " + std::string(file->name)).c_str());
    const std::size_t size = file->size > 0 ? file->size : std::strlen(file->code);
    headers.push_back({file->name, std::string(file->code, size)});
  }
  return headers;
}

}  // namespace cukiln::capi

const char* cukiln_error_message() {
  const void* message = ::pthread_getspecific(cukiln::capi::message_key());
  return message != nullptr ? static_cast<const char*>(message) : "";
}
