// What NVRTC is given. A number such as 101 marks each declaration.
#include <gtest/gtest.h>

#include "fixture.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// The marks that remain of `declarations`, for a kernel with this body.
std::string marks_kept(const std::string& declarations, const std::string& body,
                       Obstacles::Mode mode = {}) {
  const std::string text =
      formatted("{}\ntemplate <int> __attribute__((global)) void k() {{ {} }}", declarations, body);
  test::PlainSource source(replaced(text, "HD", "__attribute__((host)) __attribute__((device))"),
                           mode);
  const std::string kept = source.reached_by("k<0>").written.text;
  std::vector<std::string> marks;
  for (int mark = 101; mark < 110; ++mark) {
    if (contains(kept, std::to_string(mark))) marks.push_back(std::to_string(mark));
  }
  return joined(marks, " ");
}

TEST(Reach, ANameKeepsAllItsOverloadsAndWhatTheyName) {
  EXPECT_EQ(
      marks_kept(
          "constexpr int a = 101, b = 0; constexpr int c = 102; constexpr int f(int) { return a; }"
          "constexpr int f(long) { return 103; } constexpr int g() { return 104; }",
          "f(1);"),
      "101 103");
}

TEST(Reach, ANameInAnotherNamespaceIsNotReached) {
  const std::string spaces =
      "namespace a { constexpr int n = 101; } namespace b { constexpr int n = 102; }";
  EXPECT_EQ(marks_kept(spaces, "int n;"), "");
  EXPECT_EQ(marks_kept(spaces, "a::n;"), "101");
  EXPECT_EQ(marks_kept(spaces, "using namespace b; n;"), "102");
  EXPECT_EQ(marks_kept(spaces, "namespace c = b; c::n;"), "102");
}

TEST(Reach, ACallFindsTheFunctionsOfItsArgumentsNamespaces) {
  EXPECT_EQ(marks_kept("namespace a { struct S {}; constexpr int f(S) { return 101; } }"
                       "namespace b { struct S {}; constexpr int f(S) { return 102; } }",
                       "f(a::S{});"),
            "101");
}

TEST(Reach, AClassKeepsWhatIsUsedWithNoName) {
  const std::string type =
      "struct S { int a[101]; HD S() { 102; } HD int operator*() { return 103; } HD virtual void "
      "v() { 104; }"
      "HD int* begin() { 105; } HD int get() { 106; } HD void other() { 107; } friend HD int "
      "operator-(S) { 108; } };";
  EXPECT_EQ(marks_kept(type, "S s;"), "101 102 103 104 108");
  EXPECT_EQ(marks_kept(type, "for (int i : S()) {} auto [x] = S();"),
            "101 102 103 104 105 106 108");
}

TEST(Reach, ASpecializationGoesOnlyIfItsClassIsNeverNamed) {
  const std::string traits =
      "struct A {}; struct B {}; using C = B; template <class T, class = void> struct Tr {};"
      "template <> struct Tr<A> { int a[101]; }; template <> struct Tr<C*> { int a[102]; };"
      "template <class T> struct Tr<T, typename If<T, B>::type> { int a[103]; };";
  EXPECT_EQ(marks_kept("template <class, class> struct If;" + traits, "Tr<int>();"), "102 103");
  EXPECT_EQ(
      marks_kept(
          "struct A {}; template <class> struct Tr; template <> struct Tr<A> { int a[101]; };",
          "Tr<A>();"),
      "101");
}

TEST(Reach, ATemplateGoesOnlyIfItsArgumentsClassIsNeverNamed) {
  const std::string code =
      "template <class T> struct C { HD C(T); }; template <int, class T> HD int f(C<T>) { return "
      "101; }";
  EXPECT_EQ(marks_kept(code, "f<1>(2);"), "");
  EXPECT_EQ(marks_kept(code, "f<1>(C(2));"), "101");
  EXPECT_EQ(marks_kept(code, "f<1, int>(2);"), "101");
}

TEST(Reach, AnOperatorStaysIfAnOperandCanBeConverted) {
  const std::string types =
      "struct V {}; struct W { HD W(V); }; struct N { HD N(float); }; struct X {};"
      "HD int operator+(W, W) { return 101; } HD int operator*(V, N) { return 102; } HD int "
      "operator-(X, V) { return 103; }";
  EXPECT_EQ(marks_kept(types, "V v;"), "101 102");
  EXPECT_EQ(marks_kept(types, ""), "");
}

TEST(Reach, DeviceCodeAndVariablesOfTheUsersStayUnasked) {
  const std::string code =
      "__attribute__((device)) int v = 101; __attribute__((device)) int f() { return 102; }"
      "HD int g() { return 103; } int host = 104; int main() { return 105; }";
  EXPECT_EQ(marks_kept(code, ""), "101 102");
  EXPECT_EQ(marks_kept(code, "", {.relocatable = true}), "101 102 103");
}

TEST(Reach, AnEditThatOnlyMovesCodeLeavesItsDigest) {
  const auto digest = [](std::string_view text) {
    return test::PlainSource(text).reached_by("").written.tokens;
  };
  const std::string kernel = "__attribute__((global)) void k(int* p) { *p = 1; }";
  EXPECT_EQ(digest(kernel), digest("int main() {}\n\n" + replaced(kernel, " { ", "\n{\n")));
  EXPECT_NE(digest(kernel), digest(replaced(kernel, "1", "2")));
}

}  // namespace
}  // namespace cukiln::source
