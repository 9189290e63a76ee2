#pragma once

#include <cukiln/export.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace cukiln {

class CUKILN_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A compile or link failed, crashed or passed its limits. `what()` ends with the log.
class CUKILN_API CompileError : public Error {
 public:
  explicit CompileError(const std::string& summary, std::string log = {})
      : Error(log.empty() ? summary : summary + ":\n" + log), log_(std::move(log)) {}

  const std::string& log() const noexcept { return log_; }

 private:
  std::string log_;
};

/// The caller cancelled the compile.
class CUKILN_API CancelledError : public Error {
 public:
  using Error::Error;
};

/// The caller's input is wrong: a file, an option, a launch shape or a kernel's argument.
class CUKILN_API ArgumentError : public Error {
 public:
  using Error::Error;
};

/// A call to the CUDA driver failed.
class CUKILN_API DriverError : public Error {
 public:
  DriverError(const std::string& message, std::string call, int code, bool sticky)
      : Error(message), call_(std::move(call)), code_(code), sticky_(sticky) {}

  const std::string& call() const noexcept { return call_; }
  /// The `CUresult`.
  int code() const noexcept { return code_; }
  /// The context can do no more work. Usually a kernel faulted, perhaps long before this call.
  bool sticky() const noexcept { return sticky_; }

 private:
  std::string call_;
  int code_;
  bool sticky_;
};

/// The work needs a GPU, a driver or NVRTC, and there is none.
class CUKILN_API UnavailableError : public Error {
 public:
  using Error::Error;
};

}  // namespace cukiln
