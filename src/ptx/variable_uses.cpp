#include "ptx/variable_uses.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "ptx/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

// Hands out each item that is added, once.
template <class Item>
class Worklist {
 public:
  void add(const Item& item) {
    if (seen_.insert(item).second) waiting_.push_back(item);
  }
  bool empty() const { return waiting_.empty(); }
  Item take() {
    const Item item = waiting_.back();
    waiting_.pop_back();
    return item;
  }

 private:
  std::set<Item> seen_;
  std::vector<Item> waiting_;
};

// As in `{_Z1fi, generic(table)}`.
bool holds_addresses(const Declaration& variable) {
  Lexer initializer(variable.initializer);
  for (auto token = initializer.next(); !token.empty(); token = initializer.next()) {
    if (is_word_char(token[0]) && (token[0] < '0' || token[0] > '9')) return true;
  }
  return false;
}

}  // namespace

VariableUseFinder::VariableUseFinder(std::string_view text) : outline_(read_outline(text)) {
  for (const auto& function : outline_.definitions) functions_[function.name] = &function;
  for (const auto& variable : outline_.variables) variables_[variable.name] = &variable;
}

VariableUses VariableUseFinder::of_kernel(std::string_view symbol) {
  VariableUses uses;
  uses.runs_other_code = !functions_.contains(symbol);
  std::set<std::string_view> external;
  for (const auto& [name, linkage] : outline_.symbols) {
    if (linkage == Symbol::Linkage::external && !is_system_call(name)) external.insert(name);
  }

  Worklist<std::string_view> reached;
  reached.add(symbol);
  while (!reached.empty()) {
    const std::string_view name = reached.take();
    if (const auto variable = variables_.find(name); variable != variables_.end()) {
      Lexer initializer(variable->second->initializer);
      for (auto token = initializer.next(); !token.empty(); token = initializer.next()) {
        if (variables_.contains(token)) uses.variables[token].escapes = true;
        reached.add(token);
      }
    } else if (const auto function = functions_.find(name); function != functions_.end()) {
      const AddressFlow& flow = flow_of(*function->second);
      for (const auto& [named, node] : flow.names) {
        if (variables_.contains(named)) uses.variables[named] |= follow(*function->second, node);
        if (named[0] != '%') reached.add(named);
      }
      for (const auto& callee : outline_.definitions) {
        if (flow.calls_indirectly && !callee.is_kernel) reached.add(callee.name);
      }
    } else if (external.contains(name)) {
      uses.runs_other_code = true;
    }
  }
  flows_.clear();
  std::erase_if(uses.variables, [](const auto& item) { return item.second == Use(); });
  for (auto& [name, use] : uses.variables) {
    const Declaration& variable = *variables_.at(name);
    // The address of a table of this module's functions is passed around to be read.
    if (variable.is_constant || (!use.writes && holds_addresses(variable))) use = {.reads = true};
  }
  return uses;
}

const AddressFlow& VariableUseFinder::flow_of(const Definition& function) {
  const auto [known, is_new] = flows_.try_emplace(function.name);
  if (is_new) known->second = address_flow(function.body);
  return known->second;
}

Use VariableUseFinder::follow(const Definition& function, std::size_t node) {
  Use use;
  Worklist<std::pair<const Definition*, std::size_t>> holders;
  holders.add({&function, node});
  while (!holders.empty()) {
    const auto [owner, number] = holders.take();
    const AddressFlow::Node& holder = flow_of(*owner).nodes[number];
    use |= holder.use;
    for (const std::size_t successor : holder.successors) holders.add({owner, successor});
    for (const auto& [name, position] : holder.arguments) {
      const auto callee = functions_.find(name);
      if (callee == functions_.end() || position >= callee->second->params.size()) {
        use.escapes = true;
        continue;
      }
      const auto& names = flow_of(*callee->second).names;
      const auto param = names.find(callee->second->params[position]);
      if (param != names.end()) holders.add({callee->second, param->second});
    }
  }
  return use;
}

}  // namespace cukiln::ptx
