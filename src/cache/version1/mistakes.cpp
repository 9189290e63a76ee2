#include "cache/version1/mistakes.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "cache/portable_key.hpp"
#include "cache/version1/option_strings.hpp"
#include "request/tool_flags.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::compile::version1 {
namespace {

using Strings = std::vector<std::string>;

bool has(const Strings& strings, std::string_view string) {
  return std::ranges::count(strings, string) > 0;
}

bool has_input(const Recipe& recipe, Linked::Format format) {
  return std::ranges::count(recipe.links, format, &Linked::format) > 0;
}

Strings headers_read(const Artifact& artifact, const Roots& roots) {
  Strings paths;
  for (const Dependency& input : artifact.inputs) {
    if (!input.content) continue;
    paths.push_back((input.root == Roots::kNone ? "" : roots.folders().at(input.root)) +
                    input.path);
  }
  return paths;
}

bool user_wrote(std::string_view word, const Recipe& recipe, const Strings& headers) {
  return contains(encode(recipe.code, recipe.headers, recipe.links), word) ||
         std::ranges::any_of(headers, [&](const auto& path) {
           return contains(read_file(path).value_or(""), word);
         });
}

// Only the order among the options for one macro matters.
std::string meaning_of(CompileOptions options, bool counts_openmp) {
  if (!counts_openmp) {
    std::erase_if(options.macros, [](const MacroOption& it) { return it.name == "_OPENMP"; });
  }
  std::ranges::stable_sort(options.macros, {}, [](const MacroOption& it) {
    return it.name.substr(0, it.name.find('('));
  });
  return encode(options);
}

// A header was found in one folder of `was`, and a folder that now comes first has that name too.
bool is_hidden_now(const std::string& header, const Strings& was, const Strings& now) {
  for (auto folder = was.begin(); folder != was.end(); ++folder) {
    if (!header.starts_with(*folder)) continue;
    for (const auto& earlier : now) {
      if (earlier == *folder) break;
      std::error_code unreadable;
      if (std::find(was.begin(), folder, earlier) == folder &&
          std::filesystem::exists(earlier + header.substr(folder->size()), unreadable)) {
        return true;
      }
    }
  }
  return false;
}

// `sub/a.h` names "b.h", and there are both `b.h` and `sub/b.h`.
bool has_hidden_sibling(const std::vector<MemoryHeader>& headers) {
  for (const MemoryHeader& includer : headers) {
    const std::string folder = includer.name.substr(0, includer.name.rfind('/') + 1);
    for (const MemoryHeader& it : headers) {
      if (!folder.empty() && contains(includer.code, formatted("\"{}\"", it.name)) &&
          std::ranges::count(headers, folder + it.name, &MemoryHeader::name) > 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> mistake_in(const Artifact& artifact, const Recipe& recipe,
                                      const Roots& roots) {
  using Format = Linked::Format;
  const CompileOptions& options = recipe.options;
  const Strings strings = option_strings(recipe.flags);
  const Strings headers = headers_read(artifact, roots);

  const bool optimizes = options.lto || has_input(recipe, Format::lto_ir);
  const bool assembles = optimizes || recipe.is_ptx || has_input(recipe, Format::ptx);
  if ((optimizes && !lto_flags(options).empty()) ||
      (assembles && (options.fmad == false || options.stack_protector))) {
    return "did not pass options such as --fmad on to the linker";
  }
  if (options.relocatable && recipe.links.empty() && !has(strings, "--dlink-time-opt") &&
      !has(strings, "--relocatable-device-code=true")) {
    return "left -dc code unlinked";
  }
  const bool counts_openmp =
      std::ranges::count(options.macros, "_OPENMP", &MacroOption::name) > 0 &&
      user_wrote("_OPENMP", recipe, headers);
  if (const auto as_read = options_from(strings);
      !as_read || meaning_of(*as_read, counts_openmp) != meaning_of(options, counts_openmp)) {
    return "read the flags of -Xcompiler differently from nvcc";
  }
  const Strings now = source_roots(recipe, recipe.include_dirs).folders();
  if (std::ranges::any_of(
          headers, [&](const auto& it) { return is_hidden_now(it, roots.folders(), now); })) {
    return "searched the include folders in another order than nvcc";
  }
  if (has_hidden_sibling(recipe.headers) ||
      std::ranges::any_of(recipe.links, has_hidden_sibling, &Linked::headers)) {
    return "did not look beside an in-memory header for what it includes";
  }
  return std::nullopt;
}

}  // namespace cukiln::compile::version1
