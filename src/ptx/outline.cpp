#include "ptx/outline.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "ptx/lexer.hpp"
#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

// PTX writes integers as C does, with an optional U.
std::optional<std::uint64_t> integer_in(std::string_view token) {
  if (token.ends_with('U')) token.remove_suffix(1);
  if (token.starts_with("0x") || token.starts_with("0X"))
    return parse_unsigned(token.substr(2), 16);
  if (token.starts_with("0b") || token.starts_with("0B")) return parse_unsigned(token.substr(2), 2);
  return parse_unsigned(token, token.starts_with('0') ? 8 : 10);
}

class OutlineReader {
 public:
  explicit OutlineReader(std::string_view text) : lexer_(text), token_(lexer_.next()) {}

  Outline read() {
    while (!token_.empty()) read_statement();
    for (auto& variable : outline_.variables) variable.is_used = used_.contains(variable.name);
    std::erase_if(outline_.symbols, [&](const Symbol& symbol) {
      return symbol.linkage == Symbol::Linkage::external && !used_.contains(symbol.name);
    });
    return std::move(outline_);
  }

 private:
  std::string_view take() { return last_ = std::exchange(token_, lexer_.next()); }
  bool accept(std::string_view token) { return token_ == token && !take().empty(); }
  bool before(std::string_view stops) const {
    return !token_.empty() && !(token_.size() == 1 && contains(stops, token_));
  }

  void read_statement() {
    const char* start = token_.data();
    linkage_ = accept(".extern") ? Symbol::Linkage::external : Symbol::Linkage::defined;
    while (accept(".visible") || accept(".weak") || accept(".common")) {
      if (last_ != ".visible") linkage_ = Symbol::Linkage::weak;
    }
    if (accept(".entry")) return read_entry(start);
    if (accept(".func")) return read_function();
    if (accept(".section")) {
      while (before("{;")) take();
      skip_block();
      return;
    }
    if (accept(".global") || accept(".const")) return read_variables();
    if (linkage_ == Symbol::Linkage::external && accept(".shared")) return read_external_shared();
    take();
  }

  // The name follows the attributes and the result.
  void read_function() {
    if (accept(".attribute")) skip_nested("(", ")");
    skip_nested("(", ")");
    Definition function;
    if (before("{;")) outline_.symbols.push_back({function.name = take(), linkage_});
    for (const Declaration& param : read_params()) function.params.push_back(param.name);
    while (before("{;")) take();
    if (token_ != "{") return;  // only declared
    function.body = read_body();
    outline_.definitions.push_back(std::move(function));
  }

  std::vector<Declaration> read_params() {
    std::vector<Declaration> params;
    if (!accept("(")) return params;
    while (before("){;")) {
      params.push_back(read_declarator(read_type()));
      while (before(",){;")) take();
      accept(",");
    }
    return params;
  }

  std::string_view read_body() {
    const char* start = token_.data();
    skip_block();
    return {start, last_.data() + last_.size()};
  }

  void read_entry(const char* start) {
    Entry entry;
    entry.name = take();
    outline_.symbols.push_back({entry.name, linkage_});
    entry.params = read_params();
    while (before("{;")) {
      const auto directive = take();
      if (directive == ".maxntid") entry.max_block = read_integers();
      if (directive == ".reqntid") entry.required_block = read_integers();
      if (directive == ".reqnctapercluster") entry.required_cluster = read_integers();
      if (directive == ".blocksareclusters") entry.blocks_are_clusters = true;
      if (directive == ".minnctapersm") entry.min_blocks = read_integers()[0];
      if (directive == ".maxnreg") entry.max_registers = read_integers()[0];
      if (directive == ".pragma" && !take().empty()) accept(";");
    }
    if (token_ != "{") return;  // only declared
    outline_.definitions.push_back({entry.name, true, {}, read_body()});
    entry.text = {start, last_.data() + last_.size()};
    outline_.entries.push_back(std::move(entry));
  }

