// Small pieces of C++'s grammar, for tokens that have been preprocessed.
#pragma once

#include <cstdint>
#include <vector>

#include "source/read/code.hpp"

namespace cukiln::source {

struct Parameter {
  Range type;  ///< All before the default argument, with the name.
  Index name = kNone;
  Range default_value{};
};

/// Only the names that were declared tell a template's `<` from a comparison. It learns them as
/// the declarations are read.
class Syntax {
 public:
  explicit Syntax(const Code& code) : code_(code) {}

  void learn_template(Symbol name) { learn(name, kTemplate); }
  void learn_value(Symbol name) { learn(name, kValue); }

  /// Past the template arguments or parameters that start at `at`, or `at` itself if none do.
  Index after_angles(Index at) const;
  /// Past one token, one bracket or one list of template arguments.
  Index after_term(Index at) const { return std::max(after_angles(at), code_.after(at)); }
  /// Past any `__attribute__((...))`, `[[...]]` and `alignas(...)`.
  Index after_attributes(Index at) const;
  /// Past any attribute of one word, such as `__attribute__((device))`, which names nothing.
  Index after_execution_spaces(Index at) const {
    while (code_[at] == "__attribute__" && code_.partner(at + 1) == at + 5) at += 6;
    return at;
  }
  /// Past a name such as `::a::b<int>::template c<2>`. `last` is set to its last identifier.
  Index after_name(Index at, Index* last = nullptr) const;

  /// The parts between the commas of a list.
  std::vector<Range> items(Range list) const;
  /// Of the list whose `(` or `<` is at `open`.
  std::vector<Parameter> parameters(Index open) const;

  bool is_fundamental_type(Index at) const;
  bool is_class_key(Index at) const {
    return code_.is_one_of(at, {"struct", "class", "union", "enum"});
  }
  /// Whether a name starts here, and is not a member of what is before it.
  bool starts_name(Index at) const;

 private:
  static constexpr std::uint8_t kTemplate = 1;
  static constexpr std::uint8_t kValue = 2;

  void learn(Symbol name, std::uint8_t use);
  bool opens_angles(Index at) const;
  Index name_in(Range parameter) const;

  const Code& code_;
  std::vector<std::uint8_t> uses_;  ///< By symbol.
};

}  // namespace cukiln::source
