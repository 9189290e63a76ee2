// The types that stand for the host's in kept code. SFINAE would take what they lack for an answer,
// so each fails an assertion where the real type might have given another one.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "source/reach/host_type.hpp"

namespace cukiln::source {

/// A function template with no definition. The body of each `Kept::trap` function calls it.
constexpr std::string_view kHostBody = "__cukiln_host_body";
/// The message of the assertion that guards the size of a class that holds a host type.
constexpr std::string_view kUnknownSize = "the size of a class that holds a host type is unknown";
/// Likewise, for its traits.
constexpr std::string_view kUnknownTrait =
    "this trait of a class that holds a host type is unknown";
/// Likewise, for a placeholder. The instantiations under it have the placeholder's `Id`.
constexpr std::string_view kUnknownAnswer = "this depends on a type that only the host has";

/// Marks a class that may convert to a host type, by a base or by an operator.
constexpr std::string_view kConvertsToHost = "__cukiln_converts";

/// No real class is this large, so a size that has one of these powers of two in it can be told.
/// Each also says which traits of the class are unknown.
enum class UnknownSize : std::uint8_t { layout = 40, triviality = 44, assignment = 48 };

class Placeholders {
 public:
  /// What a placeholder stands for.
  struct Origin {
    Index token = kNone;
    std::string note;
  };
  /// The arguments that a parameter's real type takes, as bits.
  enum Takes : std::uint8_t {
    null = 1,
    text = 2,
    // From here on it may, or may not.
    scalars = 4,
    lists = 8,
    callables = 16,
    converting_classes = 32,  ///< Those marked with `kConvertsToHost`.
    host_holders = 64,
    classes = 128,
  };

  explicit Placeholders(const Code& code) : code_(code) {}

  /// The same spelling gives the same number, so that overriding and redeclaring still work.
  std::uint32_t id_of(Range type, Index except = kNone) const;

  /// For a parameter. `call` is the function type of the `callables`, if it is known.
  std::string parameter(const Parameter& parameter, unsigned takes, std::string_view call);
  /// For a class, of which nothing more may be asked than whether it is some other type.
  std::string host_class(Range name);
  /// For the type of the function or member at `name`, of which nothing may be asked. If `real`
  /// is a pointer, `decltype` gives what it points to.
  std::string unknown(Index name, std::string_view real = "void");
  /// For what can't be declared at all. To look inside it is an error with this note.
  std::string failing(Index token, const std::string& note);

  /// By `Id`.
  const std::map<std::uint32_t, Origin>& origins() const { return origins_; }
  /// The names that `unknown` was called for.
  const std::set<Symbol>& of_unknown_type() const { return of_unknown_type_; }

 private:
  const Code& code_;
  std::map<std::uint32_t, Origin> origins_;
  std::set<Symbol> of_unknown_type_;
};

}  // namespace cukiln::source
