#include <gtest/gtest.h>

#include "fixture.hpp"
#include "source/lexer.hpp"
#include "source/read/directives.hpp"
#include "source/read/kernels.hpp"
#include "source/read/pushed_macros.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

std::string lexed(std::string_view text) {
  std::vector<std::string> parts;
  for (const Token& token : lex(text)) parts.emplace_back(token.text);
  return joined(parts, "|");
}

/// Each kernel as `name(a, b)`, with a letter for each flag.
std::string kernels_in(std::string_view text) {
  std::vector<std::string> parts;
  const test::PlainSource source(replaced(text, "GLOBAL", "__attribute__((global))"));
  for (const auto& k : find_kernels(source.outline)) {
    parts.push_back(k.name + "(" + joined(k.param_names) + ")" + (k.is_template ? "T" : "") +
                    (k.is_extern_c ? "C" : "") + (k.has_pack ? "P" : "") +
                    (k.is_definition ? "" : ";"));
  }
  return joined(parts, " ");
}

/// The names of each declaration, with `|` between declarations.
std::string names_in(std::string_view text) {
  const test::PlainSource source(text);
  std::vector<std::string> parts;
  for (const Declaration& d : source.outline.declarations) {
    std::vector<std::string> names;
    for (const Symbol name : d.names) names.emplace_back(source.outline.code.spelling(name));
    parts.push_back(d.is_constructor ? "constructor"
                    : d.is_operator  ? "operator"
                                     : joined(names, ","));
  }
  return joined(parts, "|");
}

TEST(Lexer, LiteralsAndCommentsHideTheirContents) {
  EXPECT_EQ(lexed("a /* \" */ b // c \\\r\n d\n'\\'' \"\\\"//\""), "a|b|'\\''|\"\\\"//\"");
  EXPECT_EQ(lexed("u8R\"x()\" })x\" 1'000'000 1e+3f .5 L'a'"),
            "u8R\"x()\" })x\"|1'000'000|1e+3f|.5|L'a'");
  EXPECT_EQ(lexed("don't {\n}"), "don|'t {|}");
}

TEST(Filter, DropsCommentsAndKeepsLines) {
  EXPECT_EQ(filtered("a /* x\r\n y */ b // c \\\n d\n'\"' \"//\" 1'0 /**/", {}),
            "a  \n b  \n\n'\"' \"//\" 1'0  \n");
  EXPECT_EQ(filtered("R\"x(/* \\\n#if)x\"\ry", {}), "R\"x(/* \\\n#if)x\"\ny\n");
}

TEST(Filter, PutsADirectiveOnOneLine) {
  EXPECT_EQ(filtered("  # define A \\\n 1 /*\n*/ 2\nb", {}), "#/**/define A  1   2\n\n\nb\n");
  EXPECT_EQ(filtered("#include <a//b's>", {}), "#/**/include <a//b's>\n");
}

TEST(Filter, RenamesOnlyWholeWordsOutsideLiterals) {
  const WordSet renamed{"NULL"};
  EXPECT_EQ(filtered("NULL NULLS aNULL \"NULL\" (NULL)", {&renamed}),
            "__nvcc_NULL NULLS aNULL \"NULL\" (__nvcc_NULL)\n");
}

TEST(Filter, TheHeadEndsAfterTheLastIncludeAndItsCondition) {
  const auto head_of = [](std::string_view text) {
    const std::string code = filtered(text, {});
    return replaced(code.substr(0, end_of_includes(code)), kDirectiveMark, "#");
  };
  EXPECT_EQ(head_of("#include <a>\n#if X\n#include <b>\n#endif\n#define N\nint a;"),
            "#include <a>\n#if X\n#include <b>\n#endif\n");
  EXPECT_EQ(head_of("int a;"), "");
  EXPECT_EQ(head_of("#line 7\n#include <a>\n"), "");
}

TEST(Macros, ThoseThatATextCanExpandAreDefinedForIt) {
  const auto directives = directives_in(
      "L 1 \"k.cu\"\nN#/**/define A B\nN#/**/define B 1\nS#/**/define A 2\nN#/**/define "
      "UNUSED\nN#define RAW\n");
  MacroTable macros;
  for (const Directive& directive : directives) macros.apply(directive);
  EXPECT_EQ(macros.definitions_for("A RAW"), "#undef A\n#define A B\n#undef B\n#define B 1\n");
}

TEST(Macros, APopRestoresWhatWasPushed) {
  PushedMacros pushed;
  const std::string listing =
      "N#/**/define A 1\nN#/**/pragma push_macro(\"A\")\nN#/**/define A 2\n";
  EXPECT_EQ(pushed.pop("A", listing), "#/**/undef A\n#/**/define A 1\n");
  EXPECT_EQ(pushed.pop("A", listing), "");
}

TEST(Split, FindsTheNameOfEachFormOfDeclaration) {
  EXPECT_EQ(
      names_in("int a, *b = 0; void (*c)(int); typedef struct d e; T (f)(int); using g = int;"),
      "a,b|c|d,e|f|g");
  EXPECT_EQ(names_in("enum a { b, c = 1 < 2, d } e; enum class f : int { g };"), "a,b,c,d,e|f");
  EXPECT_EQ(names_in("template <int N, bool = N < 3> struct a; template <class T, X<T{}>* = "
                     "nullptr> int b() {} int c;"),
            "a|b|c");
  EXPECT_EQ(names_in("struct a { a() : x{1}, y(2) {} ~a(); bool operator<(a); operator int(); int "
                     "x : 3; }; int b;"),
            "a|constructor|constructor|operator|operator|x|b");
  EXPECT_EQ(names_in("template <class T> requires C<T> && requires(T t) { t; } auto a() -> b<T> { "
                     "} int c() try {} catch (...) {} int d;"),
            "a|c|d");
  EXPECT_EQ(names_in("TEST(a, b) { x; }\nREGISTER(c)\nint d;"), "||d");
}

TEST(FindKernels, NamesEveryFormOfParameter) {
  EXPECT_EQ(
      kernels_in("const int x = 1; GLOBAL void k(const float* __restrict__ a, int,"
                 "unsigned long, T b[3], int (*f)(int x), A<B<1>, 2> c = {1, 2}, ns::T,"
                 "const __attribute__((grid_constant)) struct P p, [[maybe_unused]] int d = x < 2,"
                 "typename T::U e, decltype(x) g, const T&) {}"),
      "k(a, , , b, f, c, , p, d, e, g, )");
  EXPECT_EQ(kernels_in("void GLOBAL k(void); template <class... A> GLOBAL "
                       "void v(int n, A... a) {} template GLOBAL void v<int>(int, int);"),
            "k(); v(n, a)TP");
}

TEST(FindKernels, FollowsScopes) {
  EXPECT_EQ(
      kernels_in(
          "namespace a::b { namespace { GLOBAL void k() { {} } } }\n"
          "extern \"C\" { GLOBAL void c() {} } extern \"C\" GLOBAL void y(); GLOBAL void y() {}"),
      "a::b::k() c()C y()C; y()C");
}

}  // namespace
}  // namespace cukiln::source
