#include "source/write/placeholders.hpp"

#include "support/digest.hpp"
#include "support/text.hpp"

namespace cukiln::source {
namespace {

/// A default argument is instantiated only for the overload that wins, but then even in SFINAE.
/// The numbers are those of `Placeholders::Takes` and `UnknownSize`.
constexpr std::string_view kDeclarations = R"(#if __cplusplus >= 201103L
#define __cukiln_assert static_assert
#else
#define __cukiln_assert(holds, message) typedef char assertion[(holds) ? 1 : -1]
#endif
struct __cukiln_host_result;
template <class T> T __cukiln_host_value();
template <int> void @BODY();
template <unsigned> struct __cukiln_host_type {};
template <unsigned long Size, unsigned long Value = Size> struct __cukiln_known_size {
  __cukiln_assert(Size < 1UL << 40, "@SIZE");
  static const unsigned long value = Value;
};
template <unsigned Id, bool IsClass = false, class Real = void> struct __cukiln_host_unknown {
  __cukiln_assert(sizeof(Real*) == 0, "@ANSWER");
  static const int value = 0;
};
template <class T> struct __cukiln_bare { typedef T type; };
template <class T> struct __cukiln_bare<const T> : __cukiln_bare<T> {};
template <class T> struct __cukiln_bare<T&> : __cukiln_bare<T> {};
template <class T> struct __cukiln_bare<T*> : __cukiln_bare<T> {};
template <class T, class = typename __cukiln_bare<T>::type> struct __cukiln_known { typedef T type; };
template <class T, unsigned Id, class Real>
struct __cukiln_known<T, __cukiln_host_unknown<Id, false, Real> > : __cukiln_host_unknown<Id> { typedef T type; };
template <unsigned Id, class Real>
struct __cukiln_known<__cukiln_host_unknown<Id, false, Real*>, __cukiln_host_unknown<Id, false, Real*> > { typedef Real type; };
template <class T, int Bit, class = char[1]> struct __cukiln_has_bit { static const bool value = false; };
template <class T, int Bit> struct __cukiln_has_bit<T, Bit, char[sizeof(T) >> Bit & 15 ? 1 : 2]> { static const bool value = true; };
template <class T, int Bit> struct __cukiln_known_trait {
  __cukiln_assert((!__cukiln_has_bit<T, Bit>::value), "@TRAIT");
  typedef T type;
};
template <class T> struct __cukiln_known_trait<T&, 40> { typedef T& type; };
template <class T> struct __cukiln_known_trait<T&, 44> { typedef T& type; };
template <template <class, class> class Probe, class T> struct __cukiln_owner : Probe<T, void> { typedef T type; };
#if __cplusplus >= 201103L
template <class T> struct __cukiln_bare<T&&> : __cukiln_bare<T> {};
template <class T> struct __cukiln_known_trait<T&&, 40> { typedef T&& type; };
template <class T> struct __cukiln_known_trait<T&&, 44> { typedef T&& type; };
template <template <class, class> class Probe, class T, int = sizeof(Probe<typename __cukiln_bare<T>::type, void>)>
constexpr T&& __cukiln_object(T&& object) noexcept { return static_cast<T&&>(object); }
template <class T> char (&__cukiln_converts_test(typename T::@CONVERTS*))[32];
template <class T> char (&__cukiln_converts_test(...))[256];
template <class T, bool = __is_class(T) || __is_union(T)> struct __cukiln_argument { static const unsigned kinds = 4; };
template <class T> struct __cukiln_argument<T, true> {
  static const unsigned kinds = 128 | sizeof(__cukiln_converts_test<T>(0)) | (__cukiln_has_bit<T, 40>::value ? 64 : 0);
};
template <class T> struct __cukiln_argument<std::initializer_list<T>, true> { static const unsigned kinds = 8 | 128; };
template <class T> struct __cukiln_argument<const std::initializer_list<T>, true> { static const unsigned kinds = 8 | 128; };
template <class T> struct __cukiln_argument<T&, false> : __cukiln_argument<T> {};
template <class T> T&& __cukiln_value();
template <class T, class R, class... A>
auto __cukiln_call_test(R (*)(A...)) -> decltype((void)__cukiln_value<T&>()(__cukiln_value<A>()...), __cukiln_value<char (&)[16]>());
template <class T> char (&__cukiln_call_test(...))[256];
template <class T, class Call> struct __cukiln_callable { static const unsigned kinds = sizeof(__cukiln_call_test<T>((Call*)0)); };
template <class T> struct __cukiln_callable<T, void> { static const unsigned kinds = 0; };
template <class T> struct __cukiln_callable<T, int> { static const unsigned kinds = __cukiln_argument<T>::kinds != 4 || __is_function(typename __cukiln_bare<T>::type) ? 16 : 0; };
template <unsigned Takes> struct __cukiln_sure { struct type; };
template <> struct __cukiln_sure<1> { typedef decltype(nullptr) type; };
template <> struct __cukiln_sure<2> { typedef const char* type; };
template <unsigned Id, unsigned Takes, class Call> struct __cukiln_host_parameter {
  __cukiln_host_parameter();
  __cukiln_host_parameter(const typename __cukiln_sure<Takes & 3>::type&);
  template <class T, char (*)[Takes & (__cukiln_argument<T>::kinds | __cukiln_callable<T, Call>::kinds) ? 1 : -1] = nullptr>
  __cukiln_host_parameter(T&&, int = __cukiln_host_unknown<Id>::value);
};
#endif
)";

}  // namespace

