#include "worker/translate/variant_copy.hpp"

#include <algorithm>

#include "request/variant.hpp"
#include "source/lexer.hpp"
#include "source/read/kernels.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"
#include "worker/object.hpp"

namespace cukiln::compile {
namespace {

using source::KernelDeclaration;

bool has_identifier(const KernelDeclaration& kernel, std::string_view word) {
  return kernel.name == word || kernel.name.ends_with(formatted("::{}", word));
}

// An `extern "C"` kernel goes by its symbol, which leaves out its namespace.
std::string with_namespace(const std::vector<KernelDeclaration>& kernels, const std::string& name) {
  const auto found = std::ranges::find_if(kernels, [&](const KernelDeclaration& kernel) {
    return kernel.is_extern_c && kernel.is_definition && has_identifier(kernel, name);
  });
  return found == kernels.end() ? name : found->name;
}

// The first word of `name` that a kernel has, and that is no namespace. Empty if there is none.
std::string_view identifier_in(const std::vector<KernelDeclaration>& kernels,
                               std::string_view name) {
  const auto tokens = source::lex(name);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_word() || (at + 1 < tokens.size() && tokens[at + 1] == "::")) continue;
    const auto is_it = [&](const KernelDeclaration& kernel) {
      return kernel.is_definition && has_identifier(kernel, tokens[at].text);
    };
    if (std::ranges::any_of(kernels, is_it)) return tokens[at].text;
  }
  return {};
}

}  // namespace

VariantCopy copy_for(const source::Outline& outline, const std::string& name, std::string kernel) {
  constexpr std::size_t kDigestDigits = 16;
  const Variant variant = Variant::parse(name);
  const auto kernels = source::find_kernels(outline);
  kernel = with_namespace(kernels, kernel);
  const std::string_view identifier = identifier_in(kernels, kernel);
  if (identifier.empty()) {
    throw Rejection{formatted("error: the source does not define a kernel {}, and one that is "
                              "linked in can't be specialized",
                              variant.kernel),
                    {name}};
  }

  const std::string constants = name.substr(variant.kernel.size());
  const std::string suffix =
      formatted("{}{}", kVariantMark, digest_of(constants).hex().substr(0, kDigestDigits));
  source::KernelCopy copy{std::string(identifier), std::string(identifier) + suffix};
  copy.block = variant.block;
  for (const Variant::Value& value : variant.values) {
    const auto has_it = [&](const KernelDeclaration& it) {
      return it.is_definition && has_identifier(it, identifier) &&
             std::ranges::count(it.param_names, value.param) > 0;
    };
    if (std::ranges::none_of(kernels, has_it)) {
      throw Rejection{formatted("error: the definition of {} has no parameter '{}'", variant.kernel,
                                value.param),
                      {name}};
    }
    copy.values.emplace_back(value.param, value.bits);
  }
  const auto end = static_cast<std::size_t>(identifier.data() - kernel.data()) + identifier.size();
  return {std::move(copy), kernel.insert(end, suffix)};
}

}  // namespace cukiln::compile
