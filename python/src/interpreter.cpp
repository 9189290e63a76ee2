#include "interpreter.hpp"

#include <pthread.h>
#include <unistd.h>

#include <chrono>
#include <cukiln/error.hpp>
#include <memory>
#include <new>
#include <thread>
#include <vector>

#include "support/text.hpp"

namespace cukiln::python {
namespace {

thread_local PyThreadState* released_thread = nullptr;
thread_local std::atomic<bool>* shared_interrupt = nullptr;

struct LogMessage {
  LogLevel level;
  std::string text;
  LogMessage* older = nullptr;
};

// A list with no lock, which a fork can't leave locked.
std::atomic<LogMessage*> newest_message = nullptr;

// How often threads have gone into the library, which the GIL guards, and how often come back.
std::uint64_t departures = 0;
std::atomic<std::uint64_t> returns = 0;

void give_gil_up() {
  ++departures;
  released_thread = PyEval_SaveThread();
}

// A daemon thread stops for good when it next wants the GIL. Until then it may call the driver,
// whose own exit handlers come next. One that waits for a long kernel must not hold up the exit.
void wait_for_daemon_threads() {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 2s;
  while (returns != departures && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(1ms);
  }
}

void take_gil_back() {
  ++returns;
  PyThreadState* thread = std::exchange(released_thread, nullptr);
  stopping_at_exit([&] {
    PyEval_RestoreThread(thread);
    return true;
  });
}

[[gnu::noinline]] void deliver_kept_messages() {
  std::vector<std::unique_ptr<LogMessage>> messages;
  for (LogMessage* it = newest_message.exchange(nullptr); it != nullptr; it = it->older) {
    messages.emplace_back(it);
  }

  for (auto it = messages.rbegin(); it != messages.rend(); ++it) {
    call(package.log, nb::int_(static_cast<int>((*it)->level)), text((*it)->text));
  }
}

// The library's messages name C++'s ways around the argument check.
std::string in_python_terms(std::string_view message) {
  if (contains(message, "*', but got the integer")) {
    return formatted("{}; if that is an address, pass cukiln.pointer(address)", message);
  }
  return replaced(replaced(message, "the check with void*", "the check with cukiln.pointer(array)"),
                  "the check with Argument::bytes", "the check with bytes");
}

template <class... Handles>
void set_error(const char* kind, std::string_view message, const Handles&... details) {
  const nb::object type = package.errors.attr(kind);
  PyErr_SetObject(type.ptr(), call(type, text(message), details...).ptr());
}

void translate(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const CompileError& error) {
    set_error("CompileError", error.what(), text(error.log()));
  } catch (const DriverError& error) {
    set_error("DriverError", error.what(), text(error.call()), nb::int_(error.code()),
              nb::bool_(error.sticky()));
  } catch (const ArgumentError& error) {
    set_error("ArgumentError", in_python_terms(error.what()));
  } catch (const UnavailableError& error) {
    set_error("UnavailableError", error.what());
  } catch (const Error& error) {
    set_error("Error", error.what());
  }
}

}  // namespace

void sleep_forever() {
  while (true) ::pause();
}

void find_package_code() {
  const auto find = [](const char* module, const char* name) {
    return nb::getattr(nb::module_::import_(module), name).release();
  };
  package = {find("cukiln", "_errors"),
             find("cukiln._log", "log"),
             find("cukiln._arguments", "reading_of"),
             find("cukiln._arguments", "convert"),
             find("cukiln._frameworks", "current_device_and_stream"),
             find("cukiln._frameworks", "stream_handle")};
}

nb::str text(std::string_view bytes) {
  PyObject* result =
      PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace");
  if (result == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(result);
}

std::string str_of(nb::handle object) { return nb::str(object).c_str(); }

void prepare_for_exit() {
  Py_AtExit(wait_for_daemon_threads);
  ::pthread_atfork(nullptr, nullptr, [] { returns = departures; });  // the other threads are gone
}

GilReleased::GilReleased() { give_gil_up(); }
GilReleased::~GilReleased() { take_gil_back(); }

GilHeld::GilHeld() : is_python_thread_(released_thread != nullptr) {
  if (is_python_thread_) {
    take_gil_back();
  } else {
    if (Py_IsInitialized() == 0) sleep_forever();
    state_ = stopping_at_exit(PyGILState_Ensure);
  }
}

GilHeld::~GilHeld() {
  if (is_python_thread_) {
    give_gil_up();
  } else {
    PyGILState_Release(state_);
  }
}

void keep_log_message(LogLevel level, std::string_view message) {
  auto* kept = new LogMessage{level, std::string(message), newest_message};
  while (!newest_message.compare_exchange_weak(kept->older, kept)) {
  }
}

void deliver_log() {
  if (newest_message.load(std::memory_order_relaxed) != nullptr) deliver_kept_messages();
}

void share_interrupts(std::atomic<bool>* flag) { shared_interrupt = flag; }

void check_for_interrupt() {
  if (shared_interrupt != nullptr && *shared_interrupt) throw CancelledError("interrupted");
  if (released_thread == nullptr) return;
  const GilHeld gil;
  try {
    deliver_log();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  } catch (const nb::python_error&) {
    if (shared_interrupt != nullptr) *shared_interrupt = true;
    throw;
  }
}

void set_python_error(const std::exception_ptr& exception) noexcept try {
  translate(exception);
} catch (nb::python_error& error) {
  error.restore();
} catch (const std::bad_alloc&) {
  PyErr_NoMemory();
} catch (const std::exception& error) {
  PyErr_SetString(PyExc_RuntimeError, error.what());
}

}  // namespace cukiln::python