  void read_variables() {
    const bool is_constant = last_ == ".const";
    Declaration type = read_type();
    type.is_constant = is_constant;
    do {
      const Declaration variable = read_declarator(type);
      outline_.symbols.push_back({variable.name, linkage_});
      if (linkage_ != Symbol::Linkage::external) outline_.variables.push_back(variable);
    } while (accept(","));
  }

  // An array with no size is the launch's dynamic shared memory, and no other module's.
  void read_external_shared() {
    const Declaration variable = read_declarator(read_type());
    if (variable.is_array && variable.size == size_of_type(variable.type)) return;
    outline_.symbols.push_back({variable.name, linkage_});
  }

  Declaration read_type() {
    Declaration declaration;
    std::uint64_t lanes = 1;
    while (token_.starts_with('.')) {
      const auto directive = take();
      if (const auto size = size_of_type(directive)) {
        declaration.type = directive;
        declaration.size = size;
      } else if (directive == ".v2" || directive == ".v4" || directive == ".v8") {
        lanes = static_cast<std::uint64_t>(directive[2] - '0');
        declaration.is_array = true;
      } else if (directive == ".ptr") {
        declaration.is_pointer = true;
      } else if (directive == ".align") {
        take();
      } else if (directive == ".attribute") {
        skip_nested("(", ")");
      }
    }
    declaration.size *= lanes;
    return declaration;
  }

  Declaration read_declarator(Declaration declaration) {
    declaration.name = take();
    bool sized_by_initializer = false;
    while (accept("[")) {
      declaration.is_array = true;
      if (token_ == "]") {
        sized_by_initializer = true;
      } else {
        declaration.size *= read_extent();
      }
      accept("]");
    }
    if (accept("=")) {
      const char* start = last_.data() + 1;
      const std::uint64_t elements = skip_block();
      if (sized_by_initializer) declaration.size *= elements;
      while (before(",;")) used_.insert(take());
      declaration.initializer = {start, last_.data() + last_.size()};
    }
    return declaration;
  }

  // A sum of products of integers.
  std::uint64_t read_extent() {
    std::uint64_t sum = 0;
    do {
      std::uint64_t product = 1;
      do {
        product *= integer_in(take()).value_or(0);
      } while (accept("*"));
      sum += product;
    } while (accept("+"));
    return sum;
  }

  std::vector<std::uint64_t> read_integers() {
    std::vector<std::uint64_t> values;
    do {
      values.push_back(integer_in(take()).value_or(1));
    } while (accept(","));
    return values;
  }

  std::uint64_t skip_nested(std::string_view open, std::string_view close) {
    if (!accept(open)) return 0;
    std::uint64_t elements = 1;
    for (std::size_t depth = 1; depth > 0 && !token_.empty();) {
      const auto token = take();
      if (token == open) ++depth;
      if (token == close) --depth;
      if (token == "," && depth == 1) ++elements;
      if (token[0] != '.' && token[0] != '%') used_.insert(token);
    }
    return elements;
  }

  // Notes the names in a braced block, if one is next, and counts its comma-separated elements.
  std::uint64_t skip_block() { return skip_nested("{", "}"); }

  Lexer lexer_;
  std::string_view token_;
  std::string_view last_;
  /// That of the statement that is being read.
  Symbol::Linkage linkage_ = Symbol::Linkage::defined;
  Outline outline_;
  std::unordered_set<std::string_view> used_;
};

}  // namespace

std::uint64_t size_of_type(std::string_view directive) {
  if (directive == ".bf16") return 2;
  if (directive == ".f16x2" || directive == ".bf16x2") return 4;
  if (directive.size() < 3 || !contains("bsuf", directive.substr(1, 1))) return 0;
  return parse_unsigned(directive.substr(2)).value_or(0) / 8;
}

Outline read_outline(std::string_view text) { return OutlineReader(text).read(); }

bool is_system_call(std::string_view function) {
  return function == "vprintf" || function == "__assertfail" || function == "malloc" ||
         function == "free";
}

bool is_ptx(std::string_view text) { return Lexer(text).next() == ".version"; }

}  // namespace cukiln::ptx