std::string placeholder_declarations() {
  static const std::string declarations = [] {
    std::string text(kDeclarations);
    text = replaced(replaced(text, "@BODY", kHostBody), "@CONVERTS", kConvertsToHost);
    text = replaced(replaced(text, "@SIZE", kUnknownSize), "@TRAIT", kUnknownTrait);
    return replaced(text, "@ANSWER", kUnknownAnswer);
  }();
  return declarations;
}

std::uint32_t Placeholders::id_of(Range type, Index except) const {
  std::string spelling;
  for (Index at = type.begin; at < type.end; ++at) {
    if (at != except && code_[at + 1] != "::" && code_[at] != "::") spelling += code_[at];
  }
  return static_cast<std::uint32_t>(digest_of(spelling).low % UINT32_MAX);
}

std::string Placeholders::parameter(const Parameter& parameter, unsigned takes,
                                    std::string_view call) {
  const std::uint32_t id = id_of(parameter.type, parameter.name);
  if (takes == 0) return formatted("__cukiln_host_type<{}U>", id);
  origins_.try_emplace(
      id, Origin{parameter.type.begin, formatted("device code can't tell what converts to '{}'",
                                                 code_.text_of(parameter.type))});
  return formatted("__cukiln_host_parameter<{}U, {}, {}>", id, takes,
                   (takes & callables) == 0 ? "void"
                   : call.empty()           ? "int"
                                            : call);
}

std::string Placeholders::host_class(Range name) {
  const std::uint32_t id = ~id_of(name);
  origins_.try_emplace(
      id, Origin{name.begin, formatted("device code can't look inside '{}'", code_.text_of(name))});
  return formatted("__cukiln_host_unknown<{}U, true>", id);
}

std::string Placeholders::unknown(Index name, std::string_view real) {
  const std::uint32_t id = id_of({name, name + 1}) ^ 1U;
  origins_.try_emplace(
      id, Origin{name, formatted("device code can't tell the type of '{}'", code_[name])});
  of_unknown_type_.insert(code_.symbol(name));
  return formatted("__cukiln_host_unknown<{}U, false, {}>", id, real);
}

std::string Placeholders::failing(Index token, const std::string& note) {
  const auto id = static_cast<std::uint32_t>(digest_of(note).low % UINT32_MAX);
  origins_.try_emplace(id, Origin{token, note});
  return formatted("__cukiln_host_unknown<{}U>", id);
}

}  // namespace cukiln::source
