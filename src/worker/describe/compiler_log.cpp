#include "worker/describe/compiler_log.hpp"

#include <algorithm>
#include <set>

#include "request/names.hpp"
#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

// NVRTC writes the name expressions, sorted, into this file, from its second line on.
constexpr std::string_view kNameMap = "__nv_name_map";
constexpr std::uint64_t kFirstNameLine = 2;
constexpr std::string_view kNamePragma = "#pragma nv_mangled_name ";

// The number that ends just before `unit`.
std::optional<std::uint64_t> number_before(std::string_view line, std::string_view unit) {
  const auto end = line.find(unit);
  if (end == std::string_view::npos) return std::nullopt;
  const auto text = line.substr(0, end);
  return parse_unsigned(text.substr(text.find_last_not_of("0123456789") + 1));
}

bool is_statistic(std::string_view line) {
  return line.starts_with("ptxas info") || line.starts_with("info    :") ||
         contains(line, " bytes stack frame, ");
}

// A message, with the indented lines that quote the source and list the instantiations.
std::vector<std::vector<std::string_view>> messages_in(std::string_view log) {
  std::vector<std::vector<std::string_view>> messages;
  for (const auto line : split(log, '\n')) {
    if (is_statistic(line)) continue;
    if (messages.empty() || (!line.empty() && line[0] != ' ')) messages.emplace_back();
    messages.back().push_back(line);
  }
  return messages;
}

bool is_noise(const std::vector<std::string_view>& message) {
  const auto head = message.front();
  if (std::ranges::any_of(message, [](auto line) { return contains(line, kOptionalMark); }))
    return true;
  // It quotes a probe, after the real error.
  if (contains(head, "Input name expression was") && contains(head, "__cukiln_")) return true;
  if (head.starts_with(kNameMap)) return contains(head, "Error in parsing name expression");
  return head.starts_with("Remark: The warnings can be suppressed") ||
         contains(head, " detected in the compilation of ") || head == "Compilation terminated." ||
         head == "ERROR 9: finish";
}

// Shows a name as the user gave it, and not as it stands in the name map or in its probe.
std::string without_name_map(const std::vector<std::string_view>& message) {
  std::string text;
  const bool is_constant = std::ranges::any_of(message, is_constant_probe);
  std::size_t shift = 0;  // of the caret under a name
  for (const auto line : message) {
    if (line.starts_with(kNameMap)) {
      text.append(is_constant ? "in the expression" : "in the kernel's name")
          .append(line.substr(line.find(')') + 1));
    } else if (contains(line, kNameMap)) {
      text += line.substr(0, line.rfind(" at line "));
    } else if (const auto at = line.find(kNamePragma); at != std::string_view::npos) {
      const auto name = probed_kernel(line.substr(at + kNamePragma.size()));
      shift = static_cast<std::size_t>(name.data() - line.data()) - at;
      text.append(line.substr(0, at)).append(name);
    } else if (trimmed(line) == "^") {
      text += line.substr(std::min(shift, line.find('^')));
    } else {
      text += line;
    }
    text += '\n';
  }
  return text;
}

// The assembler and the linker quote symbols as they are mangled.
std::string with_plain_symbols(std::string_view log) {
  std::vector<std::string> pieces;
  for (const auto piece : split(log, '\'')) pieces.push_back(demangled(piece));
  return joined(pieces, "'");
}

std::string_view linking_hint(std::string_view log) {
  if (contains(log, "device-side kernel launch could not be processed") ||
      contains(log, "requires separate compilation mode") || contains(log, "'__cudaCDP")) {
    return "\nnote: launching a kernel from a kernel needs the option -rdc=true";
  }
  if (contains(log, "Unresolved extern function") && !contains(log, "): note: ")) {
    return "\nnote: define it in this source, or link the file that does";
  }
  return {};
}

}  // namespace

std::map<std::string, Resources, std::less<>> resources_in(std::string_view log, int capability) {
  constexpr std::string_view kHeading = "Function properties for ";
  std::map<std::string, Resources, std::less<>> resources;
  Resources* current = nullptr;
  for (const auto line : split(log, '\n')) {
    if (!is_statistic(line)) continue;
    if (const auto at = line.find(kHeading); at != std::string_view::npos) {
      auto symbol = trimmed(line.substr(at + kHeading.size()));
      if (symbol.starts_with('\'')) symbol = symbol.substr(1, symbol.rfind('\'') - 1);
      current = &resources[std::string(symbol)];
    }
    if (current == nullptr) continue;
    const auto raise = [&](std::uint64_t& figure, std::string_view unit) {
      figure = std::max(figure, number_before(line, unit).value_or(0));
    };
    if (const auto count = number_before(line, " registers")) {
      current->registers = static_cast<int>(*count);
    }
    // For sm_90 alone, the linker counts the kilobyte that the system reserves in each block.
    const std::uint64_t reserved = capability == 90 && contains(line, " stack,") ? 1024 : 0;
    const std::uint64_t shared = std::max(number_before(line, " bytes smem").value_or(0), reserved);
    current->shared_bytes = std::max(current->shared_bytes, shared - reserved);
    raise(current->local_bytes, " bytes stack frame");
    raise(current->local_bytes, " bytes cumulative stack");
    raise(current->local_bytes, " stack,");
    raise(current->spill_bytes, " bytes spill stores");
  }
  return resources;
}

std::string readable_log(std::string_view log) {
  std::string text;
  std::set<std::string> about_names;  // a name and its probe mostly fail alike
  for (const auto& message : messages_in(log)) {
    if (is_noise(message)) continue;
    const std::string readable = without_name_map(message);
    if (!message.front().starts_with(kNameMap) || about_names.insert(readable).second)
      text += readable;
  }
  return std::string(trimmed(with_plain_symbols(text))).append(linking_hint(text));
}

std::vector<std::string> blamed_expressions(std::string_view log,
                                            std::vector<std::string> expressions) {
  std::ranges::sort(expressions);
  expressions.erase(std::unique(expressions.begin(), expressions.end()), expressions.end());
  std::set<std::string> blamed;
  for (const auto& message : messages_in(log)) {
    if (!contains(message.front(), "error")) continue;
    for (const auto line : message) {
      const auto number = line.starts_with(kNameMap) ? number_before(line, "): ")
                                                     : number_before(line, " of __nv_");
      if (number && *number - kFirstNameLine < expressions.size()) {
        blamed.insert(expressions[*number - kFirstNameLine]);
      }
    }
  }
  return {blamed.begin(), blamed.end()};
}

}  // namespace cukiln::compile
