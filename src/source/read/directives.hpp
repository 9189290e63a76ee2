// The directives that the preprocessor obeyed. They come from its listing, in which each line of
// each file follows a letter:
//
//   N   it was read          S   it was skipped          X   its macros expand to this
//   L   `L 7 "k.cu"`: the next line is this one. A last `1` says that the file is being entered.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace cukiln::source {

struct Directive {
  enum class Kind : std::uint8_t { define, undefine, condition, include, enter };

  Kind kind = Kind::define;
  /// What follows the directive's name. For `enter`, a path.
  std::string text;
  /// Only a condition and an include have a place.
  std::string file{};
  std::uint32_t line = 0;

  static auto fields(auto& self) { return std::tie(self.kind, self.text, self.file, self.line); }
};

/// The files must have been `filtered`. An `#elif` after a branch that was taken is left out.
std::vector<Directive> directives_in(std::string_view listing);

/// The bytes of a string literal with no prefix, as in a `#line`, and the reverse.
std::string unquoted_literal(std::string_view literal);
std::string quoted_literal(std::string_view bytes);

/// The macros in force. It refers to the directives that it was given.
class MacroTable {
 public:
  void apply(const Directive& directive);

  /// Whether some directive has defined or undefined it.
  bool has(std::string_view name) const { return macros_.contains(name); }
  /// The name, parameters and body. Empty if it is not defined.
  std::string_view definition_of(std::string_view name) const;

  /// Directives that restore every macro that `text` could expand.
  std::string definitions_for(std::string_view text) const;

 private:
  std::unordered_map<std::string_view, std::string_view> macros_;
};

}  // namespace cukiln::source
