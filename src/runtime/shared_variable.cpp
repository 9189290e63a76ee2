#include "runtime/shared_variable.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "driver/memory.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

using Time = VariableAccess::Time;

bool is_visible(const VariableCopy& written, const VariableCopy& copy, VariableRole role) {
  if (&written == &copy || copy.is_separate) return false;
  if (written.is_separate && !(copy.is_of_specialization && role == VariableRole::reads))
    return false;
  return written.written_as && sees_writes(role, *written.written_as);
}

bool has_latest_write(const VariableCopy& copy) { return copy.written_as && !copy.is_superseded; }

// Nothing if the handle means another stream on each thread.
std::optional<CUstream> same_on_every_thread(CUstream stream) {
  return stream == CU_STREAM_PER_THREAD ? std::nullopt : std::optional(stream);
}

// A copy that is written must not take the same value twice, which would undo its own writes.
bool writer_must_take(const VariableCopy& copy, const VariableCopy& source) {
  return source.written_at > copy.taken_at;
}

}  // namespace

VariableCopy* SharedVariable::find(const Image& image) {
  const auto found =
      std::ranges::find(copies_, &image, [](const VariableCopy& copy) { return copy.image.get(); });
  return found == copies_.end() ? nullptr : &*found;
}

VariableCopy& SharedVariable::add(VariableCopy copy) {
  driver::copy_aside(copy.address, host_value_.data(), host_value_.size());
  copy.loaded_at = clock_;
  return copies_.emplace_back(std::move(copy));
}

void SharedVariable::write_all(std::span<const std::byte> bytes, CUstream stream) {
  std::vector<void*> targets;
  for (const VariableCopy& copy : copies_) {
    if (!copy.is_separate) targets.push_back(copy.address);
  }
  driver::copy_to_each(targets, bytes.data(), size_, stream);
  host_value_.assign(bytes.begin(), bytes.end());
  for (VariableCopy* copy : written_) {
    if (!copy->changes_unseen || copy->is_separate) copy->written_as.reset();
  }
  std::erase_if(written_, [](const VariableCopy* copy) { return !copy->written_as; });
}

void SharedVariable::write_one(VariableCopy& copy, std::span<const std::byte> bytes,
                               CUstream stream) const {
  driver::copy(copy.address, bytes.data(), size_, stream);
  copy.is_separate = true;
}

void SharedVariable::separate(VariableCopy& copy, VariableRole role) {
  const VariableCopy& current = current_for(copy, role);
  if (&current != &copy) driver::copy(copy.address, current.address, size_, nullptr);
  copy.is_separate = true;
}

bool SharedVariable::is_written_only_by_variants() const {
  return std::ranges::all_of(written_, &VariableCopy::is_of_variant);
}

const VariableCopy& SharedVariable::current_for(const VariableCopy& copy, VariableRole role) {
  if (role == VariableRole::stores && copy.written_as) return copy;
  const VariableCopy* source = source_for(copy, role);
  const bool is_newer = source != nullptr && source->written_at > copy.written_at;
  return is_newer || (source != nullptr && role == VariableRole::reads) ? *source : copy;
}

void SharedVariable::check(const VariableCopy& copy, const VariableAccess& access) {
  const VariableCopy* source = source_for(copy, access.role);
  if (access.role == VariableRole::reads) {
    if (source == nullptr || !source->changes_unseen || access.time != Time::any) return;
    refuse(copy, formatted("{} may write it at any time", source->label));
  }
  if (source != nullptr && access.time == Time::captured && writer_must_take(copy, *source)) {
    refuse(copy, formatted("a captured kernel that may write it can't first take the value of {}",
                           source->label));
  }
  if (copy.is_separate) return;
  for (const VariableCopy* user : used_unseen_) {
    if (user == &copy || user->is_separate || user->replays_take_from == &copy) continue;
    if (!sees_writes(*user->used_unseen_as, access.role)) continue;
    refuse(copy, formatted("a change would not reach {}, whose copy is in use through its address, "
                           "a CUfunction or a captured graph",
                           user->label));
  }
}

