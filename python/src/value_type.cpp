#include "value_type.hpp"

#include <unordered_map>
#include <utility>

#include "element.hpp"

namespace cukiln::python {
namespace {

const dlpack::Exchange* exchange_in(nb::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), "dlpack_exchange_api") == 0) return nullptr;
  const auto* exchange = static_cast<const dlpack::Exchange*>(
      PyCapsule_GetPointer(capsule.ptr(), "dlpack_exchange_api"));
  while (exchange != nullptr && exchange->version.major != 1) exchange = exchange->older;
  return exchange;
}

// The functions are those of a module, and so outlive the result.
ValueType ask_about(nb::handle type) {
  const nb::object reading = call(package.reading_of, type);
  const nb::object current_stream = reading.attr("current_stream");
  return {static_cast<ValueType::Kind>(nb::cast<int>(reading.attr("kind"))),
          scalar_named(str_of(reading.attr("dtype"))),
          nb::cast<bool>(reading.attr("is_torch")),
          nb::cast<bool>(reading.attr("is_immutable")),
          exchange_in(reading.attr("exchange")),
          nb::getattr(reading, "to_dlpack"),
          current_stream.is_none() ? nb::handle() : nb::handle(current_stream)};
}

// A type is held, so that no other can come to lie at its address. The GIL guards the map, which is
// never destroyed, since the interpreter is gone by then.
[[gnu::noinline]] const ValueType& look_up(nb::handle type) {
  static auto& known = *new std::unordered_map<PyObject*, ValueType>;
  if (const auto found = known.find(type.ptr()); found != known.end()) return found->second;
  const ValueType reading = ask_about(type);
  return known.try_emplace(type.inc_ref().ptr(), reading).first->second;
}

}  // namespace

const ValueType& value_type_of(nb::handle value) {
  static std::pair<PyObject*, const ValueType*> last{};
  const nb::handle type = value.type();
  if (last.first != type.ptr()) last = {type.ptr(), &look_up(type)};
  return *last.second;
}

}  // namespace cukiln::python
