#include "capi/arguments.hpp"

#include <algorithm>
#include <memory>
#include <string>

#include "capi/boundary.hpp"

namespace cukiln::capi {

// The C constants are fixed for good, and so are the values of both enums.
Scalar scalar_from(cukiln_scalar scalar, const char* what) {
  static_assert(static_cast<int>(Scalar::float64) == CUKILN_FLOAT64 &&
                static_cast<int>(Scalar::complex128) == CUKILN_COMPLEX128);
  if (scalar < CUKILN_ANY || scalar > CUKILN_COMPLEX128) {
    throw ArgumentError(std::string(what) + " is " + std::to_string(scalar) +
                        ", which is no cukiln_scalar");
  }
  return static_cast<Scalar>(scalar);
}

Argument ArgumentReader::read(const cukiln_arg& arg) {
  const auto layout = [&]() -> const Layout& {
    return read(reinterpret_cast<const cukiln_layout*>(arg.size), detail::kHops);
  };
  switch (arg.kind) {
    case CUKILN_ARG_INT:
      return arg.value.i;
    case CUKILN_ARG_UINT:
      return arg.value.u;
    case CUKILN_ARG_REAL:
      return arg.value.real;
    case CUKILN_ARG_POINTER:
      return Argument::pointer(arg.value.address, scalar_from(arg.element, "a pointer's element"));
    case CUKILN_ARG_BYTES:
      return Argument::bytes(required(arg.value.address, "a struct argument's address"), arg.size);
    case CUKILN_ARG_STRUCT:
      return Argument::record(required(arg.value.address, "a struct argument's address"), layout());
    case CUKILN_ARG_STRUCT_POINTER:
      return Argument::pointer(arg.value.address, layout());
    default:
      throw ArgumentError("an argument's kind is " + std::to_string(arg.kind) +
                          ", which is no CUKILN_ARG_ value");
  }
}

// A layout may point at itself, and the check follows only so many pointers.
const Layout& ArgumentReader::read(const cukiln_layout* layout, int hops) {
  static_assert(static_cast<int>(Member::Kind::bytes) == CUKILN_MEMBER_BYTES);
  const std::size_t count = required(layout, "a struct's layout")->member_count;
  if (count > layout->size) throw ArgumentError("a layout has more members than bytes");
  std::pmr::polymorphic_allocator<> allocator(&memory_);
  auto* members = allocator.allocate_object<Member>(count);
  for (std::size_t at = 0; at < count; ++at) {
    const cukiln_member& given = required(layout->members, "a layout's members")[at];
    if (given.kind < CUKILN_MEMBER_NUMBER || given.kind > CUKILN_MEMBER_BYTES) {
      throw ArgumentError("a member's kind is " + std::to_string(given.kind) +
                          ", which is no CUKILN_MEMBER_ value");
    }
    Member member{given.offset, static_cast<Member::Kind>(given.kind),
                  scalar_from(given.scalar, "a member's scalar"),
                  std::max<std::size_t>(given.count, 1)};
    if (member.kind == Member::Kind::pointer && given.pointee != nullptr) {
      member.scalar = Scalar::other;
      if (hops > 0) member.pointee = &read(given.pointee, hops - 1);
    }
    std::construct_at(members + at, member);
  }
  return *allocator.new_object<Layout>(Layout{layout->size, {members, count}});
}

}  // namespace cukiln::capi
