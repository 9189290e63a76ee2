// What the argument check knows of a host's type. Nothing here is for callers.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cukiln/host_members.hpp>
#include <cukiln/layout.hpp>
#include <cukiln/template_argument.hpp>
#include <type_traits>
#include <typeinfo>

namespace cukiln::detail {

// These templates ask the same of every type, pointers too, in an order that matters.
// NOLINTBEGIN(bugprone-branch-clone, bugprone-sizeof-expression)

template <class T>
consteval Scalar scalar_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return Scalar::boolean;
  } else if constexpr (std::is_integral_v<T>) {
    const auto first = static_cast<int>(std::is_signed_v<T> ? Scalar::int8 : Scalar::uint8);
    return sizeof(T) > 8 ? Scalar::other : static_cast<Scalar>(first + std::countr_zero(sizeof(T)));
  } else if constexpr (std::is_same_v<T, float>) {
    return Scalar::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Scalar::float64;
  } else if constexpr (name_of<T>() == "__half") {
    return Scalar::float16;
  } else if constexpr (name_of<T>() == "__nv_bfloat16") {
    return Scalar::bfloat16;
  } else {
    return Scalar::other;
  }
}

struct HostType {
  enum class Kind : std::uint8_t { unchecked, number, enumeration, pointer, array, record };

  Kind kind = Kind::unchecked;
  Scalar scalar = Scalar::other;
  bool is_empty = false;
  std::size_t size = 0;
  std::size_t alignment = 0;
  /// A pointer's target, which is null if it is not checked, or an array's element.
  HostType* inner = nullptr;
  /// A record's: the mangled name of `Named<T>` or, without RTTI, `signature_with<T>`.
  const char* (*name)() = nullptr;
  MemberFinder members{};
  /// The library's own description, which it makes at the first use.
  const void* description = nullptr;
};

/// Unlike `T`'s, its `type_info` needs no definition from elsewhere.
template <class T>
struct Named {
  static const char* name() {
#ifdef __GXX_RTTI
    return typeid(Named).name();
#else
    return signature_with<T>();
#endif
  }
};

// Asking for the size of `Box<Incomplete>` could be an error, where a pointer to it is none.
template <class T>
struct Completeness;
template <class T>
constexpr bool is_complete() {
  if constexpr (!std::is_object_v<T> || std::is_unbounded_array_v<T>) {
    return false;
  } else if constexpr (!Completeness<std::remove_cv_t<std::remove_all_extents_t<T>>>::may_ask()) {
    return false;
  } else {
    return requires { sizeof(T); };
  }
}
template <class T>
struct Completeness {
  static constexpr bool may_ask() { return true; }
};
template <template <class...> class Template, class... Args>
struct Completeness<Template<Args...>> {
  static constexpr bool may_ask() { return (is_complete<Args>() && ...); }
};
template <template <class, auto, auto...> class Template, class Arg, auto First, auto... Rest>
struct Completeness<Template<Arg, First, Rest...>> {
  static constexpr bool may_ask() { return is_complete<Arg>(); }
};

/// How many pointers are followed from an argument's struct to further structs.
constexpr int kHops = 1;

/// Null for a target that matches everything.
template <class T, int Hops>
constexpr HostType* target_type_of() {
  if constexpr (std::is_arithmetic_v<T>) {
    return host_type_of<T, 0>();
  } else if constexpr (Hops < 0 || std::is_same_v<T, std::byte>) {
    return nullptr;
  } else if constexpr (is_complete<T>()) {
    return host_type_of<T, Hops>();
  } else {
    return nullptr;
  }
}

template <class T, int Hops>
constexpr HostType make_host_type() {
  using Kind = HostType::Kind;
  constexpr std::size_t kMaxSearchedBytes = std::size_t{64} << 10;  // members pass over the stack
  HostType type;
  type.size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): it may well be a pointer
  type.alignment = alignof(T);
  if constexpr (scalar_of<T>() != Scalar::other) {
    type.kind = Kind::number;
    type.scalar = scalar_of<T>();
  } else if constexpr (std::is_enum_v<T> && !std::is_same_v<T, std::byte> && sizeof(T) <= 8) {
    type.kind = Kind::enumeration;
    type.scalar = scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_pointer_v<T>) {
    type.kind = Kind::pointer;
    type.inner = target_type_of<std::remove_cv_t<std::remove_pointer_t<T>>, Hops - 1>();
  } else if constexpr (std::is_array_v<T>) {
    type.kind = Kind::array;
    type.inner = host_type_of<std::remove_cv_t<std::remove_all_extents_t<T>>, Hops>();
  } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
    type.kind = Kind::record;
    type.is_empty = std::is_empty_v<T>;
    type.name = Named<T>::name;
    if constexpr (std::is_class_v<T> && std::is_aggregate_v<T> && !std::is_empty_v<T> &&
                  std::is_trivially_copyable_v<T> && sizeof(T) <= kMaxSearchedBytes) {
      type.members = MemberSearch<T, Hops>::result();
    }
  }
  return type;
}

template <class T, int Hops>
struct HostTypeOf {
  static inline constinit HostType value = make_host_type<T, Hops>();
};

template <class T, int Hops>
constexpr HostType* host_type_of() {
  return &HostTypeOf < T, std::is_arithmetic_v<T> ? 0 : Hops > ::value;
}

// NOLINTEND(bugprone-branch-clone, bugprone-sizeof-expression)

}  // namespace cukiln::detail
