// Where the addresses in one PTX function go. The order of the instructions is ignored.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

namespace cukiln::ptx {

/// What is done with an address.
struct Use {
  Use& operator|=(const Use& other) {
    reads = reads || other.reads;
    writes = writes || other.writes;
    escapes = escapes || other.escapes;
    return *this;
  }
  friend bool operator==(const Use&, const Use&) = default;

  bool reads = false;
  bool writes = false;
  /// It goes where it can't be followed, such as into memory, so anything may be done with it.
  bool escapes = false;
};

struct AddressFlow {
  /// A register, a parameter or a symbol.
  struct Node {
    struct Argument {
      std::string_view callee;
      std::size_t position = 0;
    };

    Use use;
    /// The nodes that are computed from this one, and may point into the same object.
    std::vector<std::size_t> successors;
    std::vector<Argument> arguments;
  };

  std::vector<Node> nodes;
  /// Every name that the function mentions, with its node.
  std::map<std::string_view, std::size_t> names;
  bool calls_indirectly = false;
};

/// `body` is the function's braced block, and the views point into it. It accepts any bytes.
AddressFlow address_flow(std::string_view body);

}  // namespace cukiln::ptx
