#include "source/write/helper_templates.hpp"

#include <array>
#include <set>

#include "source/read/filter.hpp"
#include "source/write/placeholders.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

constexpr std::string_view kHelperPrefix = "__cukiln_";

struct HelperTemplate {
  std::string_view name;
  std::string_view code;
};

// Each needs only those before it. NVRTC would make a variable of a `static const`, so they have
// enums. The numbers are those of `UnknownSize` and `Placeholders::Takes`. The macros of a
// `#pragma unroll` may be defined, so the names are reserved.
constexpr std::array<HelperTemplate, 10> kHelperTemplates{{
    {"__cukiln_host_unknown", R"(
template <unsigned _Id, bool _IsClass = false, class _Real = void> struct __cukiln_host_unknown {
  __cukiln_assert(sizeof(_Real*) == 0, "@ANSWER");
  enum { value = 0 };
};)"},
    {"__cukiln_bare", R"(
template <class _Tp> struct __cukiln_bare { typedef _Tp type; };
template <class _Tp> struct __cukiln_bare<const _Tp> : __cukiln_bare<_Tp> {};
template <class _Tp> struct __cukiln_bare<_Tp*> : __cukiln_bare<_Tp> {};
template <class _Tp> struct __cukiln_bare<_Tp&> : __cukiln_bare<_Tp> {};
template <class _Tp> struct __cukiln_bare<_Tp&&> : __cukiln_bare<_Tp> {};)"},
    // The type itself, or the one that its placeholder knows, or an error.
    {"__cukiln_known", R"(
template <class _Tp, class = typename __cukiln_bare<_Tp>::type>
struct __cukiln_known { typedef _Tp type; };
template <class _Tp, unsigned _Id, class _Real>
struct __cukiln_known<_Tp, __cukiln_host_unknown<_Id, false, _Real>> : __cukiln_host_unknown<_Id> {
  typedef _Tp type;
};
template <unsigned _Id, class _Real>
struct __cukiln_known<__cukiln_host_unknown<_Id, false, _Real*>,
                      __cukiln_host_unknown<_Id, false, _Real*>> { typedef _Real type; };)"},
    {"__cukiln_has_bit", R"(
template <class _Tp, int _Bit, class = char[1]>
struct __cukiln_has_bit { enum { value = false }; };
template <class _Tp, int _Bit>
struct __cukiln_has_bit<_Tp, _Bit, char[sizeof(_Tp) >> _Bit & 15 ? 1 : 2]> {
  enum { value = true };
};)"},
    // A reference to such a class has its traits, but for assignment.
    {"__cukiln_known_trait", R"(
template <class _Tp, int _Bit> struct __cukiln_known_trait {
  __cukiln_assert((!__cukiln_has_bit<_Tp, _Bit>::value), "@TRAIT");
  typedef _Tp type;
};
template <class _Tp> struct __cukiln_known_trait<_Tp&, 40> { typedef _Tp& type; };
template <class _Tp> struct __cukiln_known_trait<_Tp&, 44> { typedef _Tp& type; };
#if __cplusplus >= 201103L
template <class _Tp> struct __cukiln_known_trait<_Tp&&, 40> { typedef _Tp&& type; };
template <class _Tp> struct __cukiln_known_trait<_Tp&&, 44> { typedef _Tp&& type; };
#endif)"},
    {"__cukiln_owner", R"(
template <template <class, class> class _Probe, class _Tp>
struct __cukiln_owner : _Probe<_Tp, void> { typedef _Tp type; };)"},
    {"__cukiln_object", R"(
template <template <class, class> class _Probe, class _Tp,
          int = sizeof(_Probe<typename __cukiln_bare<_Tp>::type, void>)>
constexpr _Tp&& __cukiln_object(_Tp&& __x) noexcept { return static_cast<_Tp&&>(__x); })"},
    {"__cukiln_value", R"(
template <class _Tp> _Tp&& __cukiln_value() noexcept;)"},
    // A default argument is instantiated only for the overload that wins, but then even in SFINAE.
    {"__cukiln_host_parameter", R"(
template <class _Tp> char (&__cukiln_converts_test(typename _Tp::@CONVERTS*))[32];
template <class _Tp> char (&__cukiln_converts_test(...))[256];
template <class _Tp, bool = __is_class(_Tp) || __is_union(_Tp)>
struct __cukiln_argument { enum { value = 4 }; };
template <class _Tp> struct __cukiln_argument<_Tp, true> {
  enum { value =
      128 | sizeof(__cukiln_converts_test<_Tp>(0)) | (__cukiln_has_bit<_Tp, 40>::value ? 64 : 0) };
};
template <class _Tp> struct __cukiln_argument<std::initializer_list<_Tp>, true> {
  enum { value = 8 | 128 };
};
template <class _Tp> struct __cukiln_argument<const std::initializer_list<_Tp>, true> {
  enum { value = 8 | 128 };
};
template <class _Tp> struct __cukiln_argument<_Tp&, false> : __cukiln_argument<_Tp> {};
template <class _Tp, class... _Args>
auto __cukiln_call_test(void (*)(_Args...)) -> decltype(
    (void)__cukiln_value<_Tp&>()(__cukiln_value<_Args>()...), __cukiln_value<char (&)[16]>());
template <class _Tp> char (&__cukiln_call_test(...))[256];
template <class _Tp, class _Call> struct __cukiln_callable {
  enum { value = sizeof(__cukiln_call_test<_Tp>((_Call*)0)) };
};
template <class _Tp> struct __cukiln_callable<_Tp, void> { enum { value = 0 }; };
template <class _Tp> struct __cukiln_callable<_Tp, int> {
  enum { value = __cukiln_argument<_Tp>::value != 4 ||
                                __is_function(typename __cukiln_bare<_Tp>::type) ? 16 : 0 };
};
template <unsigned> struct __cukiln_sure { struct type; };
template <> struct __cukiln_sure<1> { typedef decltype(nullptr) type; };
template <> struct __cukiln_sure<2> { typedef const char* type; };
template <unsigned _Id, unsigned _Takes, class _Call> struct __cukiln_host_parameter {
  __cukiln_host_parameter();
  __cukiln_host_parameter(const typename __cukiln_sure<_Takes & 3>::type&);
  template <class _Tp, char (*)[_Takes & (0U | __cukiln_argument<_Tp>::value |
                                          __cukiln_callable<_Tp, _Call>::value) ? 1 : -1] = nullptr>
  __cukiln_host_parameter(_Tp&&, int = __cukiln_host_unknown<_Id>::value);
};)"},
    // `_As` is the type of an argument or, where only narrowing keeps a constructor from taking the
    // arguments, a class that converts to any number.
    {"__cukiln_braced", R"(
template <class _From> struct __cukiln_number {
  constexpr __cukiln_number(_From __x) noexcept : __number(__x) {}
  template <class _To, char (*)[!__is_class(_To) && !__is_enum(_To) ? 1 : -1] = nullptr,
            class = decltype(static_cast<_To>(1.0))>
  constexpr operator _To() const noexcept { return static_cast<_To>(__number); }
  _From __number;
};
template <class _Tp, class _Bare = typename __cukiln_bare<_Tp>::type, bool = __is_class(_Bare),
          class = double>
struct __cukiln_as_number { typedef _Tp type; };
template <class _Tp, class _Bare>
struct __cukiln_as_number<_Tp, _Bare, false, decltype(true ? 1.0 : __cukiln_value<_Tp>())> {
  typedef __cukiln_number<_Bare> type;
};
struct __cukiln_unchanged { template <class _Up> using _As = _Up; };
struct __cukiln_narrowing {
  template <class _Up> using _As = typename __cukiln_as_number<_Up>::type;
};
template <class _Tp, class... _Args>
auto __cukiln_braces(int, int) -> decltype(
    (void)_Tp{__cukiln_value<_Args>()...}, __cukiln_unchanged());
template <class _Tp, class... _Args>
auto __cukiln_braces(int, long) -> decltype(
#if __cplusplus >= 202002L
    (void)(char (*)[__is_aggregate(_Tp) ? -1 : 1])nullptr,
#endif
    (void)(char (*)[__is_class(_Tp) ? 1 : -1])nullptr, (void)_Tp(__cukiln_value<_Args>()...),
    (void)_Tp{__cukiln_value<__cukiln_narrowing::_As<_Args>>()...}, __cukiln_narrowing());
template <class...> __cukiln_unchanged __cukiln_braces(long, long);
template <class _Tp, class... _Args>
struct __cukiln_braced : decltype(__cukiln_braces<_Tp, _Args...>(0, 0)) {};)"},
}};

void add_helper_names(std::string_view text, std::set<std::string_view>& names) {
  for (std::size_t at = 0; (at = text.find(kHelperPrefix, at)) != std::string_view::npos; ++at)
    names.insert(leading_word(text.substr(at)));
}

}  // namespace

