#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "request/artifact.hpp"
#include "source/read/kernels.hpp"

namespace cukiln::compile {

/// What the probes found.
struct ProbedTypes {
  struct OfVariable {
    std::string type;
    std::optional<Type> layout;
  };

  /// The types of a kernel's parameters, by its symbol.
  std::map<std::string, std::vector<std::string>, std::less<>> signatures;
  /// Their layouts, by the symbol or by `key_of` the types.
  std::map<std::string, std::vector<Type>, std::less<>> layouts;
  /// By symbol or by name.
  std::map<std::string, OfVariable, std::less<>> variables;

  static std::string key_of(const std::vector<std::string>& types) {
    std::string key;
    for (const std::string& type : types) key += type + ';';
    return key;
  }

  void merge(ProbedTypes& other) {
    signatures.merge(other.signatures);
    layouts.merge(other.layouts);
    variables.merge(other.variables);
  }
};

/// Which of its specializations there are is known only after the compile.
struct VariableTemplate {
  std::string name;
  /// Of an element, as it is written.
  std::string type;
  std::vector<std::string> parameters;
};

/// Code on its way to becoming an artifact, with all that was learnt of it.
struct Object {
  std::string arch;
  std::string ptx;
  std::string cubin;
  /// In place of the other two, under link-time optimization.
  std::string lto_ir;
  std::string raw_log;
  /// The host code that was left out, a line for each piece.
  std::vector<std::string> set_aside;
  /// The code has the time of its compile in it, and may have these paths.
  bool has_time = false;
  std::set<std::string> paths;
  /// For cukiln's own log.
  std::vector<std::string> notes;

  /// `ptx` is the user's own.
  bool is_ptx = false;
  /// `cubin` may hold more than `ptx` and `linked_ptx` show.
  bool is_linked = false;
  std::vector<std::string> linked_ptx;
  std::vector<source::KernelDeclaration> declarations;
  /// The symbol of each specialization that was asked for, by its name.
  std::map<std::string, std::string> specializations;
  ProbedTypes types;
  std::vector<VariableTemplate> variable_templates;
  std::vector<std::string> auto_templates;
  std::vector<KernelTemplate> template_declarations;
  std::vector<Constant> constants;
};

/// The code or a name is wrong. The fields are those of `Reply`.
struct Rejection {
  std::string log;
  std::vector<std::string> suspects{};
  bool source_is_bad = false;
};

}  // namespace cukiln::compile
