// What a kernel reaches with no name, or beside host code. Each kernel stores one constant.
#include <sys/types.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "../value.cuh"

#define HD __host__ __device__

template <class T>
constexpr int top_bit(T) {
  return -1;
}
constexpr int top_bit(uint64_t x) { return 63 - __builtin_clzll(x); }
VALUE(overload, std::integral_constant<int, top_bit(uint64_t{1} << 40)>::value)

template <class T>
struct Code : std::integral_constant<int, 0> {};
template <>
struct Code<pid_t> : std::integral_constant<int, 7> {};
template <>
struct Code<std::string> : std::integral_constant<int, 8> {};
template <class T>
struct Code<std::vector<T>> : std::integral_constant<int, 9> {};
template <>
struct Code<char> {
  std::vector<int> items;
  static constexpr int value = 2;
};
VALUE(specialization, Code<int>::value * 10 + Code<char>::value)

struct Solver : std::enable_shared_from_this<Solver> {
  struct Params {
    float dt;
    int n;
  };
  enum Mode { slow = 3, fast };
  static constexpr int kTile = 16;
  static HD int twice(int x) { return 2 * x; }
  Solver(const std::string& name = "") : name_(name) {}
  virtual ~Solver() = default;
  int size() const { return history.size(); }
  std::vector<float> history;
  std::map<int, std::function<void()>> hooks;
  std::string name_;
};
struct Derived : Solver {
  static constexpr int kMore = kTile + 1;
};
template <class T>
HD int params_size() {
  return sizeof(typename T::Params);
}
VALUE(host_class, params_size<Solver>() + Solver::twice(Solver::fast) * 10 + Derived::kMore * 1000)
HD int pick(const void*) { return 1; }
HD int pick(const Solver*) { return 2; }
VALUE(host_base, pick(static_cast<Derived*>(nullptr)))

struct Tagged {
  int v, w;
  Solver* owner;
  std::string* label;
  std::string name() const { return "t"; }
  auto count() const { return v; }
  void print(std::ostream& out = std::cout) const { out << v; }
  friend std::ostream& operator<<(std::ostream& out, const Tagged& t) { return out << t.v; }
};
inline bool operator<(const Tagged& a, const Tagged& b) { return a.v < b.v; }
#define DETECT(name, ...)           \
  template <class T, class = void>  \
  struct name : std::false_type {}; \
  template <class T>                \
  struct name<T, std::void_t<decltype(__VA_ARGS__)>> : std::true_type {};
DETECT(HasName, std::declval<T>().name())
DETECT(HasPrint, std::declval<T>().print())
DETECT(HasOther, std::declval<T>().other())
DETECT(Ordered, std::declval<T>() < std::declval<T>())
VALUE(detection, HasName<Tagged>::value + 2 * HasPrint<Tagged>::value +
                     4 * HasOther<Tagged>::value + 8 * Ordered<Tagged>::value +
                     100 * sizeof(Tagged) + 10000 * sizeof(Tagged().count()))

struct Probe {
  struct Yes {
    char c[3];
  };
  template <class T>
  static Yes test(decltype(&T::name));
  template <class T>
  static char test(...);
};
struct First {
  HD int operator()(int) const { return 1; }
};
template <class... Bases>
struct Overloaded : Bases... {
  using Bases::operator()...;
  HD int operator()(long) const { return 2; }
};
VALUE(inspection, sizeof(Probe::test<Tagged>(nullptr)) + 10 * Overloaded<First>()(0))

struct Bits {
  unsigned : 1, low : 3, : 4;
};
template <class T>
auto describe(T value) {
  if (value < 0) std::cerr << "negative" << std::endl;
  return describe_further(value);
}
template <class T>
auto describe_further(T) {
  return Probe::Yes{};
}
struct Count {
  int n;
  bool operator<(int) const;
};
VALUE(deduced, sizeof(describe(Count{})) + 10 * sizeof(Bits))

namespace shapes {
struct Span {
  int items[3];
};
HD const int* begin(const Span& s) { return s.items; }
HD const int* end(const Span& s) { return s.items + 3; }
struct Point {
  int x, y;
  template <int I>
  HD int get() const {
    return I == 0 ? y : x;
  }
  friend HD int dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
};
struct Scale {
  HD Scale(int by) : by(by) {}
  int by;
};
HD int operator*(Point p, Scale s) { return p.x * s.by; }
template <class T>
struct Box {
  HD Box(T v) : v(v) {}
  T v;
};
Box(int)->Box<long>;
namespace literals {
HD constexpr int operator""_k(unsigned long long n) { return 1000 * n; }
}  // namespace literals
}  // namespace shapes
template <>
struct std::tuple_size<shapes::Point> : std::integral_constant<size_t, 2> {};
template <size_t I>
struct std::tuple_element<I, shapes::Point> {
  using type = int;
};
HD int unnamed() {
  using namespace shapes::literals;
  int sum = 0;
  for (int item : shapes::Span{{1, 2, 3}}) sum += item;
  auto [a, b] = shapes::Point{10, 20};
  return sum + a - b + dot(shapes::Point{1, 2}, shapes::Point{100, 0}) + shapes::Point{3, 0} * 1_k +
         sizeof(shapes::Box(1)) * 10000;
}
VALUE(no_name, unnamed())

struct Shape {
  HD virtual int sides() const { return 0; }
  virtual std::string name() const { return "shape"; }
};
struct Square : Shape {
  HD int sides() const override { return 4; }
  std::string name() const override { return "square"; }
};
VALUE(virtuals, Square().sides() + 10 * sizeof(Square))

HD inline void* grow(void* p, size_t n) { return realloc(p, n); }
struct Store {
  int first;
  HD int front() const { return first; }
  template <class T>
  HD void check(T) const {
    std::cout << first;
  }
  constexpr int at(int i) const {
    if (i != 0) throw std::out_of_range("at");
    return first;
  }
};
int check = 0;
const float scale = std::atof("2");
HD int locals() {
  const int check = 1, scale = 2, grow = 3;
  return check + scale + grow + Store{4}.front() + Store{5}.at(0);
}
VALUE(same_names, locals())

struct [[gnu::packed]] Packed {
  char a;
  int b;
};
struct Empty {};
struct Overlaid {
  [[no_unique_address]] Empty e;
  int x;
};
struct Named {
  int a, b;
};
HD int designated() {
  Named named = {.a = 1, .b = 2};
  return named.b;
}
VALUE(dialect, sizeof(Packed) + 10 * sizeof(Overlaid) + 100 * designated() + 1000 * sizeof(u8"é") +
                   10000 * sizeof(NULL))

struct Counted {
  static inline int tally = 0;
};
struct Labelled {
  std::string tally;
};
template <class T>
HD constexpr auto has_tally(int) -> decltype((void)static_cast<decltype(T::tally)*>(nullptr), 1) {
  return 1;
}
template <class T>
HD constexpr int has_tally(long) {
  return 0;
}
VALUE(host_members, has_tally<Counted>(0) + 2 * has_tally<Labelled>(0) + 4 * has_tally<Empty>(0))

struct Own {};
HD Own pow(Own, int) { return {}; }
VALUE(own_pow, sizeof(pow(4097.F, 2)) + 10 * sizeof(isnan(1.F)))

#if __GNUC__ >= 4 && defined(__linux__) && !defined(__CUDA_FTZ) && !defined(__GFX9__)
VALUE(macros, __GNUC__ > 0)
#endif