std::string placeholder_declarations() {
  return formatted(R"(#if __cplusplus >= 201103L
#define __cukiln_assert static_assert
#else
#define __cukiln_assert(holds, message) typedef char __assertion[(holds) ? 1 : -1]
#endif
template <unsigned> struct __cukiln_host_type {{}};
struct __cukiln_host_result;
template <class T> T __cukiln_host_value();
template <int> void {}();
template <unsigned long Size, unsigned long Value = Size> struct __cukiln_known_size {{
  __cukiln_assert(Size < 1UL << {}, "{}");
  enum {{ value = Value }};
}};
)",
                   kHostBody, static_cast<int>(UnknownSize::layout), kUnknownSize);
}

std::string helper_templates_for(std::string_view text) {
  std::set<std::string_view> names;
  add_helper_names(text, names);
  std::string code;
  for (auto helper = kHelperTemplates.rbegin(); helper != kHelperTemplates.rend(); ++helper) {
    if (!names.contains(helper->name)) continue;
    add_helper_names(helper->code, names);
    code.insert(0, helper->code);
  }
  code = replaced(replaced(code, "@ANSWER", kUnknownAnswer), "@TRAIT", kUnknownTrait);
  return replaced(code, "@CONVERTS", kConvertsToHost);
}

}  // namespace cukiln::source
