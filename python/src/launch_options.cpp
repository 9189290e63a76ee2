#include "launch_options.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cukiln/error.hpp>

#include "support/text.hpp"

namespace cukiln::python {
namespace {

enum class Keyword {
  grid,
  block,
  problem,
  shared,
  stream,
  cluster,
  cooperative,
  dependent,
  priority,
  shared_carveout,
};
constexpr std::array kKeywords{"grid",     "block",          "problem",     "shared",
                               "stream",   "cluster",        "cooperative", "dependent",
                               "priority", "shared_carveout"};

[[gnu::noinline]] Keyword keyword_spelled(PyObject* name) {
  for (std::size_t at = 0; at < kKeywords.size(); ++at) {
    if (PyUnicode_CompareWithASCIIString(name, kKeywords[at]) == 0) return static_cast<Keyword>(at);
  }
  throw ArgumentError(
      formatted("a launch has no option '{}'; it has {}, and the kernel's arguments go by position",
                str_of(name), joined({kKeywords.begin(), kKeywords.end()})));
}

Keyword keyword_named(PyObject* name) {
  // The names in a call's source are interned, so their addresses tell them apart.
  static const auto interned = [] {
    std::array<PyObject*, kKeywords.size()> names{};
    std::ranges::transform(kKeywords, names.begin(), PyUnicode_InternFromString);
    return names;
  }();
  for (std::size_t at = 0; at < interned.size(); ++at) {
    if (interned[at] == name) return static_cast<Keyword>(at);
  }
  return keyword_spelled(name);
}

[[noreturn, gnu::noinline, gnu::cold]] void refuse_option(nb::handle value, const char* name,
                                                          const char* expected) {
  if (PyErr_Occurred() != nullptr && PyErr_ExceptionMatches(PyExc_Exception) == 0) {
    throw nb::python_error();
  }
  PyErr_Clear();
  throw ArgumentError(
      formatted("{} must be {}, but is {}", name, expected, nb::repr(value).c_str()));
}

std::optional<std::int64_t> integer_in(PyObject* value) {
  const std::int64_t number = PyLong_AsLong(value);
  if (number == -1 && PyErr_Occurred() != nullptr) return std::nullopt;
  return number;
}

int int_from(nb::handle value, const char* name, int least, const char* expected) {
  const auto number = integer_in(value.ptr());
  if (!number || *number < least || *number > INT_MAX) refuse_option(value, name, expected);
  return static_cast<int>(*number);
}

bool flag_from(nb::handle value, const char* name) {
  const auto number = integer_in(value.ptr());
  if (!number || *number < 0 || *number > 1) refuse_option(value, name, "True or False");
  return *number == 1;
}

}  // namespace

Dim3 shape_from(nb::handle value, const char* name) {
  constexpr const char* kExpected = "an integer, or a tuple of one to three integers";
  PyObject* object = value.ptr();
  if (const std::int64_t side = small_count_in(object); side >= 0) return side;
  if (!PyTuple_Check(object) && !PyList_Check(object)) {
    if (const auto side = integer_in(object)) return *side;
    refuse_option(value, name, kExpected);
  }
  const nb::tuple given(value);  // a list could change while its items are read
  std::array<std::int64_t, 3> sides{1, 1, 1};
  if (given.empty() || given.size() > sides.size()) refuse_option(value, name, kExpected);
  for (std::size_t at = 0; at < given.size(); ++at) {
    const auto side = integer_in(given[at].ptr());
    if (!side) refuse_option(value, name, kExpected);
    sides[at] = *side;
  }
  return {sides[0], sides[1], sides[2]};
}

std::optional<Stream> stream_from(nb::handle value) {
  if (value.is_none()) return std::nullopt;

  const auto handle = integer_in(
      PyLong_CheckExact(value.ptr()) ? value.ptr() : call(package.stream_handle, value).ptr());
  if (!handle || *handle < 0) refuse_option(value, "stream", "a CUDA stream, or its handle");
  return reinterpret_cast<Stream>(*handle);
}

[[gnu::flatten]] LaunchOptions::LaunchOptions(PyObject* const* values, PyObject* names) {
  const Py_ssize_t count = names != nullptr ? PyTuple_GET_SIZE(names) : 0;
  for (Py_ssize_t at = 0; at < count; ++at) set(PyTuple_GET_ITEM(names, at), values[at]);
  if (has_grid_ && problem_) throw ArgumentError("a launch takes grid= or problem=, not both");
  if (!problem_ && !(has_grid_ && has_block_)) {
    throw ArgumentError("a launch needs grid= and block=, or else problem=, the number of threads");
  }
}

void LaunchOptions::set(PyObject* name, nb::handle value) {
  const Keyword keyword = keyword_named(name);
  const char* word = kKeywords[static_cast<std::size_t>(keyword)];
  if (value.is_none()) return;
  switch (keyword) {
    case Keyword::grid:
      config_.grid = shape_from(value, word);
      has_grid_ = true;
      break;
    case Keyword::block:
      config_.block = shape_from(value, word);
      has_block_ = true;
      break;
    case Keyword::problem:
      problem_ = shape_from(value, word);
      break;
    case Keyword::shared:
      config_.shared_bytes =
          static_cast<std::size_t>(int_from(value, word, 0, "a number of bytes"));
      break;
    case Keyword::stream:
      stream_ = stream_from(value);
      break;
    case Keyword::cluster:
      config_.cluster = shape_from(value, word);
      break;
    case Keyword::cooperative:
      config_.cooperative = flag_from(value, word);
      break;
    case Keyword::dependent:
      config_.dependent = flag_from(value, word);
      break;
    case Keyword::priority:
      config_.priority = int_from(value, word, INT_MIN, "an integer");
      break;
    case Keyword::shared_carveout:
      config_.shared_carveout = int_from(value, word, 0, "a percentage");
      break;
  }
}

const LaunchConfig& LaunchOptions::config_for(const Kernel& kernel, const Operands& operands) {
  config_.stream = operands.stream();
  config_.arrays = operands.arrays();
  if (!problem_) return config_;
  config_.may_be_empty = true;
  if (!has_block_) {
    const LaunchConfig chosen = kernel.config_for(*problem_, config_.shared_bytes);
    config_.grid = chosen.grid;
    config_.block = chosen.block;
  }
  if (has_block_ || config_.cluster != Dim3()) {
    config_.grid = kernel.grid_for(*problem_, config_.block, config_.cluster);
  }
  return config_;
}

}  // namespace cukiln::python
