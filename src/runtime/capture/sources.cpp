#include "runtime/capture/sources.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "runtime/capture/json.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

namespace fs = std::filesystem;

using compile::Linked;

// The folders that a path goes through from its first `..` on, since each of them must exist.
std::vector<fs::path> folders_on_the_way(const fs::path& file) {
  std::vector<fs::path> folders;
  fs::path folder;
  for (const fs::path& step : file.parent_path()) {
    if (step == "..") {
      folders.push_back(folder);
      folder = folder.parent_path();
      folders.push_back(folder);
    } else if (step != "." && !step.empty()) {
      folder /= step;
    }
  }
  folders.push_back(folder);
  return folders;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

/// The user's files, laid out as they were, so that relative includes still find each other.
class SourceTree {
 public:
  /// `files` are by absolute path, and so are `include_dirs`.
  SourceTree(const std::map<std::string, std::string>& files,
             const std::vector<std::string>& include_dirs, const JobFiles& out)
      : out_(out) {
    std::vector<fs::path> folders;
    const auto add_way_to = [&](const fs::path& file) {
      for (auto& folder : folders_on_the_way(file)) folders.push_back(std::move(folder));
    };
    for (const auto& file : files) add_way_to(file.first);
    for (const auto& dir : include_dirs) {
      const auto lies_in_it = [&](const auto& file) { return is_within(file.first, dir); };
      if (std::ranges::none_of(files, lies_in_it)) continue;
      used_dirs_.push_back(dir);
      add_way_to(fs::path(dir) / "any");
    }
    if (!folders.empty()) root_ = folders.front();
    for (const auto& folder : folders) {
      while (!is_within(folder, root_)) root_ = root_.parent_path();
    }
    for (const auto& folder : folders) out.add_folder(place_of(folder));
    for (const auto& [path, bytes] : files) write(path, bytes);
  }

  /// As the job names them.
  std::string name_of(const std::string& file) const { return written_.at(place_of(file)); }
  std::vector<Json> include_dirs() const {
    std::vector<Json> dirs;
    dirs.reserve(used_dirs_.size());
    for (const auto& dir : used_dirs_) dirs.push_back(json_text(out_.add_folder(place_of(dir))));
    return dirs;
  }

 private:
  fs::path place_of(const fs::path& path) const {
    return ("source" / path.lexically_normal().lexically_relative(root_)).lexically_normal();
  }

  // Two names of one file stay one file, for `#pragma once`.
  void write(const std::string& path, const std::string& bytes) {
    const fs::path place = place_of(path);
    if (written_.contains(place)) return;
    const auto [first, is_new] =
        places_.try_emplace({compile::file_identity(path), digest_of(bytes)}, place);
    written_[place] = is_new ? out_.add_file(place, {bytes}) : out_.add_link(place, first->second);
  }

  const JobFiles& out_;
  fs::path root_;
  std::vector<std::string> used_dirs_;
  std::map<fs::path, std::string> written_;
  std::map<std::pair<Digest, Digest>, fs::path> places_;
};

bool is_in_tree(const Linked& input) {
  return input.is_file && input.format == Linked::Format::cuda;
}

// A job tells a link input's format by its extension.
std::string file_name_of(const Linked& input) {
  std::string name = fs::path(input.name).filename();
  if (input.format != Linked::Format::cuda && input.format != Linked::Format::ptx) return name;
  const char* extension = input.format == Linked::Format::ptx ? ".ptx" : ".cu";
  return name.ends_with(extension) ? name : name + extension;
}

void write_memory_headers(const Linked& input, const fs::path& folder, const JobFiles& files,
                          Notes& notes) {
  std::set<fs::path> written;
  for (const auto& header : input.headers) {
    const fs::path place = (folder / header.name).lexically_normal();
    if (!is_within(place, folder)) {
      notes.insert(formatted("the header '{}' has no place in the job's folder", header.name));
    } else if (written.insert(place).second) {
      files.add_file(place, {header.code});
    }
  }
}

void note_absolute_includes(const std::map<std::string, std::string>& files,
                            const std::vector<Linked>& inputs, Notes& notes) {
  const auto search = [&](std::string_view code) {
    for (const auto line : split(code, '\n')) {
      const std::string directive =
          trimmed(line).starts_with('#') ? replaced(trimmed(line), " ", "") : "";
      if (directive.starts_with("#include\"/") || directive.starts_with("#include</"))
        notes.insert(formatted("'{}' names a path of this machine", trimmed(line)));
    }
  };
  for (const auto& file : files) search(file.second);
  for (const Linked& input : inputs) {
    if (input.format == Linked::Format::cuda) search(input.bytes);
  }
}

std::vector<std::string> defines_of(const compile::Recipe& recipe, std::vector<Json>& options) {
  std::map<std::string, const compile::MacroOption*> last;
  for (const auto& macro : recipe.options.macros) {
    last[macro.name.substr(0, macro.name.find('('))] = &macro;
  }
  std::vector<std::string> defines;
  for (const auto& [name, macro] : last) {
    if (macro->undefines) {
      options.push_back(json_text("-U" + name));
    } else {
      defines.push_back(json_member(macro->name, json_text(macro->value)));
    }
  }
  return defines;
}

std::vector<Json> options_of(const compile::Recipe& recipe,
                             const std::map<std::string, std::string>& copied,
                             const SourceTree& tree) {
  std::vector<Json> options;
  for (const compile::Flag& flag : recipe.flags) {
    if (flag.rule != nullptr && flag.rule->action != compile::FlagRule::Action::set) continue;
    for (const auto& word : flag.words) options.push_back(json_text(word));
  }
  for (const auto& header : recipe.options.pre_includes) {
    const std::string name = copied.contains(header) ? tree.name_of(header) : header;
    options.push_back(json_text(formatted("--pre-include=\"{}\"", name)));
  }
  if (!recipe.named_archs.empty()) options.push_back(json_text("-arch=native"));
  for (const auto& arch : recipe.named_archs) options.push_back(json_text("-arch=" + arch));
  return options;
}

}  // namespace

