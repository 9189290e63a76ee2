#include "runner/job/field.hpp"

#include <algorithm>
#include <array>

#include "runner/job/errors.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {

std::string Field::where() const {
  return path_.empty() ? document_->name : document_->name + ": " + path_;
}

void Field::fail(std::string_view message) const {
  throw ArgumentError(formatted("{}: {}", where(), message));
}

template <class T>
const T& Field::as(std::string_view wanted) const {
  if (const T* value = raw<T>()) return *value;
  constexpr std::array kKinds{"null", "a boolean", "a number", "a string", "a list", "an object"};
  fail(formatted("expected {}, but found {}", wanted, kKinds.at(node_->value.index())));
}

Field Field::child(const Node& node, std::string path) const {
  Field field(*document_, *params_);
  field.node_ = &node;
  field.path_ = std::move(path);
  return field;
}

Field Field::member(const Node::Member& entry) const {
  return child(entry.node, path_.empty() ? entry.key : path_ + "." + entry.key);
}

void Field::allow_keys(const std::vector<std::string>& known) const {
  for (const auto& entry : as<Node::Object>("an object")) {
    if (std::find(known.begin(), known.end(), entry.key) == known.end()) {
      member(entry).fail("unknown key " + in_quotes(entry.key) + suggestion(entry.key, known));
    }
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  for (const auto& entry : as<Node::Object>("an object")) {
    if (entry.key == key) return member(entry);
  }
  return std::nullopt;
}

Field Field::at(std::string_view key) const {
  if (auto field = find(key)) return *field;
  fail(formatted("the key '{}' is missing", key));
}

std::string Field::one_of(const std::vector<std::string>& keys) const {
  std::vector<std::string> given;
  for (const auto& key : keys) {
    if (find(key)) given.push_back(key);
  }
  if (given.empty()) fail("needs one of the keys " + joined(keys));
  if (given.size() > 1) fail("may have only one of the keys " + joined(given));
  return given[0];
}

std::vector<std::pair<std::string, Field>> Field::members() const {
  std::vector<std::pair<std::string, Field>> fields;
  for (const auto& entry : as<Node::Object>("an object")) {
    fields.emplace_back(entry.key, member(entry));
  }
  return fields;
}

std::vector<std::pair<std::string, Field>> Field::members_at(std::string_view key) const {
  const auto object = find(key);
  return object ? object->members() : std::vector<std::pair<std::string, Field>>{};
}

std::vector<Field> Field::items_at(std::string_view key) const {
  const auto list = find(key);
  return list && list->size() > 0 ? list->one_or_more() : std::vector<Field>{};
}

std::size_t Field::size() const { return as<Node::List>("a list").size(); }

Field Field::operator[](std::size_t index) const {
  return child(as<Node::List>("a list").at(index), formatted("{}[{}]", path_, index));
}

std::vector<Field> Field::one_or_more() const {
  if (raw<Node::List>() == nullptr) return {*this};
  if (size() == 0) fail("the list is empty");
  std::vector<Field> items;
  for (std::size_t n = 0; n < size(); ++n) items.push_back((*this)[n]);
  return items;
}

bool Field::boolean() const {
  return raw<std::string>() != nullptr ? as_real(number()) != 0 : as<bool>("true or false");
}

std::string Field::text() const {
  const auto& written = as<std::string>("a string");
  return located(where(), [&] { return tuning::interpolate(written, *params_); });
}

std::string Field::code() const {
  if (const auto* flag = raw<bool>()) return *flag ? "true" : "false";
  return raw<Number>() != nullptr ? spelled(number()) : text();
}

std::filesystem::path Field::written_path() const {
  std::string name = text();
  if (name.empty()) fail("the path is empty");
  return name;
}

std::filesystem::path Field::path() const { return document_->folder / written_path(); }

Number Field::number() const {
  if (const auto* flag = raw<bool>()) return std::int64_t{*flag ? 1 : 0};
  if (raw<std::string>() == nullptr) return as<Number>("a number or an expression");
  const std::string expression = text();
  return located(where(), [&] { return tuning::evaluate(expression, *params_); });
}

std::int64_t Field::whole_number(std::int64_t least) const {
  const Number value = number();
  const auto whole = as_whole(value);
  const auto* result = whole ? std::get_if<std::int64_t>(&*whole) : nullptr;
  if (result == nullptr || *result < least || raw<bool>() != nullptr) {
    fail(formatted("expected a whole number from {} to 2^63 - 1, but found {}", least,
                   raw<bool>() != nullptr ? code() : spelled(value)));
  }
  return *result;
}

Scalar Field::dtype() const {
  const std::string name = text();
  return located(where(), [&] { return parse_dtype(name); });
}

void Field::append_element_to(std::string& bytes, Scalar dtype) const {
  Element element;
  if (is_complex(dtype) && raw<Node::Object>() != nullptr) {
    allow_keys({"real", "imag"});
    element = {at("real").number(), at("imag").number()};
  } else {
    element = {number()};
  }
  located(where(), [&] { append_element(bytes, element, dtype); });
}

}  // namespace cukiln::runner
