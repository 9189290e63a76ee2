#include "operands.hpp"

#include <cmath>
#include <cukiln/error.hpp>
#include <utility>

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::python {
namespace {

template <class T>
T checked(T result) {
  if (result == static_cast<T>(-1) && PyErr_Occurred() != nullptr) throw nb::python_error();
  return result;
}

// The legacy default stream has two handles: null, and `CU_STREAM_LEGACY`.
bool is_same_stream(Stream a, Stream b) {
  const auto number = [](Stream it) {
    return std::max<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(it), 1);
  };
  return number(a) == number(b);
}

}  // namespace

// It is most of what a launch from Python adds, so all but its rare paths are inlined.
[[gnu::flatten]] Operands::Operands(std::span<PyObject* const> values,
                                    const std::optional<Stream>& stream)
    : values_(values.data()),
      count_(values.size()),
      stream_(stream),
      is_stream_chosen_(stream.has_value()) {
  std::size_t position = 0;
  try {
    for (; position < values.size(); ++position) read(position, values[position]);
    for (std::size_t at = 0; unusual_ && at < unusual_->postponed.size(); ++at) {
      position = unusual_->postponed[at].position;
      read_array_now(unusual_->postponed[at]);
      // Its framework would not know that the kernel still uses it.
      if (!is_stream_chosen_) unusual_->must_wait = true;
    }
  } catch (Unsuitable& problem) {
    throw UnsuitableAt{position, std::move(problem.got)};
  }

  if (stream_ || device_ >= 0) return;
  // Addresses in structs and variables may still be those of a framework's arrays.
  const nb::object answer = call(package.current_device_and_stream);
  device_ = nb::cast<int>(answer[0]);
  stream_ = reinterpret_cast<Stream>(nb::cast<std::uintptr_t>(answer[1]));
}

[[gnu::noinline]] Operands::Unusual& Operands::unusual() {
  if (!unusual_) unusual_ = std::make_unique<Unusual>();
  return *unusual_;
}

template <class T>
void Operands::set(std::size_t position, const T& value, Scalar type, char flag) {
  std::construct_at(&arguments_[position], value);
  types_[position] = static_cast<char>(static_cast<char>(type) | flag);
}

void Operands::read(std::size_t position, nb::handle value) {
  PyObject* object = value.ptr();
  if (const std::int64_t count = small_count_in(object); count >= 0)
    return set(position, count, Scalar::int64, kIsPlain);
  if (PyLong_CheckExact(object)) return read_integer(position, value, Scalar::int64, kIsPlain);
  if (PyFloat_CheckExact(object))
    return set(position, PyFloat_AS_DOUBLE(object), Scalar::float64, kIsPlain);
  const ValueType& type = value_type_of(value);
  if (type.kind == ValueType::Kind::array) return add_array({position, value, type});
  read_no_array(position, value, type);
}

[[gnu::noinline]] void Operands::read_no_array(std::size_t position, nb::handle value,
                                               const ValueType& type) {
  PyObject* object = value.ptr();
  switch (type.kind) {
    case ValueType::Kind::null:
      return set(position, nullptr, Scalar::other);
    case ValueType::Kind::boolean:
      return set(position, checked(PyObject_IsTrue(object)), Scalar::boolean,
                 PyBool_Check(object) ? kIsPlain : char{0});
    case ValueType::Kind::integer:
      return read_integer(position, nb::int_(value), type.scalar);
    case ValueType::Kind::real:
      return set(position, checked(PyFloat_AsDouble(object)), type.scalar);
    case ValueType::Kind::complex: {
      const Py_complex number = PyComplex_AsCComplex(object);
      unusual().complex.push_back({position, {checked(number.real), number.imag}});
      return set(position, 0, type.scalar, PyComplex_CheckExact(object) ? kIsPlain : char{0});
    }
    case ValueType::Kind::pointer:
      return read_pointer(position, value);
    default:
      return read_other(position, value);
  }
}

void Operands::read_integer(std::size_t position, nb::handle value, Scalar type, char flag) {
  int overflow = 0;
  const std::int64_t number = checked(PyLong_AsLongAndOverflow(value.ptr(), &overflow));
  if (overflow == 0) return set(position, number, type, flag);
  // As an `unsigned long long`, it would pass for an address.
  const unsigned long large = PyLong_AsUnsignedLong(value.ptr());
  if (PyErr_Occurred() == nullptr) return set(position, large, Scalar::uint64, flag);
  PyErr_Clear();
  throw Unsuitable{"an integer of more than 64 bits"};
}

void Operands::read_pointer(std::size_t position, nb::handle wrapper) {
  const nb::object target = wrapper.attr("target");
  const nb::object element = wrapper.attr("element");
  unusual().owners.insert(unusual().owners.end(), {target, element});
  const Element* chosen = element.is_none() ? nullptr : nb::cast<const Element*>(element);
  if (nb::isinstance<nb::int_>(target)) {
    const auto* address = reinterpret_cast<const void*>(nb::cast<std::uintptr_t>(target));
    if (chosen == nullptr) return set(position, address, Scalar::other, kIsArray);
    return set(position, chosen->pointer(address), chosen->scalar(), kIsArray);
  }
  const ValueType& type = value_type_of(target);
  if (type.kind != ValueType::Kind::array) return read(position, target);
  ArrayArgument given{position, target, type, nb::cast<bool>(wrapper.attr("is_strided"))};
  if (!nb::cast<bool>(wrapper.attr("keeps_dtype"))) given.element = chosen;
  add_array(given);
}

