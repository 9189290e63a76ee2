#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "source/read/code.hpp"

namespace cukiln::source {

/// What stands in a namespace or a class. What a function's body holds is not split further.
struct Declaration {
  enum class Kind : std::uint8_t {
    block,            ///< A namespace or an `extern "C" {}`.
    using_directive,  ///< Or a namespace's alias.
    using_declaration,
    record,  ///< A class or an enum, with any declarators after it.
    alias,   ///< Or a concept.
    variable,
    function,
    deduction_guide,
    assertion,
    instantiation,
    label,  ///< As in `public:`.
    other,
  };

  Kind kind = Kind::other;
  Range tokens;
  Index specifiers = 0;  ///< Past the `template <...>` headers.
  /// The type before a variable's or a function's name, or what an alias stands for.
  Range type;
  /// With its qualifiers and template arguments. `name` is its last identifier, or `operator`.
  Range full_name;
  Index name = kNone;
  Index parameters = kNone;  ///< A function's `(`.
  /// The `{` of a block or a record. For a function, that or the `:` of its initializers.
  Index body = kNone;
  /// What it adds to its scope: its name, further declarators, and an enum's enumerators.
  std::vector<Symbol> names;
  std::vector<Symbol> template_parameters;

  Index parent = kNone;   ///< The block or record around it.
  Index members_end = 0;  ///< The declarations before this one and after itself lie inside it.
  /// Scopes. `home` is the one that it is a member of, which a qualified name can make another
  /// than that around it, and `kNone` if that is unknown. `inner` is a block's or a record's own.
  Index home = kNone;
  Index inner = kNone;
  /// For a stand-in, the user's own declaration of the same name, which takes its place.
  Index rival = kNone;

  bool is_template : 1 = false;        ///< Or a specialization.
  bool is_specialization : 1 = false;  ///< Explicit or partial.
  bool is_qualified : 1 = false;
  bool is_member : 1 = false;  ///< It stands inside a class.
  bool is_kernel : 1 = false;
  bool is_tile : 1 = false;
  bool is_device : 1 = false;  ///< For a variable, any memory of the GPU.
  bool is_host : 1 = false;    ///< It says so.
  bool is_constexpr : 1 = false;
  bool is_const : 1 = false;  ///< The variable itself, and not what it points to.
  bool is_static : 1 = false;
  bool is_inline : 1 = false;
  bool is_extern : 1 = false;
  bool is_extern_c : 1 = false;
  bool is_virtual : 1 = false;
  bool is_friend : 1 = false;
  bool is_typedef : 1 = false;
  bool is_explicit : 1 = false;
  bool is_operator : 1 = false;
  bool is_constructor : 1 = false;  ///< Or a destructor.
  bool is_enum : 1 = false;
  bool has_objects : 1 = false;  ///< A record that declares variables, or an anonymous union.

  /// As in `struct S {...} s;`, with variables that device code can't use.
  bool has_host_objects() const {
    return has_objects && !is_field() && !is_device && !is_constexpr && !is_const;
  }
  /// It takes room in each object of its class.
  bool is_field() const {
    return is_member && !is_static && !is_friend && (kind == Kind::variable || has_objects);
  }
};

}  // namespace cukiln::source
