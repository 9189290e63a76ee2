#include "runner/job/document.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "runner/job/errors.hpp"
#include "runner/job/words.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tuning/expression/expression.hpp"

namespace cukiln::runner {
namespace {

// Takes the parser's events, since its own tree keeps the last of two equal keys in silence.
class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text) {}

  Node take_root() { return std::move(root_); }

  bool null() { return add({nullptr}); }
  bool boolean(bool value) { return add({value}); }
  bool number_integer(std::int64_t value) { return add({Number(value)}); }
  bool number_unsigned(std::uint64_t value) { return add({integer(value)}); }
  bool number_float(double value, const std::string& literal) {
    return add({tuning::parse_real(literal).value_or(value)});
  }
  bool string(std::string& value) { return add({without_nul(value)}); }
  static bool binary(nlohmann::json::binary_t& /*never in JSON text*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open({Node::Object{}}); }
  bool start_array(std::size_t /*size*/) { return open({Node::List{}}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    std::get<Node::Object>(open_.back().node.value).push_back({name, {}});
    if (!open_.back().keys.insert(without_nul(name)).second) {
      throw ArgumentError(formatted("{}: the key {} is repeated", path(), in_quotes(name)));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception& error) const {
    const auto read = text_.substr(0, character_start(text_, position));
    const auto before = trimmed(text_.substr(0, position > 0 ? position - 1 : 0));
    std::string message = error.what();
    message.erase(0, message.find("] ") + 2);
    // The token may be megabytes long.
    const auto shown = character_start(read, read.size() - std::min<std::size_t>(read.size(), 20));
    message = replaced(message, "'" + token + "'", in_quotes(read.substr(shown)));
    message = replaced(replaced(message, "\r", ""), "\n", " ");
    if (contains(message, "ill-formed UTF-8")) {
      message = message.substr(0, message.find("; last read")) + "; save the file as UTF-8";
    } else if (read.ends_with('\'') || read.ends_with("\u201C") || read.ends_with("\u2018")) {
      message += R"(; JSON's only quotation mark is ")";
    } else if (read.ends_with("\u00A0")) {
      message += "; that is a no-break space";
    } else if (before.ends_with(',') && (read.ends_with('}') || read.ends_with(']'))) {
      message += "; remove the comma before it";
    } else if (read.ends_with('N') || read.ends_with('I')) {
      message += R"(; JSON has no NaN or Infinity, so write "nan" or "inf")";
    }
    throw ArgumentError(message);
  }

 private:
  struct Open {
    Node node;
    std::set<std::string> keys;
  };

  std::string path() const {
    std::string text;
    for (const auto& level : open_) {
      if (const auto* list = std::get_if<Node::List>(&level.node.value)) {
        text += formatted("[{}]", list->size());
      } else {
        text += (text.empty() ? "" : ".") + std::get<Node::Object>(level.node.value).back().key;
      }
    }
    return text;
  }

  std::string without_nul(std::string& text) const {
    if (text.find('\0') == std::string::npos) return text;
    throw ArgumentError(replaced(path(), std::string(1, '\0'), "") + ": text may not hold \\u0000");
  }

  bool add(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (auto* list = std::get_if<Node::List>(&open_.back().node.value)) {
      list->push_back(std::move(node));
    } else {
      std::get<Node::Object>(open_.back().node.value).back().node = std::move(node);
    }
    return true;
  }

  bool open(Node node) {
    if (open_.size() == tuning::kMaxDepth) {
      throw ArgumentError(formatted("the JSON nests more than {} levels deep", tuning::kMaxDepth));
    }
    open_.push_back({std::move(node), {}});
    return true;
  }

  bool close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    return add(std::move(node));
  }

  std::string_view text_;
  std::vector<Open> open_;
  Node root_;
};

}  // namespace

Node parse_json(std::string_view text) {
  TreeBuilder builder(text);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return builder.take_root();
}

JobText read_job_text(const std::filesystem::path& path) {
  std::string json = read_text_file(path);
  const bool is_piped = path.parent_path() == "/dev" || std::filesystem::is_other(path);
  return {path, is_piped ? "" : path.parent_path(), std::move(json)};
}

Document parse_document(const JobText& text) {
  return {text.name, text.folder, located(text.name, [&] { return parse_json(text.json); })};
}

std::string outline_of(const Node& node) {
  if (const auto* flag = std::get_if<bool>(&node.value)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<Number>(&node.value)) return spelled(*number);
  if (const auto* text = std::get_if<std::string>(&node.value)) return "'" + *text + '\0';
  std::string inside;
  if (const auto* list = std::get_if<Node::List>(&node.value)) {
    for (const auto& item : *list) inside += outline_of(item) + ',';
  } else if (const auto* object = std::get_if<Node::Object>(&node.value)) {
    for (const auto& [key, item] : *object) inside += key + '\0' + outline_of(item) + ',';
  }
  return "(" + inside + ")";
}

}  // namespace cukiln::runner
