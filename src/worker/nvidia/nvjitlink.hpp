#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "request/recipe.hpp"

namespace cukiln::compile {

struct LinkInput {
  std::string_view name;
  std::string_view bytes;
  Linked::Format format = Linked::Format::ptx;
};

struct LinkOutput {
  bool ok = false;
  std::string log;
  /// A cubin or, with the option `-ptx`, PTX.
  std::string code;
};

/// The nvJitLink library, opened at run time.
class NvJitLink {
 public:
  /// Throws `UnavailableError`.
  explicit NvJitLink(const std::string& path);
  ~NvJitLink();

  /// Throws `ArgumentError` for an option that nvJitLink refuses.
  LinkOutput link(const std::vector<LinkInput>& inputs,
                  const std::vector<std::string>& options) const;

 private:
  struct Api;

  std::unique_ptr<const Api> api_;
};

}  // namespace cukiln::compile
