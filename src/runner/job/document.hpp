#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "runner/job/value.hpp"

namespace cukiln::runner {

/// A JSON value. An object keeps its keys in the order in which they were written.
struct Node {
  struct Member;
  using List = std::vector<Node>;
  using Object = std::vector<Member>;

  std::variant<std::nullptr_t, bool, Number, std::string, List, Object> value;
};

struct Node::Member {
  std::string key;
  Node node;
};

/// A job as it was written, before its parameters have values.
struct Document {
  /// Opens every message about the job.
  std::string name;
  /// What the job's paths are relative to.
  std::filesystem::path folder;
  Node root;
};

/// A job that is not parsed yet. The first two are as in `Document`.
struct JobText {
  std::string name;
  std::string folder;
  std::string json;

  static auto fields(auto& self) { return std::tie(self.name, self.folder, self.json); }
};

/// JSON with comments. Throws `ArgumentError`, also for a repeated key and for deep nesting.
Node parse_json(std::string_view text);
JobText read_job_text(const std::filesystem::path& path);
Document parse_document(const JobText& text);

/// Text that differs if the values do, whatever their layout and comments were.
std::string outline_of(const Node& node);

}  // namespace cukiln::runner