std::vector<std::string> write_sources(const compile::Unit& unit, const JobFiles& files,
                                       Notes& notes) {
  const compile::Recipe& recipe = unit.given;
  const auto format = recipe.is_ptx ? Linked::Format::ptx : Linked::Format::cuda;
  std::vector<Linked> inputs{{recipe.name, recipe.code, format, recipe.is_file, recipe.headers}};
  inputs.insert(inputs.end(), recipe.links.begin(), recipe.links.end());

  std::map<std::string, std::string> copied;
  for (auto& file : unit.snapshot->files()) {
    if (file.bytes && !file.path.ends_with('/')) copied[file.path] = std::move(*file.bytes);
  }
  for (const Linked& input : inputs) {
    if (is_in_tree(input)) copied[input.name] = input.bytes;
  }
  note_absolute_includes(copied, inputs, notes);
  const SourceTree tree(copied, recipe.include_dirs, files);

  // A text has a folder to itself and its headers, since its includes find nothing beside it.
  std::vector<Json> names;
  std::vector<Json> include_dirs;
  names.reserve(inputs.size());
  for (const Linked& input : inputs) {
    const fs::path folder = names.empty() ? "main" : formatted("link{}", names.size());
    write_memory_headers(input, folder, files, notes);
    if (!input.headers.empty()) include_dirs.push_back(json_text(files.add_folder(folder)));
    names.push_back(json_text(is_in_tree(input)
                                  ? tree.name_of(input.name)
                                  : files.add_file(folder / file_name_of(input), {input.bytes})));
  }
  for (auto& dir : tree.include_dirs()) include_dirs.push_back(std::move(dir));
  std::vector<Json> options = options_of(recipe, copied, tree);
  const auto defines = defines_of(recipe, options);

  std::vector<std::string> members{json_member("source", names.front())};
  names.erase(names.begin());
  if (!names.empty()) members.push_back(json_member("link", json_list(names)));
  if (!include_dirs.empty())
    members.push_back(json_member("include_dirs", json_list(include_dirs)));
  if (!defines.empty()) members.push_back(json_member("defines", json_object(defines)));
  if (!options.empty()) members.push_back(json_member("options", json_list(options)));
  if (!recipe.arch_follows_gpu) members.push_back(json_member("arch", json_text(recipe.arch)));
  return members;
}

}  // namespace cukiln::capturing
