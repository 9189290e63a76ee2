#pragma once

#include <complex>
#include <cstddef>
#include <cukiln/buffer.hpp>
#include <cukiln/device.hpp>
#include <cukiln/kernel.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array.hpp"
#include "short_list.hpp"

namespace cukiln::python {

/// Thrown for an argument that the binding refuses. The caller knows the parameter's name.
struct UnsuitableAt {
  std::size_t position;
  std::string got;
};

/// The Python arguments of one call as the library's, with the GPU and the stream that they ask
/// for. The arguments must outlive it.
class Operands {
 public:
  /// `stream` is the one that the caller chose, if any. Throws `UnsuitableAt`.
  Operands(std::span<PyObject* const> values, const std::optional<Stream>& stream);

  /// A byte for each argument: its `Scalar`, plus `kIsArray`, or `kIsPlain` for a number of
  /// Python's own.
  std::string_view types() const { return {types_.first(count_).data(), count_}; }
  static constexpr char kIsArray = 0x40;
  static constexpr char kIsPlain = 0x20;

  /// Makes the checks and conversions that depend on the parameters. Throws `UnsuitableAt`.
  void fit_to(const Kernel& kernel) {
    if (unusual_) fit_unusual_to(kernel);
  }

  std::span<const Argument> arguments() const { return arguments_.first(count_); }
  std::span<const DeviceArray> arrays() const { return arrays_.first(array_count_); }
  Stream stream() const { return stream_.value_or(nullptr); }
  /// -1 if no argument says.
  int device() const { return device_; }

  /// Calls `work` on the GPU of the arrays. If they are in use on other streams than `stream()`, it
  /// waits for those before, and for `stream()` after. It needs no GIL.
  template <class Work>
  void run(const Work& work) const {
    std::optional<DeviceScope> scope;
    if (device_ >= 0) scope.emplace(device_);
    if (unusual_) {
      for (const Stream other : unusual_->other_streams) synchronize(other);
    }
    work();
    if (unusual_ && unusual_->must_wait) synchronize(stream());
  }

 private:
  /// An array, with what `cukiln.pointer` and `cukiln.strided` said of it.
  struct ArrayArgument {
    std::size_t position;
    nb::handle value;
    const ValueType& type;
    bool may_be_strided = false;
    /// Null in it means `void`.
    std::optional<const Element*> element{};
  };
  struct Complex {
    std::size_t position;
    std::complex<double> value;
    std::complex<float> rounded{};
  };

  /// What a call on the tensors of one framework and on plain numbers does without.
  struct Unusual {
    std::vector<nb::object> owners;
    /// Those of frameworks with no current stream. They are read once the stream is known.
    std::vector<ArrayArgument> postponed;
    std::vector<std::size_t> read_only;
    std::vector<std::pair<std::size_t, std::uintptr_t>> loosely_aligned;
    std::vector<Complex> complex;
    bool has_complex_array = false;
    std::vector<Stream> other_streams;
    bool must_wait = false;
  };

  void read(std::size_t position, nb::handle value);
  void read_integer(std::size_t position, nb::handle value, Scalar type, char flag = 0);
  void read_no_array(std::size_t position, nb::handle value, const ValueType& type);
  void read_pointer(std::size_t position, nb::handle wrapper);
  void read_other(std::size_t position, nb::handle value);
  void add_array(const ArrayArgument& given);
  void read_array_now(const ArrayArgument& given);
  void follow_stream_of(const ValueType& type);
  void fit_unusual_to(const Kernel& kernel);
  void fit_complex_numbers_to(const std::vector<ParamInfo>& params);
  template <class T>
  void set(std::size_t position, const T& value, Scalar type, char flag = 0);
  Unusual& unusual();

  PyObject* const* values_;
  std::size_t count_;
  std::size_t array_count_ = 0;
  int device_ = -1;
  std::optional<Stream> stream_;
  bool is_stream_chosen_;
  const void* last_stream_source_ = nullptr;
  std::unique_ptr<Unusual> unusual_;
  ShortList<char> types_{count_};
  ShortList<Argument> arguments_{count_};
  ShortList<DeviceArray> arrays_{count_};
};

}  // namespace cukiln::python
