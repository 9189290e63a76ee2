#include "runtime/capture/kernel_name.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// `ns::fill<7>` of `ns::fill<7>(int*)`.
std::string_view without_parameters(std::string_view kernel) {
  if (!kernel.ends_with(')')) return kernel;
  int depth = 0;
  for (std::size_t at = kernel.size(); at-- > 0;) {
    depth += static_cast<int>(kernel[at] == ')') - static_cast<int>(kernel[at] == '(');
    if (depth == 0) return kernel.substr(0, at);
  }
  return kernel;
}

// A kernel is no member of a class, so its first `<` opens its own arguments, whatever they hold.
std::string_view before_template_arguments(std::string_view name) {
  return name.substr(0, name.find('<'));
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && is_word_char(text[at])) ++at;
    if (at > start) words.push_back(text.substr(start, at - start));
  }
  return words;
}

// The parameters of the first `template <...>` that leads up to `name(`. It reads no comments and
// no macros, since a miss costs only a good name.
std::vector<std::string_view> template_parameters(std::string_view code, const std::string& name) {
  for (auto at = code.find(name); at != kNowhere; at = code.find(name, at + 1)) {
    if (at == 0 || is_word_char(code[at - 1])) continue;
    if (!trimmed(code.substr(at + name.size(), 8)).starts_with('(')) continue;
    std::string_view head = code.substr(0, at);
    head.remove_prefix(head.find_last_of(";{}") + 1);
    const auto open = head.find('<', head.find("template"));
    if (open != kNowhere) return list_items(head.substr(open + 1));
  }
  return {};
}

std::vector<std::string_view> template_parameters(const compile::Recipe& recipe,
                                                  const std::vector<compile::SeenFile>& files,
                                                  const std::string& name) {
  std::vector<std::string_view> texts{recipe.code};
  for (const auto& header : recipe.headers) texts.emplace_back(header.code);
  for (const auto& file : files) {
    if (file.bytes) texts.emplace_back(*file.bytes);
  }
  for (const auto text : texts) {
    if (auto found = template_parameters(text, name); !found.empty()) return found;
  }
  return {};
}

// A job would compute a `double`, and might spell it as an integer.
bool is_double(std::string_view argument) {
  const std::string_view digits = argument.substr(argument.starts_with('-') ? 1 : 0);
  return !digits.empty() && is_digit(digits.front()) && !digits.ends_with('f') &&
         digits.find_first_of(".ep") != kNowhere;
}

Json param_value(std::string_view argument) {
  const auto number = parse_unsigned(argument);
  const bool is_number = number && std::to_string(*number) == argument;
  return is_number || argument == "true" || argument == "false" ? Json(argument)
                                                                : json_text(argument);
}

}  // namespace

std::vector<std::string_view> list_items(std::string_view text) {
  std::vector<std::string_view> items;
  std::string open;
  std::size_t start = 0;
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    // Within parentheses, `<` and `>` may be operators.
    const bool takes_angles = open.empty() || open.back() == '<';
    if (c == '(' || c == '[' || c == '{' || (c == '<' && takes_angles)) {
      open += c;
    } else if (c == ')' || c == ']' || c == '}' || (c == '>' && takes_angles)) {
      if (open.empty()) break;
      open.pop_back();
    } else if (c == ',' && open.empty()) {
      items.push_back(trimmed(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  const auto last = trimmed(text.substr(start, at - start));
  if (!last.empty()) items.push_back(last);
  return items;
}

std::string plain_name(std::string_view kernel) {
  const auto words = words_of(before_template_arguments(without_parameters(kernel)));
  return std::string(words.empty() ? "kernel" : words.back());
}

bool is_named(std::string_view kernel, std::string_view wanted) {
  const std::string_view name = without_parameters(kernel);
  const std::string ending = "::" + replaced(wanted, " ", "");
  const auto matches = [&](std::string_view it) {
    return ("::" + replaced(it, " ", "")).ends_with(ending);
  };
  return matches(kernel) || matches(name) || matches(before_template_arguments(name));
}

std::string unique_name(std::string_view wish, std::set<std::string>& taken) {
  std::string stem(wish.substr(0, 64));
  const auto is_odd = [](char c) {
    return !is_word_char(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80;
  };
  std::ranges::replace_if(stem, is_odd, '_');
  if (stem.empty() || is_digit(stem.front())) stem.insert(0, "_");
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number) {
    name = formatted("{}_{}", stem, number);
  }
  return name;
}

KernelWithParams with_params(std::string_view kernel, const compile::Unit& unit,
                             std::set<std::string>& taken) {
  const std::string_view name = without_parameters(kernel);
  const std::string_view base = before_template_arguments(name);
  if (base.size() == name.size()) return {json_text(kernel), {}};
  const std::string_view list = name.substr(base.size() + 1);
  // A parameter's text must not name another parameter, which a job would put in its place.
  for (const auto word : words_of(list)) taken.emplace(word);

  const auto files = unit.snapshot->files();
  const auto declared = template_parameters(unit.given, files, plain_name(kernel));
  KernelWithParams result;
  std::vector<std::string> spelled;
  for (const auto argument : list_items(list)) {
    const std::size_t at = spelled.size();
    if (is_double(argument)) {
      spelled.emplace_back(argument);
      continue;
    }
    const std::string_view declaration = at < declared.size() ? declared[at] : "";
    const auto words = words_of(declaration.substr(0, declaration.find('=')));
    const std::string param =
        unique_name(words.size() > 1 ? std::string(words.back()) : formatted("ARG{}", at), taken);
    result.params.push_back(json_member(param, param_value(argument)));
    spelled.push_back(formatted("${{{}}}", param));
  }
  result.kernel =
      json_pattern(formatted("{}<{}>{}", base, joined(spelled), kernel.substr(name.size())));
  return result;
}

}  // namespace cukiln::capturing
