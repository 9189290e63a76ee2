#include "array.hpp"

#include <bit>
#include <span>
#include <vector>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

constexpr std::int32_t kCuda = nb::device::cuda::value;

Scalar scalar_of(const nb::dlpack::dtype& dtype) {
  using Code = nb::dlpack::dtype_code;
  const auto if_bits = [&](unsigned bits, Scalar scalar, Scalar otherwise = Scalar::other) {
    return dtype.bits == bits ? scalar : otherwise;
  };
  const auto integer = [&](Scalar smallest) {
    if (dtype.bits != 8 && dtype.bits != 16 && dtype.bits != 32 && dtype.bits != 64)
      return Scalar::other;
    return static_cast<Scalar>(static_cast<int>(smallest) + std::countr_zero(dtype.bits) - 3);
  };
  if (dtype.lanes != 1) return Scalar::other;
  switch (static_cast<Code>(dtype.code)) {
    case Code::Int:
      return integer(Scalar::int8);
    case Code::UInt:
      return integer(Scalar::uint8);
    case Code::Float:
      return if_bits(32, Scalar::float32,
                     if_bits(64, Scalar::float64, if_bits(16, Scalar::float16)));
    case Code::Bfloat:
      return if_bits(16, Scalar::bfloat16);
    case Code::Complex:
      return if_bits(64, Scalar::complex64, if_bits(128, Scalar::complex128));
    case Code::Bool:
      return if_bits(8, Scalar::boolean);
    case Code::Float8_E4M3FN:
      return if_bits(8, Scalar::float8_e4m3fn);
    case Code::Float8_E5M2:
      return if_bits(8, Scalar::float8_e5m2);
    default:
      return Scalar::other;
  }
}

Array array_from(const dlpack::OwnedTensor& owned, nb::object owner) {
  if (owned.version.major != 1) {
    throw Unsuitable{formatted("an array of DLPack {}, and not 1", owned.version.major)};
  }
  // What is written to a copy is lost.
  const auto unwritable = dlpack::OwnedTensor::kReadOnly | dlpack::OwnedTensor::kIsCopy;
  return {owned.tensor, (owned.flags & unwritable) != 0, nullptr, std::move(owner)};
}

[[gnu::noinline]] Array through_exchange(nb::handle value, const ValueType& type) {
  dlpack::OwnedTensor* owned = nullptr;
  if (type.exchange->share(value.ptr(), &owned) != 0) throw nb::python_error();
  const auto release = [](void* pointer) noexcept {
    const nb::error_scope error;  // one may be on its way, and the framework may run Python code
    auto* it = static_cast<dlpack::OwnedTensor*>(pointer);
    if (it->release != nullptr) it->release(it);
  };
  return array_from(*owned, nb::capsule(owned, release));
}

// The capsule keeps its name, so it still owns the tensor.
[[gnu::noinline]] Array through_capsule(nb::handle value, const ValueType& type, Stream stream) {
  const nb::object result =
      call(type.to_dlpack, value, nb::int_(reinterpret_cast<std::uintptr_t>(stream)));
  const bool has_element = nb::isinstance<nb::tuple>(result);
  const nb::object capsule = has_element ? nb::object(result[0]) : result;
  const bool is_versioned = PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") != 0;
  void* contents =
      PyCapsule_GetPointer(capsule.ptr(), is_versioned ? "dltensor_versioned" : "dltensor");
  if (contents == nullptr) throw nb::python_error();
  Array array = is_versioned
                    ? array_from(*static_cast<dlpack::OwnedTensor*>(contents), result)
                    : Array{*static_cast<dlpack::Tensor*>(contents), false, nullptr, result};
  if (has_element) array.element = nb::cast<const Element*>(result[1]);
  return array;
}

std::string spelled(const std::int64_t* numbers, std::size_t count) {
  std::vector<std::string> words;
  for (const std::int64_t number : std::span(numbers, count))
    words.push_back(std::to_string(number));
  return formatted("({})", joined(words));
}

