#include "runner/arrays/array_kernels.hpp"

#include <algorithm>
#include <bit>

#include "driver/memory.hpp"
#include "runner/arrays/device_sources.hpp"
#include "support/scalar.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kMismatchesShown = 5;

void upload_elements(const DeviceArray& array, const ArrayFile& file) {
  std::size_t offset = 0;
  read_elements(file, [&](std::string_view chunk) {
    array.write(offset, chunk);
    offset += chunk.size();
  });
}

}  // namespace

LaunchConfig striding_over(std::int64_t count) {
  constexpr std::int64_t kBlock = 256;
  constexpr std::int64_t kMostBlocks = 4096;
  return {.grid = std::min(count / kBlock + 1, kMostBlocks), .block = kBlock};
}

Module array_module(const Jit& jit) {
  return jit.program(Source::text("arrays.cu", array_kernels_code(), device_headers())).module();
}

ArrayKernels::ArrayKernels(const Jit& jit) : module_(array_module(jit)) {}

// The kernel's last parameter points at the result.
template <class Result, class... Args>
Result ArrayKernels::gather(const char* kernel, std::int64_t count, const Args&... args) const {
  static_assert(sizeof(Result) <= sizeof(device::Tally));
  Result result{};
  driver::copy(result_.data(), &result, sizeof result, nullptr);
  module_.kernel(kernel).launch(striding_over(count), args..., static_cast<void*>(result_.data()));
  driver::copy(&result, result_.data(), sizeof result, nullptr);
  return result;
}

void ArrayKernels::fill(const DeviceArray& array, const Uniform& uniform) const {
  const auto config = striding_over(array.view().count);
  if (is_floating(array.dtype())) {
    module_.kernel("fill_uniform")
        .launch(config, array.view(), as_real(uniform.low), as_real(uniform.high), uniform.seed);
  } else {
    const Scalar wide = is_signed_integer(array.dtype()) ? Scalar::int64 : Scalar::uint64;
    module_.kernel("fill_integers")
        .launch(config, array.view(), encode_element(uniform.low, wide),
                encode_element(uniform.high, wide), uniform.seed);
  }
}

void ArrayKernels::fill(const DeviceArray& array, const Normal& normal) const {
  module_.kernel("fill_normal")
      .launch(striding_over(array.view().count), array.view(), normal.mean, normal.deviation,
              normal.seed);
}

void ArrayKernels::fill(const DeviceArray& array, const ArrayFile& file) const {
  if (!file.npy || !file.npy->fortran_order) return upload_elements(array, file);
  const DeviceArray staged(array.dtype(), array.view().count);
  upload_elements(staged, file);
  device::Sides sides{{}, static_cast<int>(file.npy->shape.size())};
  std::copy(file.npy->shape.begin(), file.npy->shape.end(), sides.length);
  module_.kernel("from_fortran_order")
      .launch(striding_over(array.view().count), array.view(), staged.view(), sides);
  synchronize();
}

void ArrayKernels::poison(const DeviceArray& array,
                          const std::optional<DeviceArray>& expected) const {
  device::Array avoid = array.view();
  avoid.data = expected ? expected->view().data : nullptr;
  module_.kernel("fill_poison").launch(striding_over(avoid.count), array.view(), avoid);
}

void ArrayKernels::set_guards(const DeviceArray& array, std::uint64_t salt) const {
  module_.kernel("set_guards").launch(striding_over(device::kGuardBytes), array.view(), salt);
}

std::vector<std::int64_t> ArrayKernels::find_overruns(const DeviceArray& array,
                                                      std::uint64_t salt) const {
  const auto touched =
      gather<device::Touched>("check_guards", device::kGuardBytes, array.view(), salt);
  std::vector<std::int64_t> indices;
  if (touched.before != device::kNowhere) {
    indices.push_back(-1 - static_cast<std::int64_t>(touched.before));
  }
  if (touched.after != device::kNowhere) {
    indices.push_back(array.view().count + static_cast<std::int64_t>(touched.after));
  }
  return indices;
}

std::uint64_t ArrayKernels::checksum(const DeviceArray& array) const {
  return gather<device::Bits>("checksum", array.view().count, array.view());
}

void ArrayKernels::stall(std::chrono::microseconds time) const {
  constexpr std::int64_t kCyclesPerMicrosecond = 2000;
  module_.kernel("stall").launch({}, time.count() * kCyclesPerMicrosecond);
}

void ArrayKernels::read_through(void* memory, std::size_t bytes) const {
  const auto vectors = static_cast<std::int64_t>(bytes / 16);
  module_.kernel("read_through").launch(striding_over(vectors), memory, vectors);
}

// The absolute part shrinks with the data, or zeros would pass for an array of tiny numbers.
Tolerance ArrayKernels::default_tolerance(const DeviceArray& expected) const {
  const Scalar dtype = expected.dtype();
  if (!is_floating(dtype)) return {};
  const Tolerance usual = dtype == Scalar::float16    ? Tolerance{2e-3, 1e-3}
                          : dtype == Scalar::bfloat16 ? Tolerance{1.6e-2, 8e-3}
                          : dtype == Scalar::float32  ? Tolerance{1e-5, 1e-6}
                                                      : Tolerance{1e-12, 1e-13};
  const auto largest = gather<device::Bits>("find_largest", expected.view().count, expected.view());
  return {usual.relative, usual.absolute * std::min(std::bit_cast<double>(largest), 1.0)};
}

void ArrayKernels::compare(const DeviceArray& got, const DeviceArray& expected,
                           const ArraySpec& spec, ArrayReport& report) const {
  const Tolerance tolerance = spec.tolerance ? *spec.tolerance : default_tolerance(expected);
  const auto tally_from = [&](std::int64_t start) {
    return gather<device::Tally>("compare", spec.count, got.view(), expected.view(), start,
                                 tolerance.relative, tolerance.absolute, spec.starts_poisoned());
  };
  device::Tally rest = tally_from(0);
  report.compared = true;
  report.mismatches = rest.mismatches;
  report.unwritten = rest.unwritten;
  while (rest.mismatches > 0 && report.first_mismatches.size() < kMismatchesShown) {
    const auto index = static_cast<std::int64_t>(rest.first);
    const auto unwritten = std::exchange(rest, tally_from(index + 1)).unwritten;
    report.first_mismatches.push_back({index, decode_element(got.bits_at(index), spec.dtype),
                                       decode_element(expected.bits_at(index), spec.dtype),
                                       rest.unwritten < unwritten});
  }
}

}  // namespace cukiln::runner
