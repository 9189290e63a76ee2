#include <algorithm>
#include <cmath>

#include "runner/job/errors.hpp"
#include "runner/job/formula.hpp"
#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kMaxArrays = 4096;

const std::vector<std::string> kInitKinds{"values", "file", "formula", "uniform", "normal"};
const std::vector<std::string> kExpectKinds{"values", "file", "formula", "reference"};

std::uint64_t bits_at(const Field& field, Scalar dtype) {
  const Number number = field.number();
  return located(field.where(), [&] { return encode_number(number, dtype); });
}

double finite_at(const Field& field) {
  const double value = as_real(field.number());
  if (!std::isfinite(value)) field.fail("expected a finite number");
  return value;
}

double magnitude_at(const Field& field) {
  const double value = finite_at(field);
  if (value < 0) field.fail(formatted("expected 0 or more, but found {}", value));
  return value;
}

// Lists may nest, as NumPy prints them. Returns their shape.
Shape append_values(const Field& values, Scalar dtype, std::string& bytes) {
  if (values.raw<Node::List>() == nullptr) {
    values.append_element_to(bytes, dtype);
    return {};
  }
  Shape shape;
  for (std::size_t n = 0; n < values.size(); ++n) {
    const Shape row = append_values(values[n], dtype, bytes);
    if (n > 0 && row != shape) values[n].fail("its length differs from that of the item before");
    shape = row;
  }
  shape.insert(shape.begin(), static_cast<std::int64_t>(values.size()));
  return shape;
}

// Arrays that give no seed differ from each other, and stay the same when the job is reordered.
std::uint64_t read_seed(const Field& init, const std::string& name) {
  if (const auto seed = init.find("seed")) return bits_at(*seed, Scalar::uint64);
  std::uint64_t seed = 0;
  for (const char c : name) seed = 257 * seed + static_cast<unsigned char>(c);
  return ~seed;
}

Uniform read_uniform(const Field& range, Scalar dtype, std::uint64_t seed) {
  if (range.size() != 2) range.fail("expected [low, high]");
  const auto end = [&](std::size_t n) {
    const Number held = decode_number(bits_at(range[n], dtype), dtype);
    return is_floating(part_of(dtype)) ? Number(finite_at(range[n])) : held;
  };
  const Uniform uniform{end(0), end(1), seed};
  if (uniform.high < uniform.low) range.fail("expected [low, high], but the first is higher");
  return uniform;
}

Normal read_normal(const Field& moments, Scalar dtype, std::uint64_t seed) {
  if (moments.size() != 2) moments.fail("expected [mean, standard deviation]");
  if (!is_floating(part_of(dtype)))
    moments.fail("needs a floating-point dtype; use 'uniform' for integers");
  return {finite_at(moments[0]), magnitude_at(moments[1]), seed};
}

// As NumPy's sums of integers are, and so that no sum overflows.
Scalar widest_like(Scalar dtype) {
  if (is_complex(dtype)) return Scalar::complex128;
  if (is_floating(dtype)) return Scalar::float64;
  return is_signed_integer(dtype) || dtype == Scalar::boolean ? Scalar::int64 : Scalar::uint64;
}

Sum plan_sum(const Field& expect, const ArraySpec& partials) {
  const auto axis = expect.find("axis");
  if (!axis) return {widest_like(partials.dtype), {}, partials.count};
  const Shape& shape = partials.shape;
  const auto rank = std::ssize(shape);
  const auto side = axis->whole_number(-rank);
  if (side >= rank) {
    axis->fail(formatted("{} has the shape {}, and so no axis {}", in_quotes(partials.name),
                         spelled_shape(shape), side));
  }
  const auto summed = shape.begin() + (side < 0 ? side + rank : side);
  const Shape after(summed + 1, shape.end());
  Shape rest(shape.begin(), summed);
  rest.insert(rest.end(), after.begin(), after.end());
  // A side of 0 lets the others be of any length.
  return located(axis->where(), [&] {
    element_count(rest);
    return Sum{widest_like(partials.dtype), rest, *summed, element_count(after)};
  });
}

// `V1`, which is how a .npy file holds fp8, suits both of them.
bool holds_dtype(const NpyHeader& header, Scalar dtype) {
  return header.dtype == dtype ||
         (header.dtype == Scalar::float8_e4m3fn && dtype == Scalar::float8_e5m2);
}

// A list of pointers is the whole of an `init`, unless that has other contents to put them in.
bool is_pointer_array(const Field& init) {
  return init.find("pointers") &&
         std::none_of(kInitKinds.begin(), kInitKinds.end(),
                      [&](const auto& kind) { return init.find(kind).has_value(); });
}

// Gathers an array's dtype and shape from its own keys, its files and its values, which must agree.
class ArrayReader {
 public:
  ArrayReader(Field field, ArraySpec& array, const std::vector<ArraySpec>& arrays)
      : field_(std::move(field)), array_(array), arrays_(arrays), subject_(in_quotes(array.name)) {}

