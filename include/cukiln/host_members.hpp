// Finds the members of a host's aggregate, for the argument check. Nothing here is for callers.
//
// The aggregate is initialized from values that convert to any type, and each conversion reports
// the type that was asked of it. Unlike structured bindings, that can be tried without an error.
#pragma once

#include <bit>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"

namespace cukiln::detail {

// These templates ask the same of every type, pointers too, in an order that matters.
// NOLINTBEGIN(bugprone-branch-clone, bugprone-sizeof-expression)

struct HostType;

template <class T, int Hops>
constexpr HostType* host_type_of();

/// An array takes an initializer for each element, and a build would be slowed by more than this.
constexpr std::size_t kMaxInitializers = 128;
constexpr std::size_t kNoPosition = ~std::size_t{0};

/// What one initialization found. It sets the first byte of the `marked` member to 1, and all the
/// other bytes to 0, which shows where that member lies.
struct MemberList {
  HostType** types = nullptr;
  std::size_t count = 0;
  std::size_t marked = kNoPosition;
};

struct MemberFinder {
  /// Null if the members can't be found.
  void (*initialize)(void* storage, MemberList& list) = nullptr;
  /// This initializer is the first element of an array that reaches up to the next one.
  std::size_t long_array = kNoPosition;
  /// There may be members after the last that is found.
  bool is_partial = false;
};

template <class U>
concept CanBeMade =
    sizeof(U) > 0 && std::is_trivially_copyable_v<U>&& std::is_move_constructible_v<U>;

template <int Hops>
struct AnyMember {
  template <CanBeMade U>
  operator U() && {
    struct {
      unsigned char bytes[sizeof(U)];
    } value{};
    value.bytes[0] = list->count == list->marked ? 1 : 0;
    list->types[list->count++] = host_type_of<std::remove_cv_t<U>, Hops>();
    return std::bit_cast<U>(value);
  }

  MemberList* list;
};

template <int Hops, std::size_t>
using AnyMemberAt = AnyMember<Hops>;

template <class T, int Hops, class Before, class After = std::index_sequence<>>
struct Initializers;

template <class T, int Hops, std::size_t... I, std::size_t... J>
struct Initializers<T, Hops, std::index_sequence<I...>, std::index_sequence<J...>> {
  static constexpr bool fit() {
    return requires { T{AnyMemberAt<Hops, I>{}...}; };
  }
  static constexpr bool fit_around_member() {
    return requires { T{AnyMemberAt<Hops, I>{}..., {}, AnyMemberAt<Hops, J>{}...}; };
  }
  static constexpr bool fit_around_array() {
    return requires {
      T{AnyMemberAt<Hops, I>{}..., {AnyMember<Hops>{}}, AnyMemberAt<Hops, J>{}...};
    };
  }

  static void apply(void* storage, MemberList& list) {
    ::new (storage) T{AnyMemberAt<Hops, I>{&list}...};
  }
  static void apply_around_array(void* storage, MemberList& list) {
    ::new (storage)
        T{AnyMemberAt<Hops, I>{&list}..., {AnyMember<Hops>{&list}}, AnyMemberAt<Hops, J>{&list}...};
  }
};

template <class T, int Hops>
class MemberSearch {
 public:
  static constexpr MemberFinder result() {
    constexpr std::size_t count = most<kNoPosition>();
    if constexpr (count == kNoPosition || count == 0) {
      return {};
    } else if constexpr (!With<count>::fit_around_member()) {
      return {With<count>::apply};
    } else if constexpr (count == kMaxInitializers && kMayLeaveMembersOut) {
      return with_long_array<0>();
    } else {
      return {};
    }
  }

 private:
  template <std::size_t Before, std::size_t After = 0>
  using With =
      Initializers<T, Hops, std::make_index_sequence<Before>, std::make_index_sequence<After>>;

  // Empty members and bit-fields take less than a byte.
  static constexpr std::size_t kLimit =
      sizeof(T) + 8 < kMaxInitializers ? sizeof(T) + 8 : kMaxInitializers;
  static constexpr std::size_t kMaxTries = 32;
#ifdef __CUDACC__
  // A member's default constructor may be `__device__`.
  static constexpr bool kMayLeaveMembersOut = std::is_trivially_default_constructible_v<T>;
#else
  static constexpr bool kMayLeaveMembersOut = true;
#endif

  template <std::size_t Array, std::size_t Count>
  static constexpr bool fits() {
    if constexpr (Array == kNoPosition) {
      return With<Count>::fit();
    } else {
      return With<Array, Count>::fit_around_array();
    }
  }

  // The most initializers that fit. Too few fail as well, if a member has no default constructor.
  template <std::size_t Array, std::size_t Low = 0, std::size_t High = kLimit>
  static constexpr std::size_t most() {
    constexpr std::size_t middle = (Low + High + 1) / 2;
    if constexpr (!fits<Array, Low>()) {
      if constexpr (Low < High && Low < kMaxTries) return most<Array, Low + 1, High>();
      return kNoPosition;
    } else if constexpr (Low == High) {
      return Low;
    } else if constexpr (fits<Array, middle>()) {
      return most<Array, middle, High>();
    } else {
      return most<Array, Low, middle - 1>();
    }
  }

  // Braces pass over a whole array, so the long one is where they leave few initializers over.
  template <std::size_t At>
  static constexpr MemberFinder with_long_array() {
    if constexpr (At == kMaxTries) {
      return {With<kMaxInitializers>::apply, kNoPosition, true};
    } else if constexpr (With<At, kMaxInitializers - At>::fit_around_member() ||
                         !With<At>::fit_around_member()) {
      return with_long_array<At + 1>();
    } else if constexpr (most<At>() == kNoPosition) {
      return with_long_array<kMaxTries>();
    } else {
      return {With<At, most<At>()>::apply_around_array, At, true};
    }
  }
};

// NOLINTEND(bugprone-branch-clone, bugprone-sizeof-expression)

}  // namespace cukiln::detail

#pragma GCC diagnostic pop
