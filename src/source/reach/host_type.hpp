#pragma once

#include <optional>

#include "source/reach/obstacles.hpp"
#include "source/stand_ins/host_classes.hpp"

namespace cukiln::source {

/// As much as its spelling tells of a type that device code does without.
struct HostType {
  enum class Kind : std::uint8_t {
    any,         ///< It may even be `int`.
    host_class,  ///< A class that device code can't name.
    record,      ///< A class of the source's, or a template with a host type as its argument.
  };

  Kind kind = Kind::any;
  HostFamily family = HostFamily::other;
  /// Its name, in the last of the aliases that lead to it.
  Range name;
  /// For `Kind::record`.
  Index record = kNone;
  bool is_pointer = false;
  /// A reference that no temporary binds to.
  bool needs_lvalue = false;
};

/// `type` is part of `d`, and may be followed by a declarator.
HostType host_type_of(const Outline& outline, Obstacles& obstacles, Range type,
                      const Declaration& d);

/// Whether `part` is a parameter of a constructor or a member operator, and has a class that other
/// types convert to. A trait can choose such a function without naming it or the class.
bool takes_converting_class(const Outline& outline, Obstacles& obstacles,
                            const Declaration& function, Range part);

}  // namespace cukiln::source