void Operands::read_other(std::size_t position, nb::handle value) {
  const nb::object result = unusual().owners.emplace_back(call(package.convert, value));
  if (nb::isinstance<nb::str>(result)) throw Unsuitable{str_of(result)};
  if (!nb::isinstance<nb::tuple>(result)) return read(position, result);
  const auto bytes = nb::cast<nb::bytes>(result[0]);
  set(position,
      result[1].is_none()
          ? Argument::bytes(bytes.data(), bytes.size())
          : Argument::record(bytes.data(), nb::cast<const Element&>(result[1]).layout()),
      Scalar::other);
}

void Operands::add_array(const ArrayArgument& given) {
  if (given.type.stream_source() == nullptr) return unusual().postponed.push_back(given);
  read_array_now(given);
  if (!is_stream_chosen_) follow_stream_of(given.type);
}

void Operands::read_array_now(const ArrayArgument& given) {
  Array array = read_array(given.value, given.type, stream());
  const int device = array.tensor.device.device_id;
  if (device_ >= 0 && device != device_) {
    throw Unsuitable{
        formatted("an array on GPU {}, and another argument is on GPU {}", device, device_)};
  }
  device_ = device;
  DeviceArray& extent = *new (&arrays_[array_count_++]) DeviceArray(
      checked_extent(given.value, given.type, array, given.may_be_strided));
  extent.argument = given.position;
  if (array.is_read_only) unusual().read_only.push_back(given.position);
  if (is_complex(extent.dtype)) unusual().has_complex_array = true;
  if (array.owner) unusual().owners.push_back(std::move(array.owner));

  const void* address = array.first_element();
  // No element needs more than this for a single load.
  if (const auto number = reinterpret_cast<std::uintptr_t>(address); number % 16 != 0) {
    unusual().loosely_aligned.emplace_back(given.position, number);
  }
  if (const Element* element = given.element.value_or(array.element)) {
    set(given.position, element->pointer(address), element->scalar(), kIsArray);
    if (element->scalar() != extent.dtype)
      extent = {extent.start, extent.bytes, Scalar::other, {}, given.position};
  } else if (given.element) {
    set(given.position, address, Scalar::other, kIsArray);
  } else if (extent.dtype != Scalar::other) {
    set(given.position, Argument::pointer(address, extent.dtype), extent.dtype, kIsArray);
  } else {
    throw Unsuitable{"an array whose dtype can't be checked; pass cukiln.pointer(array)"};
  }
}

void Operands::follow_stream_of(const ValueType& type) {
  if (std::exchange(last_stream_source_, type.stream_source()) == type.stream_source()) return;
  const Stream current = current_stream(type, device_);
  if (!stream_) {
    stream_ = current;
  } else if (!is_same_stream(*stream_, current)) {
    unusual().other_streams.push_back(current);
    unusual().must_wait = true;
  }
}

[[gnu::noinline]] void Operands::fit_unusual_to(const Kernel& kernel) {
  if (unusual_->read_only.empty() && unusual_->complex.empty() &&
      unusual_->loosely_aligned.empty() && !unusual_->has_complex_array)
    return;
  const std::vector<ParamInfo>& params = kernel.info().params;
  if (params.size() != count_) return;  // the library refuses that
  for (const std::size_t position : unusual_->read_only) {
    if (!params[position].is_pointer || params[position].is_const) continue;
    throw UnsuitableAt{
        position,
        "a read-only array; declare the parameter const if the kernel only reads it, or else "
        "pass an array that may be written, such as CuPy's or PyTorch's"};
  }
  for (const auto& [position, address] : unusual_->loosely_aligned) {
    const std::size_t alignment = params[position].alignment;
    if (address % alignment == 0) continue;
    throw UnsuitableAt{
        position,
        formatted("an array that starts {} bytes past a multiple of {}, which its elements need",
                  address % alignment, alignment)};
  }
  fit_complex_numbers_to(params);
}

void Operands::fit_complex_numbers_to(const std::vector<ParamInfo>& params) {
  // As in `axpy(2.0, x, y)`, where the arrays have made the first parameter complex.
  for (std::size_t at = 0; at < count_; ++at) {
    const auto type = static_cast<Scalar>(types_[at] & ~kIsPlain);
    const bool is_real = type != Scalar::other && type < Scalar::complex64;  // and so no array
    if (is_real && !params[at].is_pointer && is_complex(params[at].scalar)) {
      unusual_->complex.push_back({at, checked(PyFloat_AsDouble(values_[at]))});
    }
  }
  static const Element single("complex64");
  static const Element twice("complex128");
  for (Complex& number : unusual_->complex) {
    if (params[number.position].size != sizeof number.rounded) {
      arguments_[number.position] = Argument::record(&number.value, twice.layout());
      continue;
    }
    number.rounded = std::complex<float>(number.value);
    if (std::isinf(number.rounded.real()) != std::isinf(number.value.real()) ||
        std::isinf(number.rounded.imag()) != std::isinf(number.value.imag())) {
      throw UnsuitableAt{number.position, "a complex number that is too large for it"};
    }
    arguments_[number.position] = Argument::record(&number.rounded, single.layout());
  }
}

}  // namespace cukiln::python
