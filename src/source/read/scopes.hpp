// What a name stands for, as far as that can be told without knowing any type.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "source/read/declaration.hpp"
#include "source/read/syntax.hpp"

namespace cukiln::source {

/// A namespace, with those that are inline or unnamed in it; or a record, with its specializations.
struct Scope {
  Index parent = kNone;
  bool is_namespace = true;
  bool has_bases = false;
  std::vector<Index> nominated{};  ///< By using-directives.
  std::vector<Index> members{};    ///< Declarations.
};

struct Reference {
  enum class Kind : std::uint8_t {
    declared,
    space,    ///< A namespace.
    missing,  ///< `scope` is where a qualified name was looked for, and else `kNone`.
    unknown,  ///< It depends on a template's parameter, or may be inherited.
  };

  Kind kind = Kind::unknown;
  Index word = kNone;  ///< The last token that was looked up.
  Index scope = kNone;
  std::vector<Index> declarations{};
};

class Scopes {
 public:
  static constexpr Index kGlobal = 0;

  /// Sets `home` and `inner` of each declaration. It refers to its arguments.
  Scopes(const Code& code, const Syntax& syntax, std::vector<Declaration>& declarations);

  const Scope& operator[](Index scope) const { return scopes_[scope]; }
  std::size_t size() const { return scopes_.size(); }
  /// The scope itself, or the namespace around a record.
  Index namespace_of(Index scope) const;
  /// The scope from which the names in a declaration are looked up.
  Index context_of(const Declaration& d) const;

  std::span<const Index> declared_in(Index scope, Symbol name) const;
  /// In any scope.
  std::span<const Index> declared_as(Symbol name) const;
  /// `kNone` if the scope has no such namespace, or alias of one.
  Index namespace_in(Index scope, Symbol name) const;
  Index global_namespace(std::string_view name) const {
    return namespace_in(kGlobal, code_.symbol_of(name));
  }
  /// A namespace and all that its using-directives bring in.
  std::vector<Index> with_nominated(Index scope) const;
  bool sees(Index scope, Index space) const;

  /// Follows the name that starts at `at` in `d`, through namespaces and classes, up to `last`.
  Reference resolve(Index at, const Declaration& d, Index last = kNone) const;

 private:
  struct Entry {
    std::vector<Index> declarations;
    Index space = kNone;
  };

  Entry& entry(Index scope, Symbol name) { return entries_[std::uint64_t{scope} << 32U | name]; }
  const Entry* find(Index scope, Symbol name) const;
  Index add_scope(Index parent, bool is_namespace);
  void place(Index index);
  void open_block(Declaration& d);
  void follow_directive(Declaration& d);
  Index home_of(const Declaration& d) const;
  void open_record(Declaration& d);
  void give_way(Index index, Symbol name);
  /// In that scope alone. `look_in` adds those that it nominates.
  bool look_at(Index where, const Declaration& d, Reference& reference) const;
  bool look_in(Index scope, const Declaration& d, Reference& reference) const;
  bool look_outward(const Declaration& d, Reference& reference) const;
  bool is_template_parameter(Symbol name, const Declaration& d) const;

  const Code& code_;
  const Syntax& syntax_;
  std::vector<Declaration>& declarations_;
  std::vector<Scope> scopes_;
  std::unordered_map<std::uint64_t, Entry> entries_;
  std::vector<std::vector<Index>> by_name_;
};

}  // namespace cukiln::source
