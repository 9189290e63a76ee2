#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "properties.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::string_view kPieces =
    "a|b|A|pow|std::|std::min|int|void|const|static|constexpr|struct|enum|union|namespace|using|"
    "template|typedef|operator|virtual|friend|extern \"C\"|requires|try|catch|__global__|"
    "__device__|__host__|(|)|(|)|{|}|{|}|[|]|<|>|;|;|,|:|::|=|*|~|...|0|1.5e+3|\"s\"|\"|'|R\"(|)\"|"
    "/*|*/|//|\\\n|\\ \n|\n|\r\n|\r|#|##|\n#define A|\n#define A(a, ...)|\n#undef "
    "A\n|\n#if|\n#ifdef A\n|"
    "\n#elif|\n#else\n|\n#endif\n|defined|__has_include|__GNUC__|__VA_ARGS__|__VA_OPT__|"
    "\n#include <vector>\n|\n#include \"own.h\"\n|\n#include|\n#line 3\n|\n#pragma once\n|"
    "\n#pragma push_macro(\"A\")\n|\n#pragma pop_macro(\"A\")\n|int a;|void b() {}|struct A {|};|"
    ".entry|.param|.u64|.global|\xff";

TEST(Properties, HoldForAnyMixOfPieces) {
  const auto pieces = split(kPieces, '|');
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random() % 60; count > 0; --count) {
      text.append(pieces[random() % pieces.size()]).append(random() % 8 == 0 ? "" : " ");
    }
    ASSERT_EQ(test::broken_property(text), "") << text;
  }
}

// Brackets that match, so that each case gets as far as the code that is kept.
TEST(Properties, HoldForAnyMixOfDeclarations) {
  const auto pieces = split(
      "a|b|A|::|std::string|int|auto|const|static|constexpr|struct|enum|namespace|using|template|<|"
      ">|"
      "typedef|operator|virtual|friend|requires|try|catch|throw|sizeof|;|;|;|,|:|=|*|~|->|0|\"\"|"
      "__attribute__((global))|__attribute__((device))|__attribute__((host))|__attribute__|"
      "template <class A>|template <>|struct a|void b|[[gnu::a]]",
      '|');
  std::mt19937 random(2);
  const std::function<std::string(int)> mix = [&](int depth) {
    std::string text;
    for (auto count = random() % (depth == 0 ? 40 : 8); count > 0; --count) {
      const auto kind = random() % 12;
      text += kind < 3 && depth < 3 ? formatted("{} {}{}", "({{"[kind], mix(depth + 1), ")}}"[kind])
                                    : std::string(pieces[random() % pieces.size()]);
      text += ' ';
    }
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string text = mix(0);
    ASSERT_EQ(test::broken_property(text), "") << text;
  }
}

}  // namespace
}  // namespace cukiln::source
