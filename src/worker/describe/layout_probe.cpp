#include "worker/describe/layout_probe.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/text.hpp"
#include "worker/describe/probe.hpp"

namespace cukiln::compile {
namespace {

//   type    = 0                                  unchecked
//           | 1 SIZE FORM                        a number: 0 unsigned, 1 signed, 2 real, 3 bool
//           | 2 type                             a pointer
//           | 3 LENGTH type                      an array
//           | 4 type                             an enum, which has a name
//           | 5 SIZE ALIGNMENT FORM member* 0    a class, with a name: 1 aggregate or empty, 2
//           union
//   member  = FIELD+1 OFFSET type
//
// `H` is how many more pointers to classes are followed, as on the host.
constexpr std::string_view kTemplates = R"(
typedef unsigned long long Word;
template <Word...> struct Numbers;
template <class N, class... T> struct Found { typedef N numbers; typedef void (*names)(T*...); };
template <Word... N> using Just = Found<Numbers<N...>>;
template <class... F> struct Join { typedef Just<> type; };
template <class F> struct Join<F> { typedef F type; };
template <Word... A, class... S, Word... B, class... T>
struct Join<Found<Numbers<A...>, S...>, Found<Numbers<B...>, T...>> {
  typedef Found<Numbers<A..., B...>, S..., T...> type;
};
template <Word... A, class... S, Word... B, class... T, Word... C, class... U, class... F>
struct Join<Found<Numbers<A...>, S...>, Found<Numbers<B...>, T...>, Found<Numbers<C...>, U...>, F...>
    : Join<Found<Numbers<A..., B..., C...>, S..., T..., U...>, F...> {};

template <class T> struct Bare { typedef T type; };
template <class T> struct Bare<const T> : Bare<T> {};
template <class T> struct Bare<volatile T> : Bare<T> {};
template <class T> struct Bare<const volatile T> : Bare<T> {};
template <class T> struct Bare<T* __restrict__> : Bare<T*> {};
template <class T> struct Bare<T&> : Bare<T*> {};

template <class T> Just<1, sizeof(T), (T(-1) % T(2) < T(0))> integer(int);
template <class T> Just<0> integer(...);
template <class T, int H, int = __is_enum(T) ? 1 : __is_class(T) || __is_union(T) ? 2 + (H >= 0) : 0>
struct See { typedef decltype(integer<T>(0)) type; };
template <class T, int H> using Seen = typename See<typename Bare<T>::type, H>::type;
template <int H> struct See<bool, H, 0> { typedef Just<1, 1, 3> type; };
template <int H> struct See<float, H, 0> { typedef Just<1, 4, 2> type; };
template <int H> struct See<double, H, 0> { typedef Just<1, 8, 2> type; };
template <class T, int H> struct See<T*, H, 0> : Join<Just<2>, Seen<T, H - 1>> {};
template <class T, decltype(sizeof 0) N, int H> struct See<T[N], H, 0> : Join<Just<3, N>, Seen<T, H>> {};
template <class T, int H> struct See<T[], H, 0> : Join<Seen<T, H>> {};
template <class T, int H> struct See<T, H, 1> : Join<Found<Numbers<4>, T>, Seen<__underlying_type(T), H>> {};
template <class T, int H> struct See<T, H, 2> { typedef Just<0> type; };

struct __cukiln_every_name;
template <class Base> struct __cukiln_heir : Base {};
template <class T, bool = __is_final(T) || __is_polymorphic(T)> struct BaseFor { typedef T type; };
template <class T> struct BaseFor<T, true> { typedef __cukiln_every_name type; };
template <class T> using Heir = __cukiln_heir<typename BaseFor<T>::type>;
template <class T, int H, bool = __is_empty(T) || __is_union(T)> struct Members { typedef Just<> type; };
template <class T, int H> struct Class
    : Join<Found<Numbers<5, sizeof(T), alignof(T), __is_union(T) ? 2 : __is_aggregate(T) || __is_empty(T)>, T>,
           typename Members<T, H>::type, Just<0>> {};
template <class T, int H, Word = sizeof(T)> Class<T, H> complete(int);
template <class, int> Join<Just<0>> complete(...);
template <class T, int H> struct See<T, H, 3> : decltype(complete<T, H>(0)) {};

template <class T> struct Parameter : Join<Seen<T, 1>> {};
template <class T> struct Parameter<T*> : Join<Seen<T*, 2>> {};
template <class... T> typename Join<typename Parameter<typename Bare<T>::type>::type...>::type of(void (*)(T...));
template <class F> using Of = decltype(of(F()));
)";

class LayoutReader {
 public:
  LayoutReader(std::string_view symbol, std::vector<std::string> names, const FieldNames& fields)
      : numbers_(probed_numbers(symbol)), names_(std::move(names)), fields_(fields) {}

  std::vector<Type> read_all() {
    std::vector<Type> types;
    while (!is_damaged_ && numbers_read_ < numbers_.size()) types.push_back(read_type(0));
    if (is_damaged_) types.clear();
    return types;
  }

