#include <set>

#include "source/messages/hints.hpp"
#include "source/messages/quotes.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

bool has_whole_word(std::string_view text, std::string_view word) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_char(text[at - 1])) &&
        (end == text.size() || !is_word_char(text[end]))) {
      return true;
    }
  }
  return false;
}

/// `L1` in `Duplicate definition of label 'L1'`, given the words before it.
std::string_view quoted_after(std::string_view message, std::string_view lead) {
  const std::size_t at = message.find(lead);
  if (at == std::string_view::npos) return {};
  message.remove_prefix(at + lead.size());
  return message.substr(0, message.find('\''));
}

/// Finds the `asm` statement that a message of the assembler is about.
class AsmFinder {
 public:
  AsmFinder(const DeviceCode& device, const SourceFiles& files) : device_(device), files_(files) {}

  /// The strings of the user's `asm` statements that have `word` in them.
  std::vector<Index> strings_with(std::string_view word) const {
    const Code& code = device_.outline.code;
    std::vector<Index> found;
    bool is_in_asm = false;
    for (Index at = 0; at < code.size(); ++at) {
      is_in_asm = code[at] == "asm" || (is_in_asm && code[at] != ";");
      if (is_in_asm && code.is_literal(at) && code.is_users(at) &&
          device_.pruned.edits.is_kept[at] != 0 &&
          has_whole_word(replaced(replaced(code[at], "\\n", " "), "\\t", " "), word)) {
        found.push_back(at);
      }
    }
    return found;
  }

  std::string note(std::string_view word, bool at_last, std::string_view text) const {
    const auto strings = strings_with(word);
    if (strings.empty()) return {};
    return message_at(files_, device_.outline.code, at_last ? strings.back() : strings.front(),
                      "note", text);
  }

 private:
  const DeviceCode& device_;
  const SourceFiles& files_;
};

std::string inline_ptx_hint(const AsmFinder& finder, std::string_view message) {
  if (contains(message, "size(8) does not match type/size implied by constraint 'r'")) {
    return "note: \"r\" is a 32-bit register: give a pointer or a 64-bit integer \"l\", or convert "
           "a shared address with (unsigned)__cvta_generic_to_shared(p)\n";
  }
  if (const auto label = quoted_after(message, "definition of label '"); !label.empty()) {
    return finder.note(
        label, false,
        formatted("inlining and unrolling copy an asm statement with its label '{}': "
                  "put the PTX inside {{ }} to make the label local",
                  label));
  }
  if (const auto name = quoted_after(message, "definition of variable '"); !name.empty()) {
    return finder.note(name, false,
                       formatted("inlining and unrolling copy an asm statement with its register "
                                 "'{}': put the PTX inside {{ }} to make the register local",
                                 name));
  }
  if (const auto name = quoted_after(message, "Unknown symbol '"); !name.empty()) {
    return finder.note(
        name, true,
        formatted("a register such as '{}' exists only inside the {{ }} that declare it "
                  "with .reg: use it there, or pass its value as an operand",
                  name));
  }
  const auto instruction = quoted_after(message, "instruction '");
  if (!message.starts_with("ptxas") || instruction.empty()) return {};
  if (finder.strings_with(instruction).size() != 1) return {};
  return finder.note(instruction, false, "the instruction is in this asm statement");
}

std::string_view limit_hint(const Diagnostic& entry) {
  const std::string_view rest =
      std::string_view(entry.source).substr(std::min(entry.column, entry.source.size()));
  if (entry.says("namespace \"std\" has no member")) {
    return "device code has only a part of the standard library, and no class that allocates or "
           "does I/O";
  }
  if (entry.says("namespace \"thrust\" has no member")) {
    return "NVRTC can't compile Thrust's algorithms, containers, pointers or random numbers";
  }
  if (entry.says("expected an expression") && rest.starts_with('{') &&
      contains(entry.source, "({")) {
    return "NVRTC has no statement expressions, ({ ... }); use a function or a lambda";
  }
  if (entry.says("unrecognized token") && !rest.empty() && (rest[0] & 0x80) != 0) {
    return "NVRTC takes only ASCII outside comments and literals; pasted code may have a no-break "
           "space or a curly quote";
  }
  return {};
}

}  // namespace

std::string hints_at_limits(const DeviceCode& device, const SourceFiles& files,
                            const std::vector<Diagnostic>& log) {
  constexpr std::size_t kMostHints = 20;  // ptxas reports any number of errors.
  const AsmFinder finder(device, files);
  std::set<std::string> given;
  std::string text;
  for (const Diagnostic& entry : log) {
    if (given.size() == kMostHints) break;
    const std::string_view limit = limit_hint(entry);
    const auto [hint, is_new] = given.insert(limit.empty() ? inline_ptx_hint(finder, entry.message)
                                                           : formatted("note: {}\n", limit));
    if (is_new) text += *hint;
  }
  return text;
}

}  // namespace cukiln::source
