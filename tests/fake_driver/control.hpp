// How a test watches and steers the fake driver.
//
// The fake is a `libcuda.so.1` that computes nothing. It keeps the books that the real driver
// keeps, and refuses what the real one refuses or leaves undefined. A test gets it by putting its
// folder, `$<TARGET_FILE_DIR:cukiln_fake_driver>`, on `LD_LIBRARY_PATH`. Device 0 is an sm_90 and
// device 1 an sm_80 that can read pageable host memory.
// In another process, `CUKILN_FAKE_FAIL=cuInit=100` does what `Control::fail` does, and
// `CUKILN_FAKE_MASK=1` makes it follow `CUDA_VISIBLE_DEVICES`.
#pragma once

#include <cuda.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cukiln::fake {

using Shape = std::array<unsigned, 3>;

struct LaunchRecord {
  std::string symbol{};
  CUmodule module = nullptr;
  /// The architecture of the code, as in 90, and whether the driver was given it as PTX.
  int arch = 0;
  bool from_ptx = false;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  /// In blocks, even for a kernel whose launch counts clusters.
  Shape grid{};
  Shape block{};
  Shape cluster{1, 1, 1};
  unsigned shared_bytes = 0;
  bool cooperative = false;
  bool dependent = false;
  std::optional<int> priority{};
  std::optional<int> shared_carveout{};
  /// It came through `cuLaunchKernelEx`.
  bool extended = false;
  /// The bytes of each parameter, as many as the code declares.
  std::vector<std::string> params{};
};

class Control {
 public:
  /// The kernels queued so far. A captured one appears each time that its graph is launched.
  virtual std::vector<LaunchRecord> launches() const = 0;
  /// The names of the functions called so far, in order.
  virtual std::vector<std::string> calls() const = 0;
  /// Calls that a real driver may answer with a crash or a wrong result, such as the use of a dead
  /// handle. They fail too, but a destructor would hide that.
  virtual std::vector<std::string> misuses() const = 0;
  /// Empties the three lists above, and cancels the failures that are still to come.
  virtual void forget() = 0;

  virtual std::size_t live_modules() const = 0;
  virtual std::size_t live_graphs() const = 0;
  virtual std::size_t live_allocations() const = 0;

  /// Lets `spared` calls of a function through, and makes the next one return `result`.
  virtual void fail(const std::string& function, CUresult result, std::size_t spared = 0) = 0;
  /// Leaves the current context as a kernel's fault does: unusable until it is reset.
  virtual void fault(CUresult result) = 0;
  /// Makes the current context, or else a stream of it, a green one with so many multiprocessors.
  virtual void make_green(unsigned multiprocessors, CUstream stream = nullptr) = 0;

 protected:
  ~Control() = default;
};

/// The function that the fake exports under this name returns its `Control*`.
constexpr const char* kControlSymbol = "cukiln_fake_driver";

}  // namespace cukiln::fake