// PyTorch may keep a conjugation or a negation as a flag, which DLPack does not show.
[[gnu::noinline]] void check_flag_is_clear(nb::handle tensor, const char* test) {
  if (!call(tensor.attr(test)).is(Py_True)) return;
  throw Unsuitable{formatted("a tensor with its {0} bit set; pass its resolve_{0}()",
                             std::string_view(test).substr(3))};
}

}  // namespace

Array read_array(nb::handle value, const ValueType& type, Stream stream) try {
  Array array;
  // A view is quicker, but does not say whether it is read-only. PyTorch's tensors never are.
  if (type.is_torch && type.exchange != nullptr && type.exchange->view != nullptr) {
    if (type.exchange->view(value.ptr(), &array.tensor) != 0) throw nb::python_error();
  } else {
    array = type.exchange != nullptr ? through_exchange(value, type)
                                     : through_capsule(value, type, stream);
    array.is_read_only = array.is_read_only || type.is_immutable;
  }
  const std::int32_t place = array.tensor.device.device_type;
  if (place == nb::device::cpu::value || place == nb::device::cuda_host::value) {
    throw Unsuitable{formatted("an array on the CPU; copy it to the GPU{}",
                               array.tensor.ndim == 0 ? ", or for a number pass its item()" : "")};
  }
  if (place != kCuda && place != nb::device::cuda_managed::value) {
    throw Unsuitable{"an array that is on no CUDA device"};
  }
  return array;
} catch (const nb::python_error& error) {
  if (!error.matches(PyExc_Exception)) throw;
  const std::string why = str_of(error.value());
  throw Unsuitable{formatted("an array that can't be shared: {}", why.substr(0, why.find('\n')))};
}

DeviceArray checked_extent(nb::handle value, const ValueType& type, const Array& array,
                           bool may_be_strided) {
  const dlpack::Tensor& tensor = array.tensor;
  const std::span<const std::int64_t> shape(tensor.shape, static_cast<std::size_t>(tensor.ndim));
  // The last two are in elements, from the first one.
  std::int64_t count = 1;
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
  bool is_contiguous = true;
  bool has_unit_stride = false;
  for (std::size_t side = shape.size(); side-- > 0;) {
    const std::int64_t stride = tensor.strides != nullptr ? tensor.strides[side] : count;
    if (shape[side] != 1 && stride != count) is_contiguous = false;
    if (stride == 1 && shape[side] > 1) has_unit_stride = true;
    (stride < 0 ? lowest : highest) += stride * (shape[side] - 1);
    count *= shape[side];
  }
  const Scalar dtype = scalar_of(tensor.dtype);
  if (count == 0) return {array.first_element(), 0, dtype, shape};

  if (tensor.data == nullptr) {
    throw Unsuitable{"an array with no memory, such as a fake tensor or a wrapper of tensors"};
  }
  if (!is_contiguous && !may_be_strided) {
    throw Unsuitable{formatted(
        "an array that is not contiguous: its shape is {} and its strides are {}; make it "
        "contiguous, or pass cukiln.strided(array) if the kernel follows its strides",
        spelled(tensor.shape, shape.size()), spelled(tensor.strides, shape.size()))};
  }
  // Only complex tensors have the first flag, and only their imaginary parts have the second.
  if (type.is_torch && is_complex(dtype)) check_flag_is_clear(value, "is_conj");
  if (type.is_torch && !has_unit_stride && is_floating(dtype)) check_flag_is_clear(value, "is_neg");
  const std::int64_t bits = std::int64_t{tensor.dtype.bits} * tensor.dtype.lanes;
  return {array.first_element() + lowest * bits / 8,
          static_cast<std::size_t>(((highest - lowest + 1) * bits + 7) / 8), dtype,
          is_contiguous ? shape : std::span<const std::int64_t>()};
}

Stream current_stream(const ValueType& type, int device) {
  void* stream = nullptr;
  if (type.exchange == nullptr) {
    stream = PyLong_AsVoidPtr(call(type.current_stream, nb::int_(device)).ptr());
    if (PyErr_Occurred() != nullptr) throw nb::python_error();
  } else if (type.exchange->current_stream(kCuda, device, &stream) != 0) {
    throw nb::python_error();
  }
  return static_cast<Stream>(stream);
}

}  // namespace cukiln::python