  void read() {
    field_.allow_keys({"dtype", "shape", "init", "expect", "save"});
    const auto init = field_.find("init");
    const auto expect = field_.find("expect");
    for (const auto& contents : {init, expect}) {
      if (!contents || contents->raw<Node::Object>() != nullptr) continue;
      contents->fail(R"(expected an object, as in {"formula": "0"} or {"file": "x.npy"})");
    }
    if (init)
      init->allow_keys({"values", "file", "formula", "uniform", "normal", "seed", "pointers"});
    if (expect) {
      expect->allow_keys({"values", "file", "formula", "reference", "rtol", "atol", "sum", "axis"});
    }
    if (init && expect && init->find("pointers"))
      expect->fail("the array holds addresses, which differ from run to run");
    const bool is_summed = expect && expect->find("sum") && expect->at("sum").boolean();
    if (expect && expect->find("axis") && !expect->find("sum"))
      expect->at("axis").fail(R"(needs "sum": true)");
    const auto elements = is_summed ? std::nullopt : expect;

    read_layout();
    if (init)
      array_.init = is_pointer_array(*init) ? null_pointers(init->at("pointers"))
                                            : read_npy(*init, kInitKinds);
    if (elements) array_.expect = read_npy(*elements, kExpectKinds);
    if (array_.dtype == Scalar::other) field_.fail("needs a 'dtype', or a .npy file to supply it");
    if (init && !array_.init) array_.init = read_contents(*init, kInitKinds);
    if (elements && !array_.expect) array_.expect = read_contents(*elements, kExpectKinds);
    if (!shape_) field_.fail("needs a 'shape', or values or a file to supply it");
    array_.shape = *shape_;
    array_.count = element_count(*shape_);
    if (is_summed) read_sum(*expect);

    if (init && init->find("seed") && !init->find("uniform") && !init->find("normal")) {
      init->at("seed").fail("only 'uniform' and 'normal' take a seed");
    }
    if (expect) read_tolerance(*expect);
    if (const auto save = field_.find("save")) array_.save = save->path();
  }

 private:
  void read_layout() {
    if (const auto dtype = field_.find("dtype")) array_.dtype = dtype->dtype();
    if (const auto shape = field_.find("shape")) {
      shape_.emplace();
      for (const auto& side : shape->one_or_more()) shape_->push_back(side.whole_number(0));
      located(shape->where(), [&] { return element_count(*shape_); });
    }
  }

  // `read_arrays` fills them in once every buffer is known.
  std::optional<Contents> null_pointers(const Field& list) {
    if (array_.dtype != Scalar::other && array_.dtype != Scalar::uint64)
      field_.at("dtype").fail("an array of pointers needs none, and can only be uint64");
    array_.dtype = Scalar::uint64;
    array_.holds_pointers = true;
    const std::int64_t count = count_pointers(list);
    agree_on_shape(list, {count});
    return Values{std::string(count * sizeof(void*), '\0')};
  }

  // What is expected is read as if it were an array of its own.
  void read_sum(const Field& expect) {
    Sum sum = plan_sum(expect, array_);
    if (expect.one_of(kExpectKinds) == "file") {
      const ArrayFile file = inspect(expect.at("file"));
      if (!file.npy || holds_dtype(*file.npy, array_.dtype)) sum.dtype = array_.dtype;
    }
    ArraySpec sums;
    sums.dtype = sum.dtype;
    ArrayReader reader(field_, sums, arrays_);
    reader.subject_ = "the sum of " + subject_;
    reader.shape_ = sum.shape;
    array_.expect = reader.read_npy(expect, kExpectKinds);
    if (!array_.expect) array_.expect = reader.read_contents(expect, kExpectKinds);
    array_.sum = std::move(sum);
  }

  // A flat shape agrees with any other of as many elements.
  void agree_on_shape(const Field& source, const Shape& shape) {
    if (!shape_) shape_ = shape;
    const bool flat = shape.size() <= 1 || shape_->size() <= 1;
    if (flat ? element_count(shape) != element_count(*shape_) : shape != *shape_) {
      source.fail(
          formatted("has the shape {}, but the shape of {} is {}{}", spelled_shape(shape), subject_,
                    spelled_shape(*shape_),
                    element_count(shape) == 1 ? "; to repeat a value, use a 'formula'" : ""));
    }
  }

  static ArrayFile inspect(const Field& name) {
    const auto path = name.path();
    return located(name.where(), [&] { return inspect_array_file(path); });
  }

  std::optional<Contents> read_npy(const Field& contents, const std::vector<std::string>& kinds) {
    if (contents.one_of(kinds) != "file") return std::nullopt;
    const Field name = contents.at("file");
    const ArrayFile file = inspect(name);
    if (!file.npy) return std::nullopt;
    const bool is_unnamed = file.npy->dtype == Scalar::float8_e4m3fn;
    if (array_.dtype == Scalar::other && is_unnamed) {
      name.fail(formatted("{} does not say which fp8 it holds; give {} a 'dtype'",
                          file.path.string(), subject_));
    }
    if (array_.dtype == Scalar::other) array_.dtype = file.npy->dtype;
    if (!holds_dtype(*file.npy, array_.dtype)) {
      name.fail(formatted("{} holds {}, but {} holds {}", file.path.string(),
                          is_unnamed ? "fp8" : scalar_name(file.npy->dtype), subject_,
                          scalar_name(array_.dtype)));
    }
    agree_on_shape(name, file.npy->shape);
    return file;
  }

