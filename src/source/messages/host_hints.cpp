#include <set>

#include "source/messages/hints.hpp"
#include "source/messages/quotes.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

class HostHints {
 public:
  HostHints(const DeviceCode& device, const SourceFiles& files)
      : device_(device), outline_(device.outline), code_(device.outline.code), files_(files) {}

  void explain_error(const Diagnostic& error) {
    const auto pieces = split(error.message, '"');
    for (std::size_t at = 1; at < pieces.size(); at += 2) {
      for_each_word(pieces[at], [&](std::string_view word) { explain_name(word, error); });
    }
    for_each_word(
        error.says("not allowed") || error.says("incomplete")
            ? std::string_view(error.source).substr(std::min(error.column, error.source.size()))
            : "",
        [&](std::string_view word) { explain_name(word, error); });
    if (error.says(kUnknownSize) || error.says(kUnknownTrait)) {
      for (const Index record : device_.pruned.host_records) explain_record(record);
    }
    for (const auto& [id, origin] : device_.pruned.placeholders.origins()) {
      const std::string number = formatted("{}U", id);
      if (!error.says(number) && !contains(error.details, number)) continue;
      note(origin.token, origin.note);
      explain_name(code_[origin.token], error);
    }
    if (error.says("__cukiln_host_")) {
      text_ +=
          "note: the names that start with __cukiln_host stand for types that only the host has\n";
    }
    if (!error.is_from_instantiation()) explain_reach(error);
  }

  void explain_call(std::string_view function) {
    if (function.starts_with(kHostBody)) {
      const auto number = parse_unsigned(leading_word(function.substr(kHostBody.size() + 1)));
      if (number && *number < device_.pruned.trapped.size())
        explain_trap(device_.pruned.trapped[*number]);
      return;
    }
    std::string_view name = function.substr(
        function.rfind("::") == std::string_view::npos ? 0 : function.rfind("::") + 2);
    name = leading_word(name.substr(name.starts_with('~') ? 1 : 0));
    for (Index index = 0; index < outline_.size(); ++index) {
      const Declaration& d = outline_[index];
      if (device_.selection.kept[index] != Kept::signature || code_[d.name] != name) continue;
      if (d.is_member && !d.is_static && device_.obstacles.to_layout(d.parent)) {
        explain_record(d.parent);
      } else {
        note(
            d.name,
            formatted(
                "'{}' is a host function: device code can call it if it is __device__ or constexpr",
                name));
      }
      return note_use(index);
    }
  }

  const std::string& text() const { return text_; }

 private:
  void note(Index token, const std::string& message) {
    constexpr std::size_t kMostNotes = 12;
    if (notes_.size() == kMostNotes || !notes_.emplace(token, message).second) return;
    text_ += code_.is_users(token) ? message_at(files_, code_, token, "note", message)
                                   : formatted("note: {}\n", message);
  }

  std::string reason_for(const Obstacle& obstacle) const {
    Index start = obstacle.word;
    while (code_[start - 1] == "::" && code_.is_name(start - 2)) start -= 2;
    const std::string name = code_.text_of({start, obstacle.word + 1});
    if (obstacle.kind == Obstacle::Kind::missing) {
      return formatted(
          "'{}', which no header of device code declares; if a library does, put its folder on the "
          "include path",
          name);
    }
    return formatted("'{}', which only the host has", name == "<<" ? "<<<>>>" : name);
  }

  void explain_name(std::string_view word, const Diagnostic& error) {
    for (const Index index : outline_.scopes.declared_as(code_.symbol_of(word))) {
      const Declaration& d = outline_[index];
      const Kept kept = device_.selection.kept[index];
      if (kept == Kept::whole && device_.obstacles.to_layout(index)) explain_record(index);
      if (kept == Kept::whole && d.has_host_objects() && code_[d.name] != word && !d.is_enum)
        note_variable(d.tokens.end - 2, word);
      if (kept == Kept::signature && (error.says("constant") || error.says("constexpr")))
        explain_call(word);
      if (kept != Kept::name || d.rival != kNone || d.kind == Declaration::Kind::function) continue;
      const MaybeObstacle obstacle = device_.obstacles.to_name(index);
      if (!obstacle) {
        explain_record(d.parent);
      } else if (obstacle->word == d.name) {
        note_variable(d.name, word);
      } else {
        note(d.name, formatted("device code can't use '{}', because it depends on {}", word,
                               reason_for(*obstacle)));
      }
    }
  }