 private:
  std::uint64_t read_number() {
    is_damaged_ = is_damaged_ || numbers_read_ == numbers_.size();
    return is_damaged_ ? 0 : numbers_[numbers_read_++];
  }

  std::string read_name() {
    const std::size_t at = names_read_++;
    return at < names_.size() ? names_[at].substr(0, names_[at].size() - 1)
                              : "";  // without its `*`
  }

  Type read_type(int depth) {
    constexpr int kDeepest = 200;
    is_damaged_ = is_damaged_ || depth > kDeepest;
    switch (read_number()) {
      case 1:
        return read_scalar();
      case 2:
        return pointer_type(read_type(depth + 1));
      case 3: {
        const std::uint64_t length = read_number();
        Type array = read_type(depth + 1);
        array.count *= length;
        return array;
      }
      case 4: {
        const std::string name = read_name();
        const Scalar underlying = read_type(depth + 1).scalar;
        return name.ends_with("::byte") && contains(name, "std::") ? Type{.size = 1}
                                                                   : enum_type(underlying);
      }
      case 5:
        return read_class(depth);
      default:
        return {};
    }
  }

  Type read_scalar() {
    const std::uint64_t size = read_number();
    const std::uint64_t form = read_number();
    if (!std::has_single_bit(size) || size > 8) return {.size = size};
    if (form == 3) return number_type(Scalar::boolean);
    if (form == 2) return number_type(size == 4 ? Scalar::float32 : Scalar::float64);
    const auto first = static_cast<int>(form == 1 ? Scalar::int8 : Scalar::uint8);
    return number_type(static_cast<Scalar>(first + std::countr_zero(size)));
  }

  Type read_class(int depth) {
    const std::string name = read_name();
    const std::uint64_t size = read_number();
    const std::uint64_t alignment = read_number();
    const std::uint64_t form = read_number();
    std::vector<Type> members;
    for (std::uint64_t field = read_number(); field != 0; field = read_number()) {
      is_damaged_ = is_damaged_ || field > fields_.names.size();
      if (is_damaged_) return {};
      const std::uint64_t offset = read_number();
      Type member = read_type(depth + 1);
      member.offset = offset;
      member.member = fields_.names[field - 1];
      // A class and its base may both have a field of this name.
      const bool is_new = std::ranges::count(members, member.member, &Type::member) == 0;
      if (is_new && member.kind != Type::Kind::unchecked) members.push_back(std::move(member));
    }
    Type type = class_type(name, size, alignment, std::move(members));
    // The host can see into an aggregate, so its name may be another. An empty class holds nothing.
    return type.kind == Type::Kind::opaque && form == 1 ? Type{.size = size} : type;
  }

  std::vector<std::uint64_t> numbers_;
  std::size_t numbers_read_ = 0;
  std::vector<std::string> names_;
  std::size_t names_read_ = 0;
  const FieldNames& fields_;
  bool is_damaged_ = false;
};

}  // namespace

std::string layout_declarations(const FieldNames& fields) {
  std::string text = formatted("namespace {}s {{{}", kOptionalMark, kTemplates);
  for (std::size_t at = 0; at < fields.names.size(); ++at) {
    text += formatted(
        "template <class T, int H, Word O = (Word)__INTADDR__(&((T*)0)->{1})>\n"
        "typename Join<Just<{0}, O>, Seen<decltype(T::{1}), H>>::type field{0}(int);\n"
        "template <class, int> Just<> field{0}(...);\n",
        at + 1, fields.names[at]);
  }
  // A derived class has the names of its bases as members, which spares most tries. A class that
  // can't be derived from is tried for every name.
  std::string every_name;
  std::vector<std::string> classes;
  for (const auto& [name, positions] : fields.by_class) {
    if (!name.empty()) every_name += formatted("typedef void {}; ", name);
    std::vector<std::string> tries;
    tries.reserve(positions.size());
    for (const std::size_t at : positions)
      tries.push_back(formatted("decltype(field{}<T, H>(0))", at + 1));
    text += formatted(
        "template <class T, int H{1}> typename Join<{2}>::type class{0}(int);\n"
        "template <class, int> Just<> class{0}(...);\n",
        classes.size(), name.empty() ? "" : formatted(", class = typename Heir<T>::{}", name),
        joined(tries));
    classes.push_back(formatted("decltype(class{}<T, H>(0))", classes.size()));
  }
  text += formatted("struct __cukiln_every_name {{ {}}};\n", every_name);
  return text +
         formatted("template <class T, int H> struct Members<T, H, false> : Join<{}> {{}};\n}}\n",
                   joined(classes));
}

std::array<std::string, 2> layout_expressions(std::string_view function_pointer) {
  const auto part = [&](std::string_view name) {
    return optional_probe(formatted("{}s::Of<{} >::{}", kOptionalMark, function_pointer, name));
  };
  return {part("numbers"), part("names")};
}

std::vector<Type> probed_layouts(std::string_view numbers, std::string_view names,
                                 const FieldNames& fields) {
  return LayoutReader(numbers, probed_types(names).value_or(std::vector<std::string>()), fields)
      .read_all();
}

}  // namespace cukiln::compile
