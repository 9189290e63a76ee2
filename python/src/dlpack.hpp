// The parts of DLPack's binary interface, major version 1, that nanobind does not declare.
#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>

namespace cukiln::python::dlpack {

/// `DLTensor`. It is also how the `DLManagedTensor` in a capsule named "dltensor" starts.
using Tensor = nanobind::dlpack::dltensor;

struct Version {
  std::uint32_t major;
  std::uint32_t minor;
};

/// `DLManagedTensorVersioned`, in a capsule named "dltensor_versioned".
struct OwnedTensor {
  static constexpr std::uint64_t kReadOnly = 1;
  static constexpr std::uint64_t kIsCopy = 2;

  Version version;
  void* owner;
  void (*release)(OwnedTensor*);
  std::uint64_t flags;
  Tensor tensor;
};

/// `DLPackExchangeAPI`, in a capsule named "dlpack_exchange_api". Each function returns 0, or else
/// sets Python's error.
struct Exchange {
  Version version;
  const Exchange* older;
  void* allocate;
  int (*share)(void* array, OwnedTensor** result);
  void* adopt;
  /// It may be null.
  int (*view)(void* array, Tensor* result);
  int (*current_stream)(std::int32_t device_type, std::int32_t device, void** result);
};

}  // namespace cukiln::python::dlpack