  ArrayFile read_raw(const Field& name) {
    ArrayFile file = inspect(name);
    const auto size = scalar_size(array_.dtype);
    if (size > 1 && has_foreign_name(file.path)) {
      name.fail(
          formatted("{} would be read as raw bytes, which its name says it is not; save it as .npy",
                    file.path.string()));
    }
    if (size > 1 && file.looks_like_text) {
      name.fail(
          formatted("{} holds text, which would be read as the raw bytes of {}; save it as .npy",
                    file.path.string(), scalar_name(array_.dtype)));
    }
    if (!shape_) shape_ = Shape{static_cast<std::int64_t>(file.bytes / size)};
    if (const auto wanted = element_count(*shape_) * size; file.bytes != wanted) {
      name.fail(formatted("{} is read as raw bytes and has {}, but the shape {} of {} takes {}",
                          file.path.string(), file.bytes, spelled_shape(*shape_),
                          scalar_name(array_.dtype), wanted));
    }
    return file;
  }

  Contents read_contents(const Field& contents, const std::vector<std::string>& kinds) {
    const std::string kind = contents.one_of(kinds);
    const Field field = contents.at(kind);
    if (kind == "file") return read_raw(field);
    if (kind == "formula") return read_formula(field, arrays_);
    if (kind == "uniform")
      return read_uniform(field, array_.dtype, read_seed(contents, array_.name));
    if (kind == "normal") return read_normal(field, array_.dtype, read_seed(contents, array_.name));
    if (kind == "values") {
      Values values;
      agree_on_shape(field, append_values(field, array_.dtype, values.bytes));
      return values;
    }
    if (!field.boolean()) field.fail("can only be true; leave 'expect' out to compare nothing");
    return Reference{};
  }

  void read_tolerance(const Field& expect) {
    const auto rtol = expect.find("rtol");
    const auto atol = expect.find("atol");
    if (!rtol && !atol) return;
    array_.tolerance = {rtol ? magnitude_at(*rtol) : 0, atol ? magnitude_at(*atol) : 0};
  }

  Field field_;
  ArraySpec& array_;
  const std::vector<ArraySpec>& arrays_;
  /// How messages name the array.
  std::string subject_;
  std::optional<Shape> shape_;
};

std::vector<Relocation> read_relocations(const Field& field, const ArraySpec& array,
                                         const std::vector<ArraySpec>& arrays) {
  if (!array.init) return {};
  const Field init = field.at("init");
  if (array.holds_pointers) return read_pointer_array(init.at("pointers"), arrays);
  return read_named_pointers(init, array.count * scalar_size(array.dtype), arrays);
}

void check_formula_reads(const std::optional<Contents>& contents, const std::string& where,
                         const std::vector<ArraySpec>& arrays) {
  const auto* formula = contents ? std::get_if<Formula>(&*contents) : nullptr;
  if (formula == nullptr) return;
  for (const auto id : formula->reads) {
    if (!arrays[id].starts_poisoned()) continue;
    throw ArgumentError(formatted("{}.formula: formulas see initial contents, and {} has no 'init'",
                                  where, in_quotes(arrays[id].name)));
  }
}

}  // namespace

std::vector<ArraySpec> read_arrays(const Field& root) {
  // Names come first, since a formula may read an array that is described after it.
  std::vector<ArraySpec> arrays;
  std::vector<Field> fields;
  const auto buffers = root.find("buffers");
  for (const bool is_global : {false, true}) {
    for (const auto& [name, field] : root.members_at(is_global ? "globals" : "buffers")) {
      if (arrays.size() == kMaxArrays) {
        field.fail(formatted("a job may have {} buffers and globals", kMaxArrays));
      }
      if (name.empty()) field.fail("the name is empty");
      if (!is_global && root.params().contains(name)) field.fail("a parameter has the same name");
      if (is_global && buffers && buffers->find(name)) field.fail("a buffer has the same name");
      auto& array = arrays.emplace_back();
      array.name = name;
      array.where = field.where();
      array.is_global = is_global;
      fields.push_back(field);
    }
  }
  for (ArrayId id = 0; id < arrays.size(); ++id) ArrayReader(fields[id], arrays[id], arrays).read();
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    arrays[id].relocations = read_relocations(fields[id], arrays[id], arrays);
  }
  for (const auto& array : arrays) {
    check_formula_reads(array.init, array.where + ".init", arrays);
    check_formula_reads(array.expect, array.where + ".expect", arrays);
  }
  return arrays;
}

}  // namespace cukiln::runner
