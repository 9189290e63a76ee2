#pragma once

#include <string>
#include <string_view>

namespace cukiln::compile {

/// An architecture such as `sm_90`, `sm_90a`, `sm_100f` or `compute_80`.
struct Arch {
  int capability = 90;
  /// `a` for one GPU generation alone, `f` for its family, or empty.
  std::string suffix{};
  /// `compute_XX`: PTX, and no cubin.
  bool is_virtual = false;

  /// Throws `ArgumentError`.
  static Arch parse(std::string_view text);
  std::string name() const;

  bool cubin_runs_on(int device_capability) const;
  bool ptx_runs_on(int device_capability) const;
};

}  // namespace cukiln::compile
