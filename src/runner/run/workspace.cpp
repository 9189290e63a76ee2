#include "runner/run/workspace.hpp"

#include <algorithm>
#include <cmath>

#include "driver/memory.hpp"
#include "runner/job/errors.hpp"
#include "runner/job/words.hpp"
#include "runner/report/warning.hpp"
#include "runner/run/binding.hpp"
#include "runner/run/launch_sequence.hpp"
#include "runner/run/output_file.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

DeviceArray allocate(const ArraySpec& spec, Scalar dtype, std::int64_t count) {
  return located(formatted("{} ({})", spec.where, readable_size(count * scalar_size(dtype))),
                 [&] { return DeviceArray(dtype, count); });
}

DeviceArray allocate(const ArraySpec& spec) { return allocate(spec, spec.dtype, spec.count); }

bool has_nan_member(const StructArgument& record) {
  for (const Member& member : record.members.value_or(std::vector<Member>())) {
    if (member.kind != Member::Kind::number) continue;
    const std::size_t size = scalar_size(member.scalar);
    for (std::size_t n = 0; n < member.count; ++n) {
      const auto [real, imaginary] =
          element_from(record.bytes.substr(member.offset + n * size, size), member.scalar);
      if (std::isnan(as_real(real)) || std::isnan(as_real(imaginary))) return true;
    }
  }
  return false;
}

bool has_nan_argument(const LaunchSpec& launch) {
  return std::ranges::any_of(launch.args, [](const ArgumentSpec& argument) {
    if (const auto* number = std::get_if<Number>(&argument)) return std::isnan(as_real(*number));
    const auto* record = std::get_if<StructArgument>(&argument);
    return record != nullptr && has_nan_member(*record);
  });
}

bool expects_reference(const ArraySpec& spec) {
  return spec.expect && std::holds_alternative<Reference>(*spec.expect);
}

}  // namespace

SavedMemory::SavedMemory(void* its_address, std::size_t bytes)
    : address(its_address), copy(Scalar::uint8, static_cast<std::int64_t>(bytes)) {
  driver::copy(copy.data(), address, bytes, nullptr);
}

void SavedMemory::put_back() const { driver::copy(address, copy.data(), copy.bytes(), nullptr); }

Workspace::Workspace(const Plan& plan, const ArrayKernels& kernels, const TimeLimit& limit,
                     Arrays prepared)
    : plan_(plan),
      specs_(plan.job.arrays),
      kernels_(kernels),
      limit_(limit),
      arrays_(std::move(prepared.worked_on)),
      expected_(std::move(prepared.expected)),
      images_(plan.job.launches, specs_),
      reference_images_(plan.job.reference, specs_) {
  remember_variables();
  if (arrays_.empty()) {
    make_arrays();
  } else {
    reset();
  }
}

void Workspace::make_arrays() {
  expected_.resize(specs_.size());
  for (const auto& spec : specs_) arrays_.push_back(allocate(spec));
  initialize();
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    const ArraySpec& spec = specs_[id];
    if (!spec.expect || expects_reference(spec)) continue;
    const DeviceArray& expected =
        expected_[id].emplace(allocate(spec, spec.expected_dtype(), spec.expected_count()));
    located(spec.where + ".expect", [&] { fill(expected, *spec.expect); });
  }
  poison_and_guard();
  if (!plan_.job.reference.empty()) expect_reference();
}

void Workspace::remember_variables() {
  for (const auto& variable : plan_.module.variables()) {
    void* address = nullptr;
    try {
      address = plan_.module.address(variable.name);
    } catch (const DriverError& error) {
      if (error.code() == CUDA_ERROR_NOT_FOUND) continue;  // no code uses it, so it was dropped
      throw;
    }
    variables_.emplace_back(address, variable.size);
  }
}

void Workspace::expect_reference() {
  run(plan_.job.reference);
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    const ArraySpec& spec = specs_[id];
    if (const auto overruns = kernels_.find_overruns(arrays_[id], id); !overruns.empty()) {
      throw ArgumentError(formatted("{}: the reference launches wrote outside it, at index {}",
                                    spec.where, overruns[0]));
    }
    if (!expects_reference(spec)) continue;
    expected_[id] = spec.sum ? kernels_.sums_of(arrays_[id], *spec.sum)
                             : std::exchange(arrays_[id], allocate(spec));
  }
  reset();
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    if (expects_reference(specs_[id])) check_reference_nans(id);
  }
}

