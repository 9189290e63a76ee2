#include "support/npy_header.hpp"

#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln {
namespace {

bool is_unknown_to_numpy(Scalar dtype) {
  return dtype == Scalar::bfloat16 || (is_floating(dtype) && scalar_size(dtype) == 1);
}

}  // namespace

std::string npy_type_code(Scalar dtype) {
  const char kind = dtype == Scalar::boolean     ? 'b'
                    : is_unknown_to_numpy(dtype) ? 'V'
                    : is_complex(dtype)          ? 'c'
                    : is_floating(dtype)         ? 'f'
                    : is_signed_integer(dtype)   ? 'i'
                                                 : 'u';
  return formatted("{}{}", kind, scalar_size(dtype));
}

std::string npy_header(Scalar dtype, const std::vector<std::int64_t>& shape) {
  const char order = scalar_size(dtype) == 1 || is_unknown_to_numpy(dtype) ? '|' : '<';
  std::vector<std::string> sides;
  sides.reserve(shape.size());
  for (const auto side : shape) sides.push_back(std::to_string(side));
  std::string text =
      formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}", order,
                npy_type_code(dtype), joined(sides), shape.size() == 1 ? "," : "");
  text.append(63 - (10 + text.size()) % 64, ' ').append("\n");  // the elements start 64-aligned
  return std::string(kNpyMagic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace cukiln