void SharedVariable::prepare(VariableCopy& copy, const VariableAccess& access) {
  VariableCopy* source = source_for(copy, access.role);
  if (access.time != Time::once) {
    if (!copy.used_unseen_as) used_unseen_.push_back(&copy);
    const bool is_same = copy.used_unseen_as.value_or(access.role) == access.role;
    copy.used_unseen_as = is_same ? access.role : VariableRole::unknown;
  }
  if (access.role == VariableRole::reads) {
    if (source != nullptr) take_to_read(copy, *source, access);
    return;
  }
  // It waits, since the next launch of the module may be on another stream.
  if (source != nullptr && writer_must_take(copy, *source)) {
    driver::copy(copy.address, source->address, size_, access.stream);
    copy.taken_at = source->written_at;
  }
  for (VariableCopy* rival : rivals_of(copy, access.role)) {
    rival->is_superseded = !rival->changes_unseen;
  }
  if (!copy.written_as) written_.push_back(&copy);
  copy.written_as = access.role;
  copy.written_at = ++clock_;
  copy.written_on = same_on_every_thread(access.stream);
  copy.is_superseded = false;
  copy.changes_unseen = copy.changes_unseen || access.time != Time::once;
}

std::vector<VariableCopy*> SharedVariable::rivals_of(const VariableCopy& copy, VariableRole role) {
  std::vector<VariableCopy*> rivals;
  for (VariableCopy* other : written_) {
    if (!other->is_superseded && is_visible(*other, copy, role)) rivals.push_back(other);
  }
  return rivals;
}

VariableCopy* SharedVariable::source_for(const VariableCopy& copy, VariableRole role) {
  if (copy.is_separate || (role == VariableRole::reads && has_latest_write(copy))) return nullptr;
  const auto rivals = rivals_of(copy, role);
  if (rivals.size() == 1) return rivals[0];
  if (rivals.size() > 1 && role == VariableRole::stores) return nullptr;  // it starts them all anew
  if (rivals.size() > 1) {
    refuse(copy, formatted("{} and {} may each have written a copy of their own", rivals[0]->label,
                           rivals[1]->label));
  }
  // A module that updates the variable starts from what was stored, even if another did so before.
  VariableCopy* latest = nullptr;
  for (VariableCopy* other : written_) {
    if (role != VariableRole::updates || !is_visible(*other, copy, role)) continue;
    if (latest == nullptr || other->written_at > latest->written_at) latest = other;
  }
  return latest;
}

void SharedVariable::take_to_read(VariableCopy& copy, VariableCopy& source,
                                  const VariableAccess& access) const {
  if (access.time == Time::captured) {
    source.image->keep_forever();
    copy.replays_take_from = &source;
    return driver::queue_copy(copy.address, source.address, size_, access.stream);
  }
  if (copy.taken_at == source.written_at && !source.changes_unseen &&
      (!copy.taken_on || copy.taken_on == same_on_every_thread(access.stream))) {
    return;
  }
  // A load waits for the running kernels, so a write from before it is complete.
  if ((source.written_at <= copy.loaded_at && !source.changes_unseen) || access.time == Time::any) {
    driver::copy(copy.address, source.address, size_, access.stream);
    copy.taken_at = source.written_at;
    copy.taken_on.reset();
    return;
  }
  // A write on another stream may be unfinished, so the next launch has to take the value again.
  driver::queue_copy(copy.address, source.address, size_, access.stream);
  if (source.written_on == access.stream) {
    copy.taken_at = source.written_at;
    copy.taken_on = access.stream;
  }
}

void SharedVariable::refuse(const VariableCopy& copy, const std::string& why) const {
  throw ArgumentError(formatted(
      "cannot use variable '{}' in {}: {}. Get the kernels that share it from one module, "
      "as in program.module({{\"a<1>\", \"b<2>\"}})",
      name_, copy.label, why));
}

}  // namespace cukiln::detail