// A NaN matches any NaN, so a kernel that shares its reference's mistake would pass.
void Workspace::check_reference_nans(ArrayId id) const {
  const DeviceArray& expected = expected_[id].value();
  const device::Tally nans = kernels_.find_nans(expected);
  if (nans.mismatches == 0) return;
  const std::string message = formatted(
      "{}: the reference launches leave NaN in {} of {}, the first at index {}", specs_[id].where,
      nans.mismatches, counted(expected.count(), specs_[id].sum ? "sum" : "element"), nans.first);
  if (!is_given_nan()) {
    throw ArgumentError(message +
                        ", though the job gives them no NaN. If they skip elements, or read a "
                        "buffer that has no 'init', give that buffer one. If NaN is the right "
                        "result, expect it with a 'formula' or a 'file'");
  }
  if (nans.mismatches == static_cast<std::uint64_t>(expected.count()))
    warn(message + ", so it verifies little");
}

// The arrays must have their initial contents.
bool Workspace::is_given_nan() const {
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    if (!specs_[id].starts_poisoned() && kernels_.find_nans(arrays_[id]).mismatches > 0)
      return true;
  }
  return std::ranges::any_of(plan_.job.reference, has_nan_argument);
}

void Workspace::reset_variables() const {
  for (const auto& variable : variables_) variable.put_back();
}

void Workspace::reset() const {
  reset_variables();
  initialize();
  poison_and_guard();
}

void Workspace::initialize() const {
  for (const auto id : plan_.job.init_order) {
    const ArraySpec& spec = specs_[id];
    const DeviceArray& array = arrays_[id];
    if (spec.init) located(spec.where + ".init", [&] { fill(array, *spec.init); });
    if (!spec.relocations.empty()) located(spec.where + ".init.pointers", [&] { relocate(id); });
    if (!spec.is_global) continue;
    void* variable = plan_.module.address(spec.name);
    driver::copy(spec.init ? variable : array.data(), spec.init ? array.data() : variable,
                 array.bytes(), nullptr);
  }
}

// Neighbours go in one copy, since an array may hold a million pointers.
void Workspace::relocate(ArrayId id) const {
  const auto all = addresses();
  std::size_t start = 0;
  std::string pending;
  for (const auto& relocation : specs_[id].relocations) {
    if (relocation.at != start + pending.size()) {
      if (!pending.empty()) arrays_[id].write(start, std::exchange(pending, {}));
      start = relocation.at;
    }
    pending += bytes_of(relocation, {specs_, all, &images_});
  }
  arrays_[id].write(start, pending);
}

void Workspace::poison_and_guard() const {
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    const bool has_elements_to_avoid = expected_[id] && !specs_[id].sum;
    if (specs_[id].starts_poisoned())
      kernels_.poison(arrays_[id], has_elements_to_avoid ? &*expected_[id] : nullptr);
    kernels_.set_guards(arrays_[id], id);
  }
  synchronize();
}

void Workspace::fill(const DeviceArray& array, const Contents& contents) const {
  if (const auto* values = std::get_if<Values>(&contents)) array.write(0, values->bytes);
  if (const auto* file = std::get_if<ArrayFile>(&contents)) kernels_.fill(array, *file);
  if (const auto* uniform = std::get_if<Uniform>(&contents)) kernels_.fill(array, *uniform);
  if (const auto* normal = std::get_if<Normal>(&contents)) kernels_.fill(array, *normal);
  if (const auto* formula = std::get_if<Formula>(&contents)) fill_from(array, *formula);
}

void Workspace::fill_from(const DeviceArray& array, const Formula& formula) const {
  const Buffer<device::StrayRead> stray(std::vector<device::StrayRead>(1));
  std::vector<Argument> args{array.data(), array.count(), stray};
  for (const auto id : formula.reads) {
    args.emplace_back(arrays_[id].data());
    args.emplace_back(specs_[id].count);
  }
  // A short limit is meant for the kernels under test.
  const Watchdog watchdog({std::max(limit_.time, TimeLimit{}.time), limit_.on_expiry},
                          plan_.job.name + ": " + formula.json_path);
  plan_.formulas.at(formula.json_path).launch_with(striding_over(array.count()), args);
  if (const auto read = stray.download()[0]; read.array != device::kNowhere) {
    const ArraySpec& source = specs_.at(read.array);
    throw ArgumentError(formatted("the formula reads {0}[{1}], but {0} has {2}", source.name,
                                  read.index, counted(source.count, "element")));
  }
}

