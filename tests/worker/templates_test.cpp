#include <random>

#include "compile/fixture.hpp"
#include "worker/describe/kernel_templates.hpp"

namespace cukiln::test {
namespace {

/// As in `<type T, value N=4>(const *T x, int... rest)`, where `*` marks `is_pointer`.
template <class Template>
std::string summary_of(const std::vector<Template>& templates) {
  std::vector<std::string> all;
  for (const Template& it : templates) {
    std::vector<std::string> header;
    header.reserve(it.template_params.size());
    for (const auto& p : it.template_params) {
      header.push_back(formatted("{}{} {}{}{}", p.is_type ? "type" : "value",
                                 p.is_pack ? "..." : "", p.name,
                                 p.default_argument.empty() ? "" : "=", p.default_argument));
    }
    std::vector<std::string> params;
    params.reserve(it.params.size());
    for (const auto& p : it.params) {
      params.push_back(formatted("{}{}{}{} {}", p.is_const ? "const " : "", p.is_pointer ? "*" : "",
                                 p.base_type, p.is_pack ? "..." : "", p.name));
    }
    all.push_back(formatted("<{}>({})", joined(header), joined(params)));
  }
  return joined(all, " | ");
}

std::vector<compile::KernelTemplate> templates_in(std::string_view text) {
  const std::string code = replaced(text, "GLOBAL", "__attribute__((global))");
  return compile::find_kernel_templates(
      source::Outline({code}, [](std::string_view) { return source::Author::source; }));
}

using OpenTemplates = CompileTest;

TEST_F(OpenTemplates, DescribeEveryKindOfParameter) {
  options.options = {"-std=c++20"};
  scratch.write("k.cuh",
                "#define IN(T) const T* __restrict__\n"
                "template <class T> __global__ void in_header(IN(T) x) {}\n");
  const Program all = program(Source::file(scratch.write("k.cu", R"(
    #include <concepts>
    #include <type_traits>
    #include "k.cuh"
    template <class A, class B> struct Pair { using type = int; };
    template <class T> concept Small = sizeof(T) <= 4;
    using Count = int;
    template <class T> __global__ void __launch_bounds__(128, 2)
    qualified(T const* const __restrict__ x, const T y[], const __grid_constant__ T v, T* const z,
              const T** table, const T (*rows)[4], unsigned int, const Pair<T*, int>* pairs) {}
    template <class... Ts> __global__ void packs(const Ts*... ps) {}
    template <class T, T V, auto W, typename Pair<T, T>::type N, Count C,
              std::enable_if_t<(V > 1), int> = 0, int... Is> static __global__ void values() {}
    template <Small A, std::floating_point B, Small auto V, std::same_as<int>... Cs>
      requires Small<B> && requires(A a) { a + a; }
    __global__ void concepts(A a, B* b, Cs... cs) requires(V > 0) {}
    template <template <class, class> class P, class T = Pair<int, Pair<int, int>>, int N = (8 >> 1),
              bool B = N < 4, class = void> __global__ void defaults(P<T, int> p, int n = 3) {})")));
  const auto summary = [&](const char* name) { return summary_of(all.open_templates(name)); };
  EXPECT_EQ(summary("in_header"), "<type T>(const *T x)");
  EXPECT_EQ(summary("qualified"),
            "<type T>(const *T x, const *T y, T v, *T z, *T* table, const *T[4] rows, "
            "unsigned int , const *Pair<T*, int> pairs)");
  EXPECT_EQ(summary("packs"), "<type... Ts>(const *Ts... ps)");
  EXPECT_EQ(summary("values"),
            "<type T, value V, value W, value N, value C, value =0, value... Is>()");
  EXPECT_EQ(summary("concepts"), "<type A, type B, value V, type... Cs>(A a, *B b, Cs... cs)");
  EXPECT_EQ(summary("defaults"),
            "<value P, type T=Pair<int, Pair<int, int>>, value N=(8 >> 1), value B=N < 4, "
            "type =void>(P<T, int> p, int n)");
}

TEST_F(OpenTemplates, HaveOneEntryForEachOverload) {
  const Program all = program(R"(
    template <class A, class B = A, int = 4> __global__ void k(A const* in, B[], unsigned);
    template <class T> __global__ void k(T* only) {}
    template <class T, class U, int N> __global__ void k(const T* x, U* y, const unsigned int n) {}
    template <> __global__ void k<int>(int* only) {}
    template __global__ void k<float>(float*);
    __global__ void k(char* plain) {}
    __global__ void other() {})");
  const std::string longer = "<type T, type U=T, value N=4>(const *T x, *U y, unsigned int n)";
  EXPECT_EQ(summary_of(all.open_templates("k")), "<type T>(*T only) | " + longer);
  EXPECT_EQ(summary_of(all.open_templates("k", 1)), longer);
  EXPECT_TRUE(all.open_templates("other").empty());
  EXPECT_TRUE(all.open_templates("missing").empty());
}

TEST_F(OpenTemplates, GoByEveryNameThatAKernelDoes) {
  const Program all = program(R"(
    namespace a { inline namespace v1 { template <class T> __global__ void k(T* a); } }
    template <class T> __global__ void a::k(T* in_a) {}
    namespace b::c { namespace { template <class T> __global__ void k(T* in_c) {} } }
    namespace short_c = b::c;
    namespace api { using b::c::k; }
    namespace open { template <class T> __global__ void seen(T* in_open) {} }
    using namespace open;)");
  for (const auto& [name, param] : {std::pair{"a::k", "in_a"},
                                    {"a::v1::k", "in_a"},
                                    {" :: b :: c :: k", "in_c"},
                                    {"short_c::k", "in_c"},
                                    {"api::k", "in_c"},
                                    {"seen", "in_open"},
                                    {"open::seen", "in_open"}}) {
    EXPECT_EQ(summary_of(all.open_templates(name)), formatted("<type T>(*T {})", param)) << name;
  }
  EXPECT_TRUE(all.open_templates("k").empty());
  EXPECT_TRUE(all.open_templates("b::k").empty());
}

TEST_F(OpenTemplates, CompileOnlyWhereTheTextLeavesDoubt) {
  jit_options.may_compile = false;
  const auto compiles = [&](const std::string& header, const char* name, std::size_t given) {
    const Program it = program(header + " __global__ void __launch_bounds__(32) k(int* p) {}");
    return static_cast<bool>(throws<UnavailableError>([&] { it.open_templates(name, given); }));
  };
  EXPECT_FALSE(compiles("template <class T, int N>", "k", 2));
  EXPECT_FALSE(compiles("template <class T, int N>", "k<int>", 0));
  EXPECT_FALSE(compiles("template <class T = P<int, P<int, int>>, int N = f(1, 2)>", "k", 2));
  EXPECT_FALSE(compiles("template <class T> requires requires(T t) { t + t; }", "k", 1));
  EXPECT_FALSE(compiles("#define SIZE 4\ntemplate <int N = SIZE>", "k", 1));
  EXPECT_TRUE(compiles("template <class T, int N>", "k", 1));
  EXPECT_TRUE(compiles("template <class T, int N>", "k", 0));
  EXPECT_TRUE(compiles("template <class T, int N>", "elsewhere", 2));
  EXPECT_TRUE(compiles("template <class... Ts>", "k", 5));
  EXPECT_TRUE(compiles("template <int N, bool B = N < 4, int M = 1>", "k", 2));
  EXPECT_TRUE(compiles("template <PARAMS>", "k", 1));
  EXPECT_TRUE(compiles("#define MORE , int N\ntemplate <class T MORE>", "k", 1));
  EXPECT_TRUE(compiles("template <int, int> __global__ void k(); template <int N>", "k", 1));
  EXPECT_TRUE(program(Source::text("k.ptx", ".version 7.0\n")).open_templates("k").empty());
}

TEST(KernelTemplates, RandomDeclarationsReadBackAndMergeWithTheirDefinitions) {
  // Each is a spelling and its summary, with `@` for the name and `T` for the first parameter.
  using Forms = std::vector<std::pair<std::string, std::string>>;
  const Forms headers{{"class @", "type @"},          {"typename @", "type @"},
                      {"unsigned long @", "value @"}, {"T @", "value @"},
                      {"auto @", "value @"},          {"typename T::type @", "value @"},
                      {"Small @", "type @"},          {"template <class, int> class @", "value @"},
                      {"Box<T, 2>* @", "value @"},    {"class... @", "type... @"}};
  const Forms params{{"T @", "T @"},
                     {"const T* __restrict__ @", "const *T @"},
                     {"T const @[]", "const *T @"},
                     {"volatile T* const @", "*T @"},
                     {"const T* const* @", "*T* @"},
                     {"const T* @[2]", "*T* @"},
                     {"T (*@)(int, T)", "*T(int, T) @"},
                     {"const Box<const T*, (2 > 1)> @", "Box<const T*, (2 > 1)> @"},
                     {"const typename T::type* @", "const *typename T::type @"},
                     {"const __attribute__((grid_constant)) long long @", "long long @"}};
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    struct Lists {
      std::vector<std::string> declared, defined, expected;
    };
    const auto pick = [&](const Forms& forms, char letter, Lists lists) {
      for (auto count = random() % 5; count > 0; --count) {
        const auto& [spelling, summary] = forms[random() % forms.size()];
        const std::string name = formatted("{}{}", letter, count);
        lists.declared.push_back(
            replaced(replaced(spelling, "T", "U"), "@", random() % 2 == 0 ? "" : name + "_old"));
        lists.defined.push_back(replaced(spelling, "@", name));
        lists.expected.push_back(replaced(summary, "@", name));
      }
      return lists;
    };
    const Lists header = pick(headers, 'P', {{"class U = int"}, {"class T"}, {"type T=int"}});
    const Lists list = pick(params, 'p', {});
    const std::string text = formatted(
        "template <class X> concept Small = true; template <class X, int> struct Box;\n"
        "template <{}> GLOBAL void k({});\ntemplate <{}> GLOBAL void k({}) {{}}",
        joined(header.declared), joined(list.declared), joined(header.defined),
        joined(list.defined));
    ASSERT_EQ(summary_of(templates_in(text)),
              formatted("<{}>({})", joined(header.expected), joined(list.expected)))
        << text;
  }
}

TEST(KernelTemplates, AnyTokensGiveAtMostOneEntryForEachDeclaration) {
  const auto pieces = split(
      "T|k|a|::|class|typename|template|<|>|,|,|=|*|&|...|const|int|auto|(*|(|)|[|]|[]|()|{}|;|"
      "requires|decltype|__attribute__|using|namespace",
      '|');
  std::mt19937 random(2);
  const auto noise = [&] {
    std::string text;
    for (auto count = random() % 7; count > 0; --count)
      text.append(pieces[random() % pieces.size()]).append(" ");
    return text;
  };
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (int copy = 0; copy < 2; ++copy) {
      for (const char* part : {"template <class T ", "> GLOBAL void k(", ") "})
        text.append(part).append(noise());
      text += copy == 0 ? ";" : "{}";
    }
    const auto found = templates_in(text);
    ASSERT_LE(found.size(), 2U) << text;
    for (const auto& it : found) ASSERT_FALSE(it.names.empty()) << text;
  }
}

}  // namespace
}  // namespace cukiln::test
