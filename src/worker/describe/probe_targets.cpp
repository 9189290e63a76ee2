#include "worker/describe/probe_targets.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "request/names.hpp"
#include "source/lexer.hpp"
#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

class TargetSearch {
 public:
  explicit TargetSearch(const source::DeviceCode& device)
      : outline_(device.outline),
        code_(outline_.code),
        kept_(device.selection.kept),
        is_followed_(code_.symbol_count()) {}

  ProbeTargets run(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      if (is_constant(name)) continue;
      for (const source::Token& token : source::lex(name)) follow(code_.symbol_of(token.text));
    }
    std::map<std::string, std::vector<const Declaration*>> kernels;
    for (Index index = 0; index < outline_.size(); ++index) {
      const Declaration& d = outline_[index];
      if (kept_[index] != source::Kept::whole || d.is_member) continue;
      if (d.is_kernel && d.kind == Kind::function) {
        kernels[qualified(d, code_.symbol(d.name))].push_back(&d);
      } else if (d.is_device && !d.is_qualified && code_.is_users(d.tokens.begin) &&
                 (d.kind == Kind::variable || (d.has_objects && !d.is_enum))) {
        d.is_template ? add_variable_template(d) : add_variables(d);
      }
    }
    for (const auto& [name, declarations] : kernels) add_kernels(name, declarations);

