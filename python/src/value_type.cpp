#include "value_type.hpp"

#include <vector>

#include "element.hpp"

namespace cukiln::python {
namespace {

struct KnownType {
  /// Held, so that no other type can come to lie at its address.
  nb::object type;
  ValueType reading;
};

const dlpack::Exchange* exchange_in(nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return nullptr;
  const auto* exchange = static_cast<const dlpack::Exchange*>(
      PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  while (exchange != nullptr && exchange->version.major != 1) exchange = exchange->older;
  return exchange;
}

// The functions are those of a module, and so outlive the result.
ValueType ask_about(nb::handle type) {
  const nb::object reading = call(from_package("cukiln._arguments", "reading_of"), type);
  const nb::object current_stream = reading.attr("current_stream");
  return {static_cast<ValueType::Kind>(nb::cast<int>(reading.attr("kind"))),
          scalar_named(str_of(reading.attr("dtype"))),
          nb::cast<bool>(reading.attr("is_torch")),
          nb::cast<bool>(reading.attr("is_immutable")),
          exchange_in(reading.attr("exchange")),
          nb::getattr(reading, "to_dlpack"),
          current_stream.is_none() ? nb::handle() : nb::handle(current_stream)};
}

}  // namespace

ValueType value_type_of(nb::handle value) {
  constexpr std::size_t kMaxTypes = 64;
  // The GIL guards it. It is never destroyed, since the interpreter is gone by then.
  static auto& known = *new std::vector<KnownType>;
  const nb::handle type = value.type();
  for (const KnownType& it : known) {
    if (it.type.is(type)) return it.reading;
  }
  const ValueType reading = ask_about(type);
  std::vector<KnownType> forgotten;
  if (known.size() >= kMaxTypes) forgotten.swap(known);
  known.push_back({nb::borrow(type), reading});
  return reading;
}

}  // namespace cukiln::python
