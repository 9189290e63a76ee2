#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/job/document.hpp"
#include "tuning/expression/expression.hpp"

namespace cukiln::runner {

using tuning::Params;

/// A place in a document, read with given parameters. It refers to both.
/// Whatever is not as asked throws an `ArgumentError` that gives the file and the JSON path.
class Field {
 public:
  Field(const Document& document, const Params& params)
      : document_(&document), params_(&params), node_(&document.root) {}

  /// As in `launches[0].grid`.
  const std::string& json_path() const { return path_; }
  /// As in `job.json: launches[0].grid`.
  std::string where() const;
  [[noreturn]] void fail(std::string_view message) const;
  const Params& params() const { return *params_; }

  /// The value as it was written, or null if it is no `T`.
  template <class T>
  const T* raw() const {
    return std::get_if<T>(&node_->value);
  }

  const Node& node() const { return *node_; }

  void allow_keys(const std::vector<std::string>& known) const;
  std::optional<Field> find(std::string_view key) const;
  Field at(std::string_view key) const;
  /// Which of `keys` the object has. It must have exactly one.
  std::string one_of(const std::vector<std::string>& keys) const;
  std::vector<std::pair<std::string, Field>> members() const;
  /// The members, or the items, of what is at `key`: none if the key is absent.
  std::vector<std::pair<std::string, Field>> members_at(std::string_view key) const;
  std::vector<Field> items_at(std::string_view key) const;

  std::size_t size() const;
  Field operator[](std::size_t index) const;
  /// A list's items, or any other value alone.
  std::vector<Field> one_or_more() const;

  bool boolean() const;
  /// With each `${...}` replaced.
  std::string text() const;
  /// Text, or a number or a boolean as C++ spells it.
  std::string code() const;
  /// As it is written, and with the job's folder before it.
  std::filesystem::path written_path() const;
  std::filesystem::path path() const;
  /// A number, a boolean or an expression.
  Number number() const;
  std::int64_t whole_number(std::int64_t least) const;
  Scalar dtype() const;
  /// Appends a number, or `{"real": 1, "imag": 2}` if `dtype` is complex.
  void append_element_to(std::string& bytes, Scalar dtype) const;

 private:
  template <class T>
  const T& as(std::string_view wanted) const;
  Field child(const Node& node, std::string path) const;
  Field member(const Node::Member& entry) const;

  const Document* document_;
  const Params* params_;
  const Node* node_;
  std::string path_;
};

}  // namespace cukiln::runner
