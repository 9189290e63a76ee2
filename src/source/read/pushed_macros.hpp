// NVRTC ignores `#pragma push_macro` and `pop_macro`. So `filtered` turns a pop into the `#include`
// of a file that restores the macro, which is written when NVRTC asks for it.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cukiln::source {

/// The macro's name follows.
constexpr std::string_view kPopFolder = "/cukiln/pop/";

class PushedMacros {
 public:
  /// The directives of that file. `listing` is the preprocessor's, as far as it has come.
  std::string pop(const std::string& name, std::string_view listing);

 private:
  void read(std::string_view line);

  std::size_t bytes_read_ = 0;
  bool is_past_nvrtcs_own_ = false;
  /// A definition is empty for a macro that has none.
  std::map<std::string, std::string, std::less<>> definitions_;
  std::map<std::string, std::vector<std::string>> pushed_;
};

}  // namespace cukiln::source
