#include "worker/translate/source_reader.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "request/tool_flags.hpp"
#include "source/messages/quotes.hpp"
#include "source/messages/set_aside.hpp"
#include "support/build_id.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/describe/compiler_log.hpp"
#include "worker/object.hpp"
#include "worker/translate/preamble.hpp"

namespace cukiln::compile {
namespace {

/// Preprocessing a smaller head takes no longer than reading it from disk.
constexpr std::size_t kMinStoredHeadBytes = 256 << 10;
constexpr std::string_view kBodyMark = "#pragma cukiln_body\n";

Digest fingerprint_of(const std::vector<std::string>& paths, HeaderFiles& files) {
  std::string bytes;
  std::map<Digest, const std::string*> first_with;
  for (const std::string& path : paths) {
    const auto text = files.read(path);
    const Digest digest = text ? digest_of(*text) : Digest{};
    bytes += encode(digest);
    // `#pragma once` tells a link from a copy.
    const auto [twin, is_new] = first_with.try_emplace(digest, &path);
    if (text && !is_new) bytes += encode(file_identity(path) == file_identity(*twin->second));
  }
  return digest_of(bytes);
}

bool is_current(const CheckedText& text, HeaderFiles& files) {
  return fingerprint_of(text.paths, files) == text.fingerprint;
}

source::SourceFiles::Options file_options_for(const ReadContext& context,
                                              const Variation& variation) {
  source::SourceFiles::Options options;
  const auto with_slash = [](const std::string& folder) {
    return folder.ends_with('/') ? folder : folder + '/';
  };
  options.search.source = context.recipe.name;
  for (const auto& folder : context.recipe.include_dirs) {
    if (!context.files.is_toolkit(with_slash(folder)))
      options.search.users_folders.push_back(with_slash(folder));
  }
  for (const auto& folder : context.toolchain.include_dirs)
    options.search.toolkit_folders.push_back(with_slash(folder));
  for (const auto& folder : context.recipe.include_dirs) {
    auto& toolkit = options.search.toolkit_folders;
    if (context.files.is_toolkit(with_slash(folder)) &&
        std::ranges::count(toolkit, with_slash(folder)) == 0)
      toolkit.push_back(with_slash(folder));
  }
  for (const auto& header : context.recipe.headers)
    options.memory_headers.push_back({header.name, header.code});
  for (const MacroOption& macro : context.recipe.options.macros) {
    if (macro.name == "__CUDACC_RTC__") options.hides_nvrtc = macro.undefines;
  }
  options.reads_libraries = variation.reads_libraries;
  return options;
}

void add_part(ReadSource& source, std::shared_ptr<const CheckedText> part) {
  for (const source::Directive& directive : part->preprocessed.directives) {
    source.directives.push_back(&directive);
    source.macros.apply(directive);
  }
  source.log += part->preprocessed.log;
  source.parts.push_back(std::move(part));
}

void make_outline(ReadSource& source, const ReadContext& context,
                  const source::SourceFiles& files) {
  std::vector<std::string_view> texts;
  for (const auto& part : source.parts) texts.emplace_back(part->preprocessed.text);
  const source::Outline& outline =
      source.outline.emplace(texts, [&search = source.file_options.search](std::string_view path) {
        return search.author_of(path);
      });
  if (const source::Index at = outline.code.first_unmatched(); at != source::kNone) {
    const std::string_view bracket = outline.code[at];
    const std::size_t kind = std::string_view("([{").find(bracket);
    const std::string message =
        kind == std::string_view::npos
            ? formatted("this \"{}\" closes nothing", bracket)
            : formatted("expected a \"{}\" to close this \"{}\"", ")]}"[kind], bracket);
    throw Rejection{source::message_at(files, outline.code, at, "error", message), {}, true};
  }
  source.obstacles.emplace(outline, source::Obstacles::Mode{context.recipe.options.default_device,
                                                            context.recipe.is_linked()});
  source.set_aside = source::list_set_aside(outline, *source.obstacles, source.directives,
                                            source.file_options.search);
}

}  // namespace

std::shared_ptr<ReadSource> SourceReader::read(const ReadContext& context,
                                               const Variation& variation) {
  auto source = std::make_shared<ReadSource>();
  source->file_options = file_options_for(context, variation);
  source->nvrtc_options = nvrtc_code_flags(context.recipe);
  source->nvrtc_options.push_back("--gpu-architecture=" + context.recipe.arch);
  const source::SourceFiles files = context.files_of(*source);

  NvrtcInput input{context.recipe.name, {}, {}, source->nvrtc_options, {}};
  add_preamble(input, context.recipe.options, variation, files);
  const Digest key = digest_of(encode(context.recipe.code, variation.epilogue, source->file_options,
                                      input.headers, input.options));
  if (const auto* known = sources_.find(key);
      known != nullptr && std::ranges::all_of((*known)->parts, [&](const auto& part) {
        return is_current(*part, context.files);
      })) {
    return *known;
  }

  for (const auto& header : context.recipe.headers)
    input.headers.push_back({header.name, files.filter(header.code, header.name)});
  const std::string code =
      files.filter(context.recipe.code, context.recipe.is_file ? "" : context.recipe.name) +
      files.filter(variation.epilogue);
  const std::size_t head_size = source::end_of_includes(code);
  if (head_size == 0 &&
      (context.recipe.options.pre_includes.empty() || contains(code, "include"))) {
    input.code = code;
    add_part(*source, std::make_shared<CheckedText>(run(context, *source, input)));
  } else {
    input.code = code.substr(0, head_size);
    add_part(*source, head_for(context, *source, input));
    const auto line = static_cast<std::size_t>(std::ranges::count(input.code, '\n')) + 1;
    add_part(*source, std::make_shared<CheckedText>(run_after(
                          context, *source, std::string_view(code).substr(head_size), line)));
  }
  make_outline(*source, context, files);
  sources_.put(key, source);
  return source;
}

std::shared_ptr<const CheckedText> SourceReader::head_for(const ReadContext& context,
                                                          const ReadSource& source,
                                                          const NvrtcInput& input) {
  const Digest key =
      digest_of(encode(std::string_view("head"), build_id(), context.toolchain.nvrtc_build,
                       source.file_options, input.code, input.headers, input.options));
  const auto* known = heads_.find(key);
  std::shared_ptr<const CheckedText> head = known != nullptr ? *known : nullptr;
  if (head && is_current(*head, context.files)) return head;

  auto stored = context.store != nullptr ? decode<CheckedText>(context.store->get(key).payload)
                                         : std::nullopt;
  if (stored && is_current(*stored, context.files)) {
    head = std::make_shared<CheckedText>(std::move(*stored));
  } else {
    head = std::make_shared<CheckedText>(run(context, source, input));
    if (context.store != nullptr && head->preprocessed.text.size() >= kMinStoredHeadBytes)
      context.store->put(key, encode(*head));
  }
  heads_.put(key, head);
  return head;
}

CheckedText SourceReader::run(const ReadContext& context, const ReadSource& source,
                              const NvrtcInput& input) const {
  std::set<std::string> paths;
  source::SourceFiles files(source.file_options, context.recipe.code, [&](const std::string& path) {
    paths.insert(path);
    return context.files.read(path);
  });
  CheckedText result;
  result.preprocessed =
      preprocess(nvrtc_, input, [&](const std::string& path) { return files.serve(path); });
  result.preprocessed.log = source::with_original_lines(result.preprocessed.log, files);
  if (!result.preprocessed.ok)
    throw Rejection{
        readable_log(result.preprocessed.log) + tile_hint(result.preprocessed.log), {}, true};
  // Only the user's conditions and includes are of interest later.
  std::erase_if(result.preprocessed.directives, [&](const source::Directive& directive) {
    return !directive.file.empty() &&
           files.search().author_of(directive.file) < source::Author::header;
  });
  result.paths.assign(paths.begin(), paths.end());
  result.fingerprint = fingerprint_of(result.paths, context.files);
  return result;
}

// As if `code` stood on that line of the source, after the parts so far.
CheckedText SourceReader::run_after(const ReadContext& context, const ReadSource& source,
                                    std::string_view code, std::size_t line) const {
  NvrtcInput input{context.recipe.name, {}, {}, source.nvrtc_options, {}};
  input.code = formatted("{}{}{}line {}\n{}", source.macros.definitions_for(code), kBodyMark,
                         source::kDirectiveMark, line, code);
  for (const auto& folder : context.files_of(source).include_folders())
    input.options.push_back("--include-path=" + folder);
  for (const auto& header : context.recipe.headers)
    input.headers.push_back({header.name, ""});  // for `__has_include`
  CheckedText result = run(context, source, input);
  std::string& text = result.preprocessed.text;
  text.replace(0, text.find(kBodyMark) + kBodyMark.size(),
               formatted("#line {} {}\n", line, source::quoted_literal(context.recipe.name)));
  return result;
}

std::vector<std::string> SourceReader::expand(const ReadContext& context, const ReadSource& source,
                                              std::vector<std::string> names) const {
  constexpr std::string_view kEnd = "__cukiln_end_of_name";
  const std::string code = context.files_of(source).filter(joined(names, formatted(" {}\n", kEnd)) +
                                                           formatted(" {}\n", kEnd));
  bool has_macro = false;
  source::for_each_word(code, [&](std::string_view word) {
    has_macro = has_macro || !source.macros.definition_of(word).empty();
  });
  if (!has_macro) return names;

  source::Code tokens([](std::string_view) { return source::Author::source; });
  const source::Range all = tokens.append(run_after(context, source, code, 1).preprocessed.text);
  source::Index start = all.begin;
  for (std::string& name : names) {
    source::Index end = start;
    while (end < all.end && tokens[end] != kEnd) ++end;
    name = tokens.text_of({std::exchange(start, end + 1), end});
  }
  return names;
}

}  // namespace cukiln::compile
