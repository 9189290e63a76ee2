#include <algorithm>
#include <array>

#include "source/stand_ins/stand_ins.hpp"
#include "source/stand_ins/word_table.hpp"

namespace cukiln::source {
namespace {

WordTable all_header_texts() {
  WordTable texts = {
#if __has_include("stand_in_files.inc")
#include "stand_in_files.inc"
#endif
  };
  texts.merge(word_table({
      {"algorithm any array atomic barrier bit bitset cassert ccomplex cctype cerrno cfenv cfloat "
       "charconv chrono cinttypes ciso646 climits clocale cmath codecvt compare complex concepts "
       "cstddef cstdint cstdio cstdlib cstring ctime iostream limits map memory string "
       "type_traits utility vector assert.h float.h limits.h math.h stddef.h stdint.h stdio.h "
       "stdlib.h string.h time.h unistd.h cuda_runtime.h cuda_runtime_api.h"},
  }));
  return texts;
}

}  // namespace

std::optional<std::string_view> stand_in_for(std::string_view header) {
  static const WordTable texts = all_header_texts();
  if (const auto found = texts.find(header); found != texts.end()) return found->second;
  return std::nullopt;
}

bool may_define(std::string_view, std::string_view macro) { return macro == "__GLIBC_MINOR__"; }
bool is_host_class(std::string_view name) { return name == "string" || name == "vector"; }
std::string_view header_of(std::string_view name) { return name == "span" ? "span" : ""; }
bool replaces_built_in(std::string_view) { return false; }

}  // namespace cukiln::source
