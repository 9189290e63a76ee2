#include "source/write/placeholders.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

namespace cukiln::source {
std::uint32_t Placeholders::id_of(Range type, Index except) const {
  std::string spelling;
  for (Index at = type.begin; at < type.end; ++at) {
    if (at != except && code_[at + 1] != "::" && code_[at] != "::") spelling += code_[at];
  }
  return static_cast<std::uint32_t>(digest_of(spelling).low % UINT32_MAX);
}

std::string Placeholders::parameter(const Parameter& parameter, unsigned takes,
                                    std::string_view call) {
  const std::uint32_t id = id_of(parameter.type, parameter.name);
  if (takes == 0) return formatted("__cukiln_host_type<{}U>", id);
  origins_.try_emplace(
      id, Origin{parameter.type.begin, formatted("device code can't tell what converts to '{}'",
                                                 code_.text_of(parameter.type))});
  return formatted("__cukiln_host_parameter<{}U, {}, {}>", id, takes,
                   (takes & callables) == 0 ? "void"
                   : call.empty()           ? "int"
                                            : call);
}

std::string Placeholders::host_class(Range name) {
  const std::uint32_t id = ~id_of(name);
  origins_.try_emplace(
      id, Origin{name.begin, formatted("device code can't look inside '{}'", code_.text_of(name))});
  return formatted("__cukiln_host_unknown<{}U, true>", id);
}

std::string Placeholders::unknown(Index name, std::string_view real) {
  const std::uint32_t id = id_of({name, name + 1}) ^ 1U;
  origins_.try_emplace(
      id, Origin{name, formatted("device code can't tell the type of '{}'", code_[name])});
  of_unknown_type_.insert(code_.symbol(name));
  return formatted("__cukiln_host_unknown<{}U, false, {}>", id, real);
}

std::string Placeholders::failing(Index token, const std::string& note) {
  const auto id = static_cast<std::uint32_t>(digest_of(note).low % UINT32_MAX);
  origins_.try_emplace(id, Origin{token, note});
  return formatted("__cukiln_host_unknown<{}U>", id);
}

}  // namespace cukiln::source
