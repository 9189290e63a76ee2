#include "ptx/whole_program.hpp"

#include <algorithm>
#include <map>

#include "ptx/cubin.hpp"
#include "ptx/outline.hpp"

namespace cukiln::ptx {
namespace {

using Linkage = Symbol::Linkage;

// A name may be declared more than once, and its strongest definition counts.
std::map<std::string_view, Linkage> linkages_in(const Outline& outline) {
  std::map<std::string_view, Linkage> linkages;
  for (const auto& [name, linkage] : outline.symbols) {
    Linkage& known = linkages.try_emplace(name, linkage).first->second;
    known = std::min(known, linkage);
  }
  return linkages;
}

}  // namespace

bool is_whole_program(std::string_view text, std::string_view cubin) {
  if (!is_ptx(text)) return false;
  const Outline linked = compile::outline_of_cubin(cubin);
  const auto in_text = linkages_in(read_outline(text));
  const auto in_cubin = linkages_in(linked);
  const auto has = [](const auto& linkages, std::string_view name, Linkage linkage) {
    const auto found = linkages.find(name);
    return found != linkages.end() && found->second == linkage;
  };
  // What is still external in the cubin comes from the driver.
  const auto was_supplied = [&](const auto& symbol) {
    return symbol.second == Linkage::external && !is_system_call(symbol.first) &&
           !has(in_cubin, symbol.first, Linkage::external);
  };
  const auto was_added_or_replaced = [&](const auto& symbol) {
    return symbol.second == Linkage::defined && !has(in_text, symbol.first, Linkage::defined);
  };
  const auto is_in_text = [&](const Entry& kernel) { return in_text.contains(kernel.name); };
  return std::ranges::none_of(in_text, was_supplied) &&
         std::ranges::none_of(in_cubin, was_added_or_replaced) &&
         std::ranges::all_of(linked.entries, is_in_text);
}

}  // namespace cukiln::ptx
