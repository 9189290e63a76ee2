#include "runner/arrays/array_kernels.hpp"

#include <algorithm>
#include <utility>

#include "driver/memory.hpp"
#include "runner/arrays/device_sources.hpp"
#include "support/scalar.hpp"
#include "tuning/stopwatch_kernels.hpp"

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
  const std::string code = array_kernels_code() + tuning::kStopwatchCode;
  return jit.program(Source::text("arrays.cu", code, device_headers())).module();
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
  if (is_floating(part_of(array.dtype()))) {
    module_.kernel("fill_uniform")
        .launch(config, array.view(), as_real(uniform.low), as_real(uniform.high), uniform.seed);
  } else {
    const Scalar wide = is_signed_integer(array.dtype()) ? Scalar::int64 : Scalar::uint64;
    module_.kernel("fill_integers")
        .launch(config, array.view(), encode_number(uniform.low, wide),
                encode_number(uniform.high, wide), uniform.seed);
  }
}

void ArrayKernels::fill(const DeviceArray& array, const Normal& normal) const {
  module_.kernel("fill_normal")
      .launch(striding_over(array.view().count), array.view(), normal.mean, normal.deviation,
              normal.seed);
}

void ArrayKernels::fill(const DeviceArray& array, const ArrayFile& file) const {
  if (!file.npy || !file.npy->fortran_order) return upload_elements(array, file);
  const DeviceArray staged(array.dtype(), array.count());
  upload_elements(staged, file);
  device::Sides sides{{}, static_cast<int>(file.npy->shape.size())};
  std::copy(file.npy->shape.begin(), file.npy->shape.end(), sides.length);
  module_.kernel("from_fortran_order")
      .launch(striding_over(array.view().count), array.view(), staged.view(), sides);
  synchronize();
}

void ArrayKernels::poison(const DeviceArray& array, const DeviceArray* expected) const {
  device::Array avoid = array.view();
  avoid.data = expected != nullptr ? expected->view().data : nullptr;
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
    indices.push_back(-1 - static_cast<std::int64_t>(touched.before) / array.view().parts);
  }
  if (touched.after != device::kNowhere) {
    indices.push_back(array.count() +
                      static_cast<std::int64_t>(touched.after) / array.view().parts);
  }
  return indices;
}

std::uint64_t ArrayKernels::count_poison(const DeviceArray& array) const {
  return gather<device::Bits>("count_poison", array.count(), array.view());
}

std::uint64_t ArrayKernels::checksum(const DeviceArray& array) const {
  return gather<device::Bits>("checksum", array.view().count, array.view());
}

tuning::Stopwatch ArrayKernels::stopwatch() const { return tuning::stopwatch_with(module_); }

DeviceArray ArrayKernels::sums_of(const DeviceArray& partials, const Sum& sum) const {
  DeviceArray sums(sum.dtype, element_count(sum.shape));
  module_.kernel("sum_partials")
      .launch(striding_over(32 * sums.view().count), sums.view(), partials.view(), sum.length,
              sum.step * partials.view().parts, is_signed_integer(partials.dtype()));
  synchronize();
  return sums;
}

device::Tally ArrayKernels::find_nans(const DeviceArray& array) const {
  if (array.view().real == device::Real::none) return {};
  return gather<device::Tally>("find_nans", array.count(), array.view());
}

device::Rule ArrayKernels::rule_for(const DeviceArray& got, const DeviceArray& expected,
                                    const ArraySpec& spec) const {
  if (spec.tolerance) return {spec.tolerance->relative, spec.tolerance->absolute};
  // Sums are no more precise than what was added.
  const device::Real precision = real_of(spec.dtype);
  if (precision == device::Real::none) return {};
  return device::default_rule(precision, gather<device::Survey>("survey", got.count(), got.view(),
                                                                expected.view(), precision));
}

void ArrayKernels::compare(const DeviceArray& got, const DeviceArray& expected,
                           const ArraySpec& spec, ArrayReport& report) const {
  if (!spec.sum) return compare_elements(got, expected, spec, report);
  report.sum = spec.sum;
  compare_elements(sums_of(got, *spec.sum), expected, spec, report);
  if (report.mismatches > 0 && spec.starts_poisoned()) report.unwritten = count_poison(got);
}

void ArrayKernels::compare_elements(const DeviceArray& got, const DeviceArray& expected,
                                    const ArraySpec& spec, ArrayReport& report) const {
  const device::Rule rule = rule_for(got, expected, spec);
  const auto tally_from = [&](std::int64_t start) {
    return gather<device::Tally>("compare", got.count(), got.view(), expected.view(), start, rule,
                                 spec.starts_poisoned() && !spec.sum);
  };
  device::Tally rest = tally_from(0);
  report.compared = true;
  report.mismatches = rest.mismatches;
  report.unwritten = rest.unwritten;
  while (rest.mismatches > 0 && report.first_mismatches.size() < kMismatchesShown) {
    const auto index = static_cast<std::int64_t>(rest.first);
    const auto unwritten = std::exchange(rest, tally_from(index + 1)).unwritten;
    report.first_mismatches.push_back(
        {index, got.element_at(index), expected.element_at(index), rest.unwritten < unwritten});
  }
}

}  // namespace cukiln::runner
