#include "support/type_names.hpp"

#include <cukiln/host_type.hpp>
#include <utility>

namespace cukiln {
namespace {

// The first of each scalar is its usual spelling.
constexpr std::pair<std::string_view, Scalar> kTypes[] = {
    {"bool", Scalar::boolean},
    {"signed char", Scalar::int8},
    {"unsigned char", Scalar::uint8},
    {"char", detail::scalar_of<char>()},  // device code follows the host
    {"char8_t", Scalar::uint8},
    {"short", Scalar::int16},
    {"unsigned short", Scalar::uint16},
    {"char16_t", Scalar::uint16},
    {"int", Scalar::int32},
    {"unsigned int", Scalar::uint32},
    {"char32_t", Scalar::uint32},
    {"long", Scalar::int64},
    {"unsigned long", Scalar::uint64},
    {"long long", Scalar::int64},
    {"unsigned long long", Scalar::uint64},
    {"__half", Scalar::float16},
    {"__nv_bfloat16", Scalar::bfloat16},
    {"float", Scalar::float32},
    {"double", Scalar::float64},
    {"__nv_fp8_e4m3", Scalar::float8_e4m3fn},
    {"__nv_fp8_e5m2", Scalar::float8_e5m2},
    {"cuda::std::complex<float>", Scalar::complex64},
    {"std::complex<float>", Scalar::complex64},
    {"cuComplex", Scalar::complex64},
    {"cuFloatComplex", Scalar::complex64},
    {"cuda::std::complex<double>", Scalar::complex128},
    {"std::complex<double>", Scalar::complex128},
    {"cuDoubleComplex", Scalar::complex128},
};

}  // namespace

std::string_view type_of_scalar(Scalar scalar) {
  for (const auto& [spelling, its_scalar] : kTypes) {
    if (its_scalar == scalar) return spelling;
  }
  return {};
}

Scalar scalar_of_type(std::string_view name) {
  for (const auto& [spelling, scalar] : kTypes) {
    if (spelling == name) return scalar;
  }
  return Scalar::other;
}

}  // namespace cukiln
