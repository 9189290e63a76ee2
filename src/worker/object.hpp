#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "source/read/kernels.hpp"

namespace cukiln::compile {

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
  /// What the probe found, by symbol.
  std::map<std::string, std::vector<std::string>, std::less<>> types;
};

/// The code or a name is wrong. The fields are those of `Reply`.
struct Rejection {
  std::string log;
  std::vector<std::string> suspects{};
  bool source_is_bad = false;
};

}  // namespace cukiln::compile
