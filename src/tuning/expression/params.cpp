#include "tuning/expression/params.hpp"

#include <cukiln/error.hpp>
#include <utility>

#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::tuning {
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
  explicit ParamResolver(WrittenParams written) : written_(std::move(written)) {}

  Params resolve_all() && {
    for (const auto& [name, param] : written_) {
      if (param.type == Type::integer) mark_integers(param.text, 1);
    }
    for (const auto& [name, param] : written_) resolve(name, param, 0);
    return std::move(params_);
  }

 private:
  using Type = WrittenParam::Type;

  void mark_integers(std::string_view text, int depth) {
    for (const auto name : names_in(text)) {
      const auto found = written_.find(name);
      if (found == written_.end() || found->second.type == Type::integer || depth > kMaxDepth)
        continue;
      found->second.type = Type::integer;
      mark_integers(found->second.text, depth + 1);
    }
  }

  std::string interpolated(const WrittenParam& param) const try {
    return interpolate(param.text, params_);
  } catch (const ArgumentError& error) {
    throw ArgumentError(param.where + ": " + error.what());
  }

  void resolve(const std::string& name, const WrittenParam& param, int depth) {
    if (!visited_.insert(name).second) return;
    if (depth > kMaxDepth) {
      throw ArgumentError(formatted("{}: parameters use each other more than {} levels deep",
                                    param.where, kMaxDepth));
    }
    // It sees only the parameters that it names: for text such as `float`, the error that is
    // thrown away would otherwise search them all for a similar name.
    Params used;
    for (const auto word : names_in(param.text)) {
      const auto found = written_.find(word);
      if (found == written_.end()) continue;
      resolve(found->first, found->second, depth + 1);
      if (const auto ready = params_.find(word); ready != params_.end()) used.insert(*ready);
    }
    ParamValue value = param_from(interpolated(param), used);
    if (auto* number = std::get_if<Number>(&value)) {
      if (param.type == Type::integer) {
        *number = as_whole(*number).value_or(*number);
      } else if (param.type == Type::real && as_whole(as_real(*number)) == *number) {
        *number = as_real(*number);
      }
    }
    params_.emplace(name, std::move(value));
  }

  WrittenParams written_;
  std::set<std::string_view> visited_;
  Params params_;
};

}  // namespace

WrittenParams with_settings(WrittenParams params, const Assignments& settings) {
  for (const auto& [name, value] : settings) {
    if (const auto found = params.find(name); found != params.end()) found->second.text = value;
  }
  return params;
}

Params resolve_params(WrittenParams params) {
  return ParamResolver(std::move(params)).resolve_all();
}

std::set<std::string> users_of(const WrittenParams& params, const std::string& name) {
  std::set<std::string> found{name};
  for (std::size_t before = 0; std::exchange(before, found.size()) < found.size();) {
    for (const auto& [user, param] : params) {
      for (const auto word : names_in(param.text)) {
        if (found.contains(std::string(word))) found.insert(user);
      }
    }
  }
  return found;
}

}  // namespace cukiln::tuning
