#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/instrument/statements.hpp"

namespace cukiln::ptx {

/// What each name stands for at one point of a module, as its statements are read in order.
/// A register's name need not start with `%`, so only its declaration tells it from a variable.
class Scopes {
 public:
  enum class Meaning { other, predicate, non_global_variable };

  void read(const Statement& statement);
  Meaning meaning_of(std::string_view name) const;
  bool in_function() const { return !marks_.empty(); }

 private:
  void declare(Tokens tokens);

  /// The innermost meaning comes last.
  std::unordered_map<std::string_view, std::vector<Meaning>> meanings_;
  std::vector<std::string_view> declared_;
  /// The length of `declared_` where each open scope began.
  std::vector<std::size_t> marks_;
};

}  // namespace cukiln::ptx
