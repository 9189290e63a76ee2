// Classes with something of the host's in them, and detectors that look for it.
#pragma once

#include <poll.h>

#include <any>
#include <functional>
#include <iostream>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "value.cuh"

#define DETECT_TYPE(name, ...)      \
  template <class T, class = void>  \
  struct name : std::false_type {}; \
  template <class T>                \
  struct name<T, std::void_t<__VA_ARGS__>> : std::true_type {};
#define DETECT(name, ...) DETECT_TYPE(name, decltype(__VA_ARGS__))
#define OBJECT std::declval<T>()

using Text = std::string;
struct FromString {
  FromString(const Text&) {}
};
struct FromVector {
  FromVector(const std::vector<int>&) {}
};
struct FromShared {
  FromShared(std::shared_ptr<int>) {}
};
struct FromFunction {
  FromFunction(std::function<void(int)>) {}
};
struct FromStream {
  FromStream(std::ostream&) {}
};
struct FromAny {
  FromAny(std::any) {}
};
struct FromCount {
  FromCount(nfds_t) {}
  FromCount(const std::mt19937&) {}
};
struct Name {
  Name(const char*) {}
};
struct FromName {
  FromName(Name) {}
};
struct Meters {
  __host__ __device__ constexpr Meters(int n) : n(n) {}
  int n;
};
struct Mixed {
  Mixed(const std::mt19937&) {}
  Mixed(const std::mt19937&, float) {}
  __host__ __device__ constexpr Mixed(Meters m) : n(m.n) {}
  __host__ __device__ constexpr Mixed(int a, double) : n(a) {}
  int n = 0;
};
struct ToString {
  operator std::string() const { return {}; }
};
struct Doubler {
  int operator()(int x) const { return 2 * x; }
};

struct Getters {
  using List = std::vector<int>;
  std::vector<int> vec() const { return {}; }
  const std::string& name() const;
  nfds_t id() const { return 0; }
  template <class T>
  std::enable_if_t<std::is_integral_v<T>, std::string> print(T) const;
  void greet(const std::string&) const {}
  std::string* label;
  static inline int tally = 0;

 private:
  using Secret = std::vector<int>;
};
struct Virtual {
  virtual std::string name() const { return {}; }
};

struct Row : std::vector<int> {
  static constexpr int kOwn = 1;
};
struct LongRow : Row {};
struct OwnRow : Row {
  using value_type = float;
};
class PrivateRow : std::vector<int> {};
struct Failure : std::runtime_error {};
struct Engine : std::mt19937 {};
struct Plain {
  using value_type = int;
  int size() const;
};

struct Holder {
  std::vector<int> items;
  nfds_t owner;
  int steps;
};
struct Owner {
  std::unique_ptr<int> item;
};
struct Process {
  nfds_t id;
};

DETECT_TYPE(HasValueType, typename T::value_type)
DETECT_TYPE(HasMappedType, typename T::mapped_type)
DETECT_TYPE(HasResultType, typename T::result_type)
DETECT_TYPE(HasList, typename T::List)
DETECT_TYPE(HasSecret, typename T::Secret)
DETECT(HasSize, OBJECT.size())
DETECT(HasSizeByPointer, (void)std::declval<T*>()->size())
DETECT(HasOther, OBJECT.other())
DETECT(HasVec, OBJECT.vec())
DETECT(HasVecSize, OBJECT.vec().size())
DETECT(HasNameSize, OBJECT.name().size())
DETECT(HasLabelSize, OBJECT.label->size())
DETECT(HasId, OBJECT.id())
DETECT(HasPrint, OBJECT.print(1))
DETECT(HasItems, T::items)
DETECT(GreetsText, OBJECT.greet("you"))
DETECT(GreetsNumber, OBJECT.greet(1.5))
template <class T>
using IdOf = decltype(OBJECT.id());
