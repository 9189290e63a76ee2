#include "runner/arrays/npy.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <set>
#include <utility>

#include "runner/device/layout.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::int64_t kMaxElements = std::int64_t{1} << 56;

Scalar dtype_of_descr(std::string_view descr) {
  const auto code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  // The package ml_dtypes writes this, but NumPy can't read it back.
  if (code == "f1") return Scalar::float8_e5m2;
  for (auto n = static_cast<int>(Scalar::boolean); n <= static_cast<int>(kLastScalar); ++n) {
    if (code == npy_type_code(static_cast<Scalar>(n))) return static_cast<Scalar>(n);
  }
  throw ArgumentError(
      formatted("its dtype is {}, and only booleans, integers, floats of up to 64 bits and complex "
                "numbers of up to 128 can be read",
                in_quotes(descr)));
}

class DictionaryReader {
 public:
  explicit DictionaryReader(std::string_view text) : rest_(text) {}

  NpyHeader read() {
    NpyHeader header;
    std::set<std::string_view> keys;
    sequence("{", "}", [&] {
      const auto key = string();
      require(keys.insert(key).second && accept(":"));
      if (key == "descr") {
        if (accept("[")) throw ArgumentError("it holds records; save each field by itself");
        const auto descr = string();
        header.dtype = dtype_of_descr(descr);
        header.big_endian = descr.starts_with('>');
      } else if (key == "fortran_order") {
        header.fortran_order = accept("True");
        require(header.fortran_order || accept("False"));
      } else {
        require(key == "shape");
        sequence("(", ")", [&] { header.shape.push_back(side()); });
      }
    });
    require(keys.size() == 3 && trimmed(rest_).empty());
    return header;
  }

 private:
  void require(bool holds) const {
    if (!holds) throw ArgumentError("its header is damaged at " + in_quotes(trimmed(rest_)));
  }

  bool accept(std::string_view token) {
    rest_ = trimmed(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  template <class ReadItem>
  void sequence(std::string_view open, std::string_view close, ReadItem read_item) {
    require(accept(open));
    while (!accept(close)) {
      read_item();
      require(accept(",") || rest_.starts_with(close));
    }
  }

  std::string_view string() {
    const std::string_view quote = accept("'") ? "'" : accept("\"") ? "\"" : "";
    const auto text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    require(!quote.empty() && accept(quote));
    return text;
  }

  std::int64_t side() {
    const auto digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    const auto value = parse_unsigned(digits);
    require(value && std::in_range<std::int64_t>(*value));
    rest_.remove_prefix(digits.size());
    accept("L");  // as Python 2 wrote it
    return static_cast<std::int64_t>(*value);
  }

  std::string_view rest_;
};

}  // namespace

std::int64_t element_count(const Shape& shape) {
  if (shape.size() > device::kMaxRank) {
    throw ArgumentError(formatted("a shape has at most {} sides", device::kMaxRank));
  }
  std::int64_t count = 1;
  for (const auto side : shape) {
    if (__builtin_mul_overflow(count, side, &count) || count > kMaxElements) {
      throw ArgumentError(
          formatted("the shape {} is past the limit of 2^56 elements", spelled_shape(shape)));
    }
  }
  return count;
}

std::string spelled_shape(const Shape& shape) {
  std::vector<std::string> sides;
  sides.reserve(shape.size());
  for (const auto side : shape) sides.push_back(std::to_string(side));
  return "[" + joined(sides) + "]";
}

NpyHeader parse_npy_header(std::string_view start) {
  if (start.starts_with("PK")) throw ArgumentError("it is a .npz archive; save one array as .npy");
  if (!start.starts_with(kNpyMagic) || start.size() < 12) {
    throw ArgumentError("it does not start as a .npy file does");
  }
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3) {
    throw ArgumentError(formatted("its .npy version is {}, and 1 to 3 can be read", version));
  }
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &start[8], length_bytes);
  const std::size_t size = 8 + length_bytes + length;
  if (size > start.size()) throw ArgumentError("its header is cut short or too long");
  NpyHeader header = DictionaryReader(start.substr(8 + length_bytes, length)).read();
  header.size = size;
  element_count(header.shape);
  return header;
}

}  // namespace cukiln::runner
