#include "worker/translate/nvrtc_input.hpp"

#include <algorithm>

#include "request/arch.hpp"
#include "request/names.hpp"
#include "request/tool_flags.hpp"
#include "source/messages/hints.hpp"
#include "source/messages/quotes.hpp"
#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

/// A template's body is parsed when it is instantiated, as under nvcc. With no names, the source's
/// own templates are parsed at once, so that their mistakes show.
bool defers_parsing(const Reached& reached) {
  const source::DeviceCode& device = *reached.device;
  for (source::Index index = 0; index < device.outline.size() && reached.names.empty(); ++index) {
    const source::Declaration& d = device.outline[index];
    const bool is_kept = device.selection.kept[index] == source::Kept::whole;
    if (is_kept && d.is_template && device.outline.author_of(d) == source::Author::header)
      return true;
  }
  return !reached.names.empty();
}

/// The symbols between `lead` and one of `ends`, by their plain names with no parameters.
std::vector<std::string> functions_after(std::string_view text, std::string_view lead,
                                         std::string_view ends) {
  std::vector<std::string> names;
  for (std::size_t at = 0; (at = text.find(lead, at)) != std::string_view::npos;) {
    at += lead.size();
    std::string_view rest = trimmed(text.substr(at));
    if (rest.starts_with('(')) rest = trimmed(rest.substr(rest.find(')') + 1));  // PTX's result
    const std::string name =
        split_signature(demangled(rest.substr(0, rest.find_first_of(ends)))).name;
    const std::size_t body = name.find(source::kHostBody);
    const std::string_view plain = without_template_arguments(name);
    names.push_back(body != std::string::npos ? name.substr(body)
                                              : std::string(plain.substr(plain.rfind(' ') + 1)));
  }
  return names;
}

/// The `.file` lines have `kQuoteInPath` as an octal escape.
void restore_quotes(std::string& ptx) {
  for (std::size_t at = 0; (at = ptx.find("\\177", at)) != std::string::npos; ++at) {
    if (trimmed(std::string_view(ptx).substr(ptx.rfind('\n', at) + 1)).starts_with(".file"))
      ptx.replace(at, 4, "\\042");
  }
}

}  // namespace

NvrtcInput nvrtc_input(const Recipe& recipe, const Reached& reached,
                       const std::vector<std::string>& expressions) {
  const source::DeviceText& written = reached.device->written;
  Recipe compiled;
  compiled.options = recipe.options;
  compiled.options.relocatable = recipe.is_linked();
  // What has no annotation by now is a lambda, a `constexpr` function or a declaration.
  compiled.options.default_device = true;
  const bool is_raised = reached.device->dialect.cxx20 &&
                         (recipe.options.dialect < "c++20" || recipe.options.dialect == "c++98");
  if (is_raised) compiled.options.dialect = "c++20";

  NvrtcInput input{
      source::without_quotes(recipe.name), {}, {}, nvrtc_code_flags(compiled), expressions};
  input.code = formatted(
      "#line 1 \"{}cukiln/placeholders\"\n{}{}{}{}{}", source::kStandInFolder, probe_declaration(),
      contains(written.text, "__cukiln_") ? source::placeholder_declarations() : "",
      source::declarations_for_copies(written.text),
      reached.source->macros.definitions_for(written.unrolls), written.text);
  // 177 is "declared but never referenced", which is the normal state of code that awaits a name.
  // 114, 445 and 1301 are about functions with no body or with placeholders, as the host's are.
  // 20012 is about the annotation of a defaulted function, which changes nothing.
  input.options.insert(input.options.begin(),
                       {"--gpu-architecture=" + recipe.arch, "--ptxas-options=-v",
                        "--diag-suppress=114,177,445,1301,20012"});
  // To nvcc, narrowing in braces is only a warning, but still fails a substitution.
  input.options.emplace_back("--diag-warn=2361,2362,2364");
  input.options.emplace_back("-Xcudafe=--set_flag=diag_override_does_not_affect_sfinae");
  if (is_raised) input.options.emplace_back("-Xcudafe=--no_char8_t");
  if (defers_parsing(reached))
    input.options.emplace_back("-Xcudafe=--defer_parse_function_templates");
  return input;
}

void explain(NvrtcOutput& output, const ReadContext& context, const Reached& reached) {
  const source::DeviceCode& device = *reached.device;
  const source::SourceFiles files = context.files_of(*reached.source);
  const auto entries = source::parse_log(output.log);
  std::string hints;
  if (!output.ok) {
    hints = source::hints_at_host_code(
                device, files, entries,
                functions_after(output.log, "Unresolved extern function '", "'")) +
            source::hints_at_limits(device, files, entries);
  } else if (output.cubin.empty() && !context.recipe.is_linked()) {
    hints = source::hints_at_host_code(device, files, {},
                                       functions_after(output.ptx, ".extern .func", "(; \n"));
    output.ok = hints.empty();
    if (!output.ok) output.log += "error: device code calls a function that only the host has\n";
  }
  output.log = reached.source->log + source::with_original_lines(output.log, files) + hints;
  if (context.recipe.wants_debug_info()) restore_quotes(output.ptx);
}

}  // namespace cukiln::compile
