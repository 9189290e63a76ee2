#include "source/write/kernel_copies.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::string_view kWithBits = "__cukiln_with_bits";

bool declares_original(const Outline& outline, const Declaration& d, const KernelCopy& copy) {
  if (outline.code[d.name] != copy.original || !outline.code.is_users(d.name)) return false;
  return d.kind == Declaration::Kind::function
             ? d.is_kernel
             : d.kind == Declaration::Kind::using_declaration && d.names.size() == 1;
}

// The compiler takes only one of these, and the author's may also limit the registers.
bool has_own_bounds(const Code& code, const Declaration& d) {
  for (Index at = d.tokens.begin; at < std::min(d.body, d.tokens.end); ++at) {
    if (code.is_one_of(at, {"launch_bounds", "maxnreg", "block_size"}) && code[at + 1] == "(")
      return true;
  }
  return false;
}

// The optimizer applies these to the functions that it inlines too.
std::string assumptions_about(const std::array<std::uint64_t, 3>& block) {
  std::string text;
  for (std::size_t at = 0; at < block.size(); ++at) {
    text += formatted(
        "__builtin_assume(::blockDim.{0} == {1}U); __builtin_assume(::threadIdx.{0} < {1}U); ",
        std::string_view("xyz")[at], block.at(at));
  }
  return text;
}

// A local of the same name and type hides each parameter, which may be const and so can't be set.
void bind_constants(const Outline& outline, const Declaration& d, const KernelCopy& copy,
                    Repetition& result) {
  std::string outer = copy.block ? assumptions_about(*copy.block) : "";
  std::string inner;
  for (const Parameter& parameter : outline.syntax.parameters(d.parameters)) {
    for (const auto& [name, bits] : copy.values) {
      if (outline.code[parameter.name] != name || outline.code[parameter.name - 1] == "...")
        continue;
      outer += formatted("typedef decltype({0}) __cukiln_of_{0}; ", name);
      outer += formatted("__cukiln_of_{0} __cukiln_is_{0} = ::{1}({0}, {2}ULL); ", name, kWithBits,
                         bits);
      inner += formatted("__cukiln_of_{0} {0} = __cukiln_is_{0}; ", name);
    }
  }
  result.replacements[d.body] = formatted("{{ {}{{ {}{{", outer, inner);
  result.replacements[outline.code.partner(d.body)] = "}}}";
  for (Index at = d.body; at < d.tokens.end; ++at) {
    if (outline.code.is_one_of(at, {"__func__", "__FUNCTION__"}))
      result.replacements[at] = formatted("\"{}\"", copy.original);
  }
}

}  // namespace

std::vector<Repetition> copy_kernels(const Outline& outline, const Edits& edits,
                                     const std::vector<KernelCopy>& copies) {
  std::vector<Repetition> repetitions;
  std::set<std::string_view> made;
  for (const KernelCopy& copy : copies) {
    if (!made.insert(copy.identifier).second) continue;
    std::vector<const Declaration*> originals;
    for (const Declaration& d : outline.declarations) {
      if (declares_original(outline, d, copy) && edits.is_kept[d.name] != 0)
        originals.push_back(&d);
    }
    const bool is_bounded = std::ranges::any_of(
        originals, [&](const Declaration* d) { return has_own_bounds(outline.code, *d); });
    for (const Declaration* d : originals) {
      Repetition& repetition = repetitions.emplace_back();
      repetition.tokens = d->tokens;
      repetition.replacements[d->name] = copy.identifier;
      if (!d->is_kernel) continue;
      if (d->body != kNone) bind_constants(outline, *d, copy, repetition);
      if (!copy.block || is_bounded || d->is_friend) continue;
      const auto [x, y, z] = *copy.block;
      const Index start = d->full_name.begin;
      repetition.replacements.try_emplace(start, outline.code[start])
          .first->second.insert(0, formatted("__attribute__((launch_bounds({}))) ", x * y * z));
    }
  }
  std::ranges::stable_sort(repetitions, {}, [](const Repetition& it) { return it.tokens.end; });
  return repetitions;
}

// It must also compile for an overload whose parameter of that name is a struct.
std::string_view declarations_for_copies(std::string_view text) {
  if (!contains(text, kWithBits)) return {};
  return "template <class T> __device__ __forceinline__\n"
         "T __cukiln_with_bits(const volatile T& given, unsigned long long bits) {\n"
         "  T value = const_cast<const T&>(given);\n"
         "  memcpy(&value, &bits, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));\n"
         "  return value;\n"
         "}\n";
}

}  // namespace cukiln::source
