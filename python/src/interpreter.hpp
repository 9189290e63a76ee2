// Leaving the interpreter for the library, and coming back: the GIL, Ctrl-C, the log and errors.
#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cukiln/log.hpp>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>

namespace cukiln::python {

namespace nb = nanobind;

[[noreturn]] void sleep_forever();

/// At exit, Python before 3.14 ends a daemon thread that wants the GIL by unwinding its stack,
/// which would run our destructors without the GIL, or abort. Such a thread stops here instead.
/// `step` calls Python's C API, and so throws nothing.
template <class Step>
auto stopping_at_exit(const Step& step) {
  // A handler would not do: inside another one, catching that unwinding aborts.
  struct Guard {
    bool has_returned = false;
    ~Guard() {
      if (!has_returned) sleep_forever();
    }
  } guard;
  const auto result = step();
  guard.has_returned = true;
  return result;
}

/// Calls Python code with `nb::handle`s. Throws `nb::python_error`.
template <class... Handles>
nb::object call(nb::handle function, const Handles&... handles) {
  const std::array<PyObject*, sizeof...(Handles)> args{handles.ptr()...};
  PyObject* result = stopping_at_exit(
      [&] { return PyObject_Vectorcall(function.ptr(), args.data(), args.size(), nullptr); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

/// What this module uses of the package's Python code. None of it is ever freed.
struct Package {
  /// The module `cukiln._errors`.
  nb::handle errors;
  nb::handle log;
  nb::handle reading_of;
  nb::handle convert;
  nb::handle current_device_and_stream;
  nb::handle stream_handle;
};
/// `find_package_code` fills it in, as the last step of importing the package.
inline Package package;
void find_package_code();

/// Bytes that are no UTF-8, as from a source in another encoding, are replaced.
nb::str text(std::string_view bytes);
std::string str_of(nb::handle object);

/// The value of an `int` that can be read with no call. It is negative for any other object too.
inline std::int64_t small_count_in([[maybe_unused]] PyObject* object) {
#if PY_VERSION_HEX >= 0x030C0000
  auto* number = reinterpret_cast<PyLongObject*>(object);
  if (PyLong_CheckExact(object) && PyUnstable_Long_IsCompact(number) != 0) {
    return PyUnstable_Long_CompactValue(number);
  }
#endif
  return -1;
}

/// From then on, the end of the interpreter waits briefly for the threads that are in
/// `GilReleased`.
void prepare_for_exit();

class GilReleased {
 public:
  GilReleased();
  GilReleased(const GilReleased&) = delete;
  GilReleased& operator=(const GilReleased&) = delete;
  ~GilReleased();
};

/// For a callback from the library, on a thread in `GilReleased` or on one of the library's own.
class GilHeld {
 public:
  GilHeld();
  GilHeld(const GilHeld&) = delete;
  GilHeld& operator=(const GilHeld&) = delete;
  ~GilHeld();

 private:
  bool is_python_thread_;
  PyGILState_STATE state_{};
};

/// For `JitOptions::log`. The library's threads must never wait for the GIL, since its holder may
/// be waiting for them, so a message is kept until a Python thread passes it to `logging`.
void keep_log_message(LogLevel level, std::string_view message);
void deliver_log();

/// For `JitOptions::while_waiting`: it throws what a signal's handler raises.
void check_for_interrupt();
/// While the flag is set, `check_for_interrupt` throws `CancelledError` on this thread. An
/// interrupt of this thread sets it, and so reaches the other threads that share it. It may be
/// null.
void share_interrupts(std::atomic<bool>* flag);

/// Every call of the library that may wait or log goes through here.
template <class Work>
auto without_gil(const Work& work) {
  const auto released = [&] {
    try {
      const GilReleased gil;
      return work();
    } catch (...) {
      deliver_log();
      throw;
    }
  };
  if constexpr (std::is_void_v<decltype(work())>) {
    released();
    deliver_log();
  } else {
    auto result = released();
    deliver_log();
    return result;
  }
}

/// Sets Python's error from any exception.
void set_python_error(const std::exception_ptr& exception) noexcept;

}  // namespace cukiln::python