    for (; !words_.empty(); words_.pop_front()) {
      for (const Index index : outline_.scopes.declared_as(words_.front())) visit(index);
    }
    return std::move(result_);
  }

 private:
  using Declaration = source::Declaration;
  using Index = source::Index;
  using Kind = Declaration::Kind;

  /// The probe's time grows with these, and a library has thousands.
  static constexpr std::size_t kMaxClasses = 96;
  static constexpr std::size_t kMaxFields = 320;

  void follow(source::Symbol word) {
    if (word == 0 || is_followed_[word]) return;
    is_followed_[word] = true;
    words_.push_back(word);
  }

  /// Whether there is a name among the tokens, other than `declared`.
  bool follow(source::Range range, Index declared = source::kNone) {
    bool has_name = false;
    for (Index at = outline_.syntax.after_attributes(range.begin); at < range.end;
         at = outline_.syntax.after_attributes(at + 1)) {
      if (!code_.is_name(at) || at == declared) continue;
      has_name = true;
      follow(code_.symbol(at));
    }
    return has_name;
  }

  void visit(Index index) {
    const Declaration& d = outline_[index];
    if (kept_[index] != source::Kept::whole || outline_.author_of(d) == source::Author::nvrtc)
      return;
    if (d.kind == Kind::alias) follow(d.type);
    if (d.kind != Kind::record || d.body == source::kNone || !visited_.insert(index).second) return;
    const std::string_view name = d.name == source::kNone ? "" : code_[d.name];
    if (type_named(name).kind != Type::Kind::unchecked) return;  // such as `__half`
    result_.needs_layouts = true;
    if (d.is_enum) return;
    follow({d.tokens.begin, d.body});
    add_fields(index, source::respelled(name));
  }

  void add_fields(Index record, const std::string& owner) {
    for (Index index = record + 1; index < outline_[record].members_end;
         index = outline_[index].members_end) {
      const Declaration& d = outline_[index];
      if (!d.is_field()) continue;
      if (d.kind != Kind::record) {
        follow(d.type);
      } else if (d.names.empty()) {
        add_fields(index, owner);  // an anonymous union or struct
      } else {
        visit(index);
      }
      for (const source::Symbol name : d.names) {
        if (d.kind != Kind::record || name != code_.symbol(d.name))
          add_field(owner, source::respelled(code_.spelling(name)));
      }
    }
  }

  void add_field(const std::string& owner, const std::string& name) {
    FieldNames& fields = result_.fields;
    const auto at =
        static_cast<std::size_t>(std::ranges::find(fields.names, name) - fields.names.begin());
    if (at == kMaxFields ||
        (fields.by_class.size() == kMaxClasses && !fields.by_class.contains(owner)))
      return;
    if (at == fields.names.size()) fields.names.push_back(name);
    auto& positions = fields.by_class[owner];
    if (std::ranges::count(positions, at) == 0) positions.push_back(at);
  }

  void add_variables(const Declaration& d) {
    const bool is_record = d.kind == Kind::record;
    const bool has_name = is_record || follow(d.type) || code_[d.type.begin] == "auto";
    if (is_record) visit(static_cast<Index>(&d - outline_.declarations.data()));
    for (const source::Symbol name : d.names) {
      if (!is_record || name != code_.symbol(d.name))
        result_.variables.push_back({qualified(d, name), has_name});
    }
  }

  void add_variable_template(const Declaration& d) {
    follow(d.type);
    VariableTemplate found{qualified(d, code_.symbol(d.name)), {}, {}};
    std::vector<std::string> words;
    for (Index at = outline_.syntax.after_attributes(d.type.begin); at < d.type.end;
         at = outline_.syntax.after_attributes(at + 1)) {
      if (!code_.is_one_of(at, {"const", "volatile"})) words.emplace_back(code_[at]);
    }
    found.type =
        words == std::vector<std::string>{"unsigned"} ? "unsigned int" : joined(words, " ");
    for (const source::Parameter& parameter : outline_.syntax.parameters(d.tokens.begin + 1))
      found.parameters.emplace_back(code_[parameter.name]);
    result_.variable_templates.push_back(std::move(found));
  }

  void add_kernels(const std::string& name, const std::vector<const Declaration*>& declarations) {
    for (const Declaration* d : declarations) {
      bool has_name = false;
      std::vector<std::string> types;
      for (const source::Parameter& parameter : outline_.syntax.parameters(d->parameters)) {
        has_name = follow(parameter.type, parameter.name) || has_name;
        types.push_back(text_without_attributes(parameter.type));
      }
      if (d->is_template) {
        follow({d->tokens.begin, d->specifiers});
        for (Index at = d->tokens.begin; at < d->specifiers; ++at) {
          if (code_[at] == "auto") result_.auto_templates.push_back(name);
        }
      } else if (has_name && declarations.size() == 1) {
        result_.kernel_types.push_back(formatted("decltype(&{})", source_spelling(name)));
      } else if (has_name && !d->is_qualified) {
        add_overload(*d, types);
      }
    }
  }

  // Its parameters mean what they do only in its own namespace.
  void add_overload(const Declaration& d, const std::vector<std::string>& types) {
    const std::string alias = formatted("{}_{}", kOptionalMark, result_.kernel_types.size());
    std::string text = formatted("typedef void (*{})({});", alias, joined(types));
    for (Index outer = d.parent; outer != source::kNone; outer = outline_[outer].parent) {
      const Declaration& block = outline_[outer];
      if (code_[block.tokens.begin] != "extern")
        text = formatted("{} {{ {} }}", code_.text_of({block.tokens.begin, block.body}), text);
    }
    result_.declarations += text + '\n';
    result_.kernel_types.push_back(source_spelling(scope_of(d)) + alias);
  }

  std::string text_without_attributes(source::Range range) const {
    std::string text;
    for (Index at = outline_.syntax.after_attributes(range.begin); at < range.end;
         at = outline_.syntax.after_attributes(at + 1)) {
      text += (code_.follows_blank(at) ? " " : "") + source::respelled(code_[at]);
    }
    return text;
  }

  // As in `outer::inner::`.
  std::string scope_of(const Declaration& d) const {
    const auto words_of = [&](source::Range name) {
      std::string text;
      for (Index at = name.begin; at < name.end; ++at) {
        if (code_.is_name(at)) text.append(code_[at]).append("::");
      }
      return text;
    };
    std::string scope = d.is_qualified ? words_of({d.full_name.begin, d.name}) : "";
    for (Index outer = d.parent; outer != source::kNone; outer = outline_[outer].parent)
      scope.insert(0, words_of(outline_[outer].full_name));
    return scope;
  }

  std::string qualified(const Declaration& d, source::Symbol name) const {
    return scope_of(d).append(code_.spelling(name));
  }

  const source::Outline& outline_;
  const source::Code& code_;
  const std::vector<source::Kept>& kept_;
  std::vector<bool> is_followed_;  ///< By symbol.
  std::deque<source::Symbol> words_;
  std::set<Index> visited_;
  ProbeTargets result_;
};

}  // namespace

ProbeTargets find_probe_targets(const source::DeviceCode& device,
                                const std::vector<std::string>& names) {
  return TargetSearch(device).run(names);
}

}  // namespace cukiln::compile
