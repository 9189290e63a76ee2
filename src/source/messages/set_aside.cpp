#include "source/messages/set_aside.hpp"

#include <map>
#include <tuple>

#include "source/stand_ins/stand_ins.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::size_t kMostLines = 1000;

/// Empty for what device code can use.
std::string description_of(const Outline& outline, Obstacles& obstacles, Index index) {
  const Declaration& d = outline[index];
  const Code& code = outline.code;
  if (d.kind == Declaration::Kind::instantiation)
    return "explicit instantiation " + code.text_of(d.full_name);
  if (d.has_host_objects() && !d.names.empty())
    return formatted("host variable {}", code.spelling(d.names.back()));
  if (d.kind == Declaration::Kind::variable && obstacles.to_name(index))
    return "host variable " + code.text_of(d.full_name);
  if (d.kind == Declaration::Kind::alias && obstacles.to_name(index))
    return formatted("host type {}", code[d.name]);
  if (obstacles.to_layout(index)) return formatted("host type {}", code.text_of(d.full_name));
  if (!obstacles.is_host_function(index)) return {};
  const std::string owner =
      d.is_member && !d.is_friend ? formatted("{}::", code[outline[d.parent].name]) : "";
  return formatted("host function {}{}", owner, code.text_of(d.full_name));
}

}  // namespace

std::vector<std::string> list_set_aside(const Outline& outline, Obstacles& obstacles,
                                        const std::vector<const Directive*>& directives,
                                        const SearchPath& search) {
  std::multimap<std::tuple<bool, std::string_view, std::size_t>, std::string> found;
  bool has_more = false;
  for (const Author author : {Author::source, Author::header}) {
    const auto add = [&](std::string_view file, std::size_t line, std::string text) {
      has_more = found.size() == kMostLines;
      if (!has_more)
        found.emplace(std::tuple(author == Author::header, file, line), std::move(text));
    };
    for (std::size_t at = 0; at < directives.size() && !has_more; ++at) {
      const Directive& include = *directives[at];
      if (include.kind != Directive::Kind::include || include.text.size() < 3 ||
          search.author_of(include.file) != author)
        continue;
      const std::string name = include.text.substr(1, include.text.size() - 2);
      const bool enters =
          at + 1 < directives.size() && directives[at + 1]->kind == Directive::Kind::enter;
      const std::string path = enters ? directives[at + 1]->text : "";
      if (enters ? search.stand_in_at(path) || path.starts_with(kLibraryFolder)
                 : stand_in_for(name).has_value()) {
        add(include.file, include.line, "host header " + name);
      }
    }
    for (Index index = 0; index < outline.size() && !has_more; ++index) {
      const Index first = outline[index].tokens.begin;
      if (outline.code.file(first).author != author) continue;
      std::string text = description_of(outline, obstacles, index);
      if (!text.empty())
        add(outline.code.file(first).path, outline.code.line(first), std::move(text));
    }
  }
  std::vector<std::string> lines;
  lines.reserve(found.size() + 1);
  for (const auto& [place, text] : found)
    lines.push_back(formatted("{}({}): {}", std::get<1>(place), std::get<2>(place), text));
  if (has_more) lines.emplace_back("and more in the headers");
  return lines;
}

}  // namespace cukiln::source
