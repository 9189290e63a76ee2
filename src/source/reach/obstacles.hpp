// What only the host has, and so keeps a declaration from compiling. It is found by reading the
// declarations, and never from the compiler's errors.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "source/read/outline.hpp"

namespace cukiln::source {

struct Obstacle {
  enum class Kind : std::uint8_t {
    missing,     ///< A name that nothing declares. It may stand for any type, even `int`.
    host_class,  ///< Likewise, but it is a class, so no type of device code is the same.
    host_code,   ///< A host variable or function, an exception or a launch.
  };

  Kind kind = Kind::missing;
  Index word = kNone;
  /// The namespace that lacks the word, or `kNone`.
  Index scope = kNone;
};

using MaybeObstacle = std::optional<Obstacle>;

/// Such as `float4`.
bool is_vector_type(std::string_view word);

/// It remembers its answers, and refers to the outline.
class Obstacles {
 public:
  struct Mode {
    /// Code with no annotation is device code.
    bool default_device = false;
    bool relocatable = false;
  };

  Obstacles(const Outline& outline, Mode mode);

  const Mode& mode() const { return mode_; }

  /// Why an alias, a using-declaration or a variable can't exist in device code.
  MaybeObstacle to_name(Index index);
  /// The first among the names of a type or a constant expression that is part of `d`.
  MaybeObstacle in(Range range, const Declaration& d);
  /// Why a record's size is unknown.
  MaybeObstacle to_layout(Index index);
  /// Why an object of a type can't exist: `in` the type, or `to_layout` of its class.
  MaybeObstacle to_object(Range type, const Declaration& d);
  /// Why the body of a `__host__ __device__` function can only run on the host.
  MaybeObstacle to_body(Index index);

  /// The statements of a function that have such a thing, and that its result can do without.
  std::vector<Range> host_statements(const Declaration& function);

  /// Whether device code can't call it.
  bool is_host_function(Index index);
  /// Whether it is called on an object whose fields are left out.
  bool needs_unknown_layout(const Declaration& d);
  /// The record that the type at `at` is, through any aliases, or `kNone`. `is_direct` says that
  /// no alias was followed.
  Index record_named(Index at, const Declaration& d, bool* is_direct = nullptr) const;

  /// The types in the list of a record's bases.
  std::vector<Range> bases_of(const Declaration& d) const;
  /// A variable's `=`, `{` or `(`, or else its `;`.
  Index initializer_of(const Declaration& d) const;
  bool is_pointer(Range type) const;

 private:
  MaybeObstacle to_reference(const Reference& reference, const Declaration& d);
  MaybeObstacle to_missing(const Reference& reference, const Declaration& d) const;
  MaybeObstacle to_token_of_body(Index at, const Declaration& d);
  MaybeObstacle to_variable(Index index);
  MaybeObstacle to_constant_initializer(const Declaration& d);
  bool runs_late(Index index) const;
  MaybeObstacle to_field(const Declaration& d);
  bool was_declared_for_device(const Declaration& d) const;

  const Outline& outline_;
  const Code& code_;
  Mode mode_;
  Index std_;
  Index thrust_;
  std::unordered_map<Index, MaybeObstacle> names_;
  std::unordered_map<Index, MaybeObstacle> layouts_;
};

}  // namespace cukiln::source
