#include "runner/job/params.hpp"

#include "runner/job/errors.hpp"
#include "runner/job/field.hpp"
#include "runner/job/words.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

bool is_suffixed_literal(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::string_view suffixes = text.starts_with("0x") ? "uUlL" : "uUlLfF";
  return !text.empty() && number_length(text) == text.size() &&
         suffixes.find(text.back()) != std::string_view::npos;
}

// What evaluates is a number. The rest is C++ text, and so is a literal whose spelling has a type.
ParamValue param_from(const std::string& text, const Params& params) {
  if (text == "true" || text == "false" || is_suffixed_literal(text)) return text;
  try {
    return evaluate(text, params);
  } catch (const ArgumentError&) {
    return text;
  }
}

class ParamResolver {
 public:
  ParamResolver(const Document& document, const Overrides& overrides) {
    const Field root(document, params_);
    std::vector<std::string> names;
    const auto add = [&](const std::string& name, const Field& field) {
      if (!is_identifier(name)) field.fail("a parameter's name must be a C identifier");
      if (name == "i") field.fail("'i' is the index in formulas; give the parameter another name");
      const auto* number = field.raw<Number>();
      written_[name] = {.where = field.where(),
                        .text = written_value(field),
                        .real = number != nullptr && std::holds_alternative<double>(*number)};
      names.push_back(name);
    };
    for (const auto& [name, field] : root.members_at("params")) add(name, field);
    if (const auto tune = root.find("tune")) {
      for (const auto& [name, values] : tune->members_at("space")) {
        if (!written_.contains(name)) add(name, values.one_or_more()[0]);
      }
    }
    for (const auto& [name, text] : overrides) {
      if (!written_.contains(name)) {
        root.fail("there is no parameter " + in_quotes(name) + " to set" + suggestion(name, names));
      }
      written_[name].text = text;
    }
    find_integers(root);
  }

  Params resolve_all() && {
    for (auto& [name, param] : written_) resolve(name, param, 0);
    return std::move(params_);
  }

  std::set<std::string> users_of(const std::string& name) const {
    std::set<std::string> found{name};
    for (std::size_t before = 0; std::exchange(before, found.size()) < found.size();) {
      for (const auto& [user, param] : written_) {
        for (const auto word : names_in(param.text)) {
          if (found.contains(std::string(word))) found.insert(user);
        }
      }
    }
    return found;
  }

 private:
  struct Written {
    std::string where;
    std::string text;
    /// It stays a double when it is set to `2`.
    bool real = false;
    bool integer = false;
    bool visited = false;
  };

  void find_integers(const Field& root) {
    const auto mark = [&](const Field& object, std::string_view key) {
      const auto field = object.find(key);
      if (!field) return;
      for (const auto& item : field->one_or_more()) {
        if (const auto* text = item.raw<std::string>()) mark_integers(*text, 0);
      }
    };
    for (const auto* group : {"buffers", "globals"}) {
      for (const auto& array : root.members_at(group)) mark(array.second, "shape");
    }
    for (const auto* group : {"launches", "reference"}) {
      for (const auto& launch : root.items_at(group)) {
        for (const auto* key : {"grid", "problem", "block", "cluster", "shared"}) mark(launch, key);
        const auto kernel = launch.find("kernel");
        if (const auto* name = kernel ? kernel->raw<std::string>() : nullptr) mark_inserted(*name);
      }
    }
  }

  // Outside `${}`, a name is the source's, even if a parameter has it too.
  void mark_inserted(std::string_view text) {
    for (const auto piece : split(text, '}')) {
      const auto open = piece.find("${");
      if (open != std::string_view::npos) mark_integers(piece.substr(open), 0);
    }
  }

  void mark_integers(std::string_view text, int depth) {
    for (const auto name : names_in(text)) {
      const auto found = written_.find(name);
      if (found == written_.end() || found->second.integer || depth > kMaxDepth) continue;
      found->second.integer = true;
      mark_integers(found->second.text, depth + 1);
    }
  }

  void resolve(const std::string& name, Written& param, int depth) {
    if (std::exchange(param.visited, true)) return;
    if (depth > kMaxDepth) {
      throw ArgumentError(formatted("{}: parameters use each other more than {} levels deep",
                                    param.where, kMaxDepth));
    }
    // Text fails to evaluate, which would cost a search of all the parameters for a near name.
    Params used;
    for (const auto word : names_in(param.text)) {
      const auto found = written_.find(word);
      if (found == written_.end()) continue;
      resolve(found->first, found->second, depth + 1);
      if (const auto ready = params_.find(word); ready != params_.end()) used.insert(*ready);
    }
    ParamValue value =
        param_from(located(param.where, [&] { return interpolate(param.text, params_); }), used);
    if (auto* number = std::get_if<Number>(&value)) {
      if (param.integer) {
        *number = as_whole(*number).value_or(*number);
      } else if (param.real && as_whole(as_real(*number)) == *number) {
        *number = as_real(*number);
      }
    }
    params_.emplace(name, std::move(value));
  }

  Params params_;
  std::map<std::string, Written, std::less<>> written_;
};

}  // namespace

Overrides overrides_from(const Assignments& settings) {
  Overrides overrides;
  for (const auto& [name, value] : settings) overrides[name] = value;
  return overrides;
}

Assignments combined(Assignments first, const Assignments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string spelled(const Assignments& settings) {
  std::vector<std::string> words;
  words.reserve(settings.size());
  for (const auto& [name, value] : settings) words.push_back(formatted("{}={}", name, value));
  return joined(words, " ");
}

std::string written_value(const Field& field) {
  if (const auto* text = field.raw<std::string>()) return *text;
  if (field.raw<Number>() == nullptr && field.raw<bool>() == nullptr) {
    field.fail("expected a number, a boolean or a string");
  }
  return field.code();
}

std::set<std::string> users_of(const Document& document, const Overrides& overrides,
                               const std::string& name) {
  return ParamResolver(document, overrides).users_of(name);
}

Params resolve_params(const Document& document, const Overrides& overrides) {
  return ParamResolver(document, overrides).resolve_all();
}

}  // namespace cukiln::runner