  void note_host_function(Index index) {
    const Index name = outline_[index].name;
    note(name,
         formatted(
             "'{}' is a host function: device code can call it if it is __device__ or constexpr",
             code_[name]));
  }

  void note_variable(Index token, std::string_view name) {
    note(token,
         formatted("'{}' is a host variable: device code can use it if it is const or __device__",
                   name));
  }

  void explain_record(Index index) {
    const Declaration& d = outline_[index];
    const MaybeObstacle obstacle = device_.obstacles.to_layout(index);
    if (!obstacle) return;
    note(obstacle->word, formatted("device code can use only the nested types, constants and "
                                   "static functions of '{}', because it holds {}",
                                   d.name != kNone ? code_[d.name] : code_[d.tokens.end - 2],
                                   reason_for(*obstacle)));
  }

  void explain_trap(Index index) {
    const MaybeObstacle obstacle = device_.obstacles.to_body(index);
    if (!obstacle || device_.obstacles.is_host_function(index)) {
      note_host_function(index);
      return note_use(index);
    }
    note(obstacle->word, formatted("device code can't call '{}', because it uses {}; put that "
                                   "inside #ifndef __CUDA_ARCH__",
                                   code_[outline_[index].name], reason_for(*obstacle)));
    note_use(index);
  }

  /// The innermost declaration that has the token.
  Index declaration_at(Index token) const {
    const auto after = std::ranges::upper_bound(
        outline_.declarations, token, {}, [](const Declaration& d) { return d.tokens.begin; });
    Index index = static_cast<Index>(after - outline_.declarations.begin()) - 1;
    while (index != kNone && outline_[index].tokens.end <= token) index = outline_[index].parent;
    return index;
  }

  /// Follows the way by which it was reached, back to the source file.
  void note_use(Index index) {
    Index use = kNone;
    std::set<Index> seen;
    for (Index user = index; user != kNone && seen.insert(user).second;) {
      const Index from = device_.selection.reached_from[user];
      if (from == kNone) break;
      const Index next = declaration_at(from);
      if (next != kNone && from != outline_[next].name && code_.is_users(from)) use = from;
      if (use != kNone && code_.file(use).author == Author::source) break;
      user = next;
    }
    if (use == kNone || outline_[index].name == kNone) return;
    note(use, formatted("device code reaches '{}' from here", code_[outline_[index].name]));
  }

  /// For the first error, if it is in something that the source did not ask for by itself.
  void explain_reach(const Diagnostic& error) {
    if (std::exchange(has_explained_reach_, true)) return;
    for (Index at = 0; at < code_.size(); ++at) {
      if (code_.line(at) != error.line || device_.pruned.edits.is_kept[at] == 0 ||
          without_quotes(code_.file(at).path) != error.file)
        continue;
      if (const Index index = declaration_at(at);
          index != kNone && outline_[index].kind != Declaration::Kind::block)
        return note_use(index);
    }
  }

  const DeviceCode& device_;
  const Outline& outline_;
  const Code& code_;
  const SourceFiles& files_;
  std::string text_;
  std::set<std::pair<Index, std::string>> notes_;
  bool has_explained_reach_ = false;
};

}  // namespace

std::string hints_at_host_code(const DeviceCode& device, const SourceFiles& files,
                               const std::vector<Diagnostic>& log,
                               const std::vector<std::string>& unresolved) {
  HostHints hints(device, files);
  for (const Diagnostic& entry : log) {
    if (entry.is_error()) hints.explain_error(entry);
  }
  for (const std::string& function : unresolved) hints.explain_call(function);
  return hints.text();
}

}  // namespace cukiln::source