std::vector<void*> Workspace::addresses() const {
  std::vector<void*> all;
  all.reserve(arrays_.size());
  for (const auto& array : arrays_) all.push_back(array.data());
  return all;
}

const TextureViews& Workspace::images_of(const std::vector<LaunchSpec>& launches) const {
  return &launches == &plan_.job.reference ? reference_images_ : images_;
}

std::vector<Launch> Workspace::bind(const std::vector<LaunchSpec>& launches) const {
  const auto all = addresses();
  std::vector<Launch> bound;
  for (const auto& spec : launches) {
    located(spec.where + ": " + spec.kernel, [&] { plan_.module.kernel(spec.kernel).load(); });
    bound.push_back(bind_launch(plan_, spec, all, &images_of(launches)));
  }
  return bound;
}

void Workspace::run(const std::vector<LaunchSpec>& launches) const {
  const auto bound = bind(launches);
  const bool as_graph = plan_.job.as_graph && &launches == &plan_.job.launches;
  images_of(launches).copy_in(addresses());
  // Waiting for each launch tells which one failed. A dependent one goes with the one before it.
  for (std::size_t next = 0; next < launches.size();) {
    std::string subject = launches[next].where + ": ";
    std::vector<Launch> group;
    do {
      subject += (group.empty() ? "" : " then ") + launches[next].kernel;
      group.push_back(bound[next]);
    } while (++next < launches.size() && (as_graph || launches[next].config.dependent));
    if (as_graph) subject = plan_.job.name + ": the graph of launches";
    const Watchdog watchdog(limit_, subject);
    located(subject, [&] {
      LaunchSequence sequence(std::move(group), as_graph);
      sequence.queue();
      synchronize();
    });
  }
  images_of(launches).copy_out(addresses());
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    if (!specs_[id].is_global) continue;
    driver::copy(arrays_[id].data(), plan_.module.address(specs_[id].name), arrays_[id].bytes(),
                 nullptr);
  }
}

Checksums Workspace::checksums() const {
  Checksums sums;
  for (ArrayId id = 0; id < specs_.size(); ++id) {
    sums.push_back(specs_[id].init && !specs_[id].is_global ? kernels_.checksum(arrays_[id]) : 0);
  }
  for (const auto& variable : variables_) {
    sums.push_back(kernels_.checksum(SavedMemory(variable.address, variable.copy.bytes()).copy));
  }
  return sums;
}

std::vector<SavedMemory> Workspace::save_overwritten_inputs(const Checksums& fresh) const {
  const Checksums now = checksums();
  if (now != fresh) reset();
  std::vector<SavedMemory> saved;
  for (std::size_t n = 0; n < now.size(); ++n) {
    if (now[n] == fresh[n]) continue;
    if (n < arrays_.size()) {
      located(specs_[n].where + ": a copy to restore it from",
              [&] { saved.emplace_back(arrays_[n].data(), arrays_[n].bytes()); });
    } else {
      const SavedMemory& variable = variables_[n - arrays_.size()];
      saved.emplace_back(variable.address, variable.copy.bytes());
    }
  }
  return saved;
}

void Workspace::restore(const std::vector<SavedMemory>& inputs) const {
  for (const auto& input : inputs) input.put_back();
  images_.copy_in(addresses());
}

void Workspace::verify(ArrayId id, ArrayReport& report) const {
  report.overruns = kernels_.find_overruns(arrays_[id], id);
  if (expected_[id]) kernels_.compare(arrays_[id], *expected_[id], specs_[id], report);
}

void Workspace::save(ArrayId id) const {
  const ArraySpec& spec = specs_[id];
  const DeviceArray& array = arrays_[id];
  OutputFile file(spec.save);
  if (has_npy_name(spec.save)) file.write(npy_header(spec.dtype, spec.shape));
  for (std::size_t offset = 0; offset < array.bytes(); offset += kChunkBytes) {
    file.write(array.read(offset, std::min(kChunkBytes, array.bytes() - offset)));
  }
  file.commit();
}

}  // namespace cukiln::runner
