#include "runner/check/faults.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "runner/check/places.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

using Coordinates = std::array<std::uint64_t, 3>;

Coordinates coordinates_of(std::uint64_t number, const Dim3& shape) {
  const auto x = static_cast<std::uint64_t>(shape.x);
  const auto y = static_cast<std::uint64_t>(shape.y);
  return {number % x, number / x % y, number / x / y};
}

ThreadPlace place_in_grid(std::uint64_t number, const LaunchConfig& config) {
  const auto threads = static_cast<std::uint64_t>(config.block.x * config.block.y * config.block.z);
  return {coordinates_of(number / threads, config.grid),
          coordinates_of(number % threads, config.block)};
}

// With only as many sides as the shape has.
std::string spelled_coordinates(const Coordinates& at, const Dim3& shape) {
  if (shape.z > 1) return formatted("({}, {}, {})", at[0], at[1], at[2]);
  return shape.y > 1 ? formatted("({}, {})", at[0], at[1]) : std::to_string(at[0]);
}

std::string spelled_thread(const ThreadPlace& place, const LaunchConfig& config) {
  return formatted("{} of block {}", spelled_coordinates(place.thread, config.block),
                   spelled_coordinates(place.block, config.grid));
}

std::uint64_t distance_to(const NamedRegion& region, std::uint64_t address) {
  if (address < region.start) return region.start - address;
  return address - std::min(address, region.start + region.bytes - 1);
}

/// Puts one fault into words.
class Explanation {
 public:
  Explanation(const CheckedPlan& checked, const std::vector<NamedRegion>& regions,
              const RecordedFault& fault, Places& places)
      : checked_(checked),
        fault_(fault),
        launch_(checked.plan.job.launches[fault.launch]),
        site_(checked.code.sites[fault.site]),
        places_(places),
        place_(places.of(site_)),
        region_(region_meant(regions)) {}

  bool is_warning() const {
    return fault_.kind == device::kConflict
               ? fault_.is_fenced
               : fault_.kind == device::kUninitialized && has_unseen_writes(checked_);
  }

  Finding finding(const std::vector<std::uint64_t>& never_written) {
    Finding found{"out-of-bounds", checked_.kernel_names[fault_.launch],
                  place_.file,     place_.line,
                  place_.text,     region_ != nullptr ? region_->name : "",
                  element(),       {place_in_grid(fault_.thread, launch_.config)},
                  fault_.count,    {}};
    if (fault_.kind == device::kConflict) {
      found.kind = "write-conflict";
      found.threads.insert(found.threads.begin(),
                           place_in_grid(fault_.other_thread, launch_.config));
      found.message = conflict(found.threads, never_written);
    } else {
      if (fault_.kind == device::kUninitialized) found.kind = "uninitialized-read";
      found.message =
          formatted("Thread {} {}", spelled_thread(found.threads[0], launch_.config), bad_access());
    }
    if (!place_.called_from.empty()) {
      found.message += formatted("\nThe kernel calls this code at {}.", place_.called_from);
    }
    if (place_.is_guess) {
      found.message +=
          "\nThe compiler moved this access and kept no line for it, so the line above is only "
          "near it. "
          "With \"-G\" in the job's options, it moves none.";
    }
    return found;
  }

 private:
  const ArraySpec* array_of(const NamedRegion& region) const {
    return region.array ? &checked_.plan.job.arrays[*region.array] : nullptr;
  }

  std::uint64_t element_bytes(const NamedRegion& region) const {
    return region.array ? scalar_size(array_of(region)->dtype) : 1;
  }

  // The one that is close by, perhaps but for an unsigned index that went below 0. Failing that,
  // the nearest of the launch's arguments, unless the address is more like a null pointer's.
  const NamedRegion* region_meant(const std::vector<NamedRegion>& regions) const {
    const auto reached = buffers_reached(launch_, checked_.plan.job.arrays);
    const NamedRegion* best = nullptr;
    std::pair<bool, std::uint64_t> least{true, fault_.address / 2};
    for (const auto& region : regions) {
      const auto distance =
          std::min(distance_to(region, fault_.address),
                   distance_to(region, fault_.address - (element_bytes(region) << 32)));
      const std::pair rank{distance > static_cast<std::uint64_t>(device::kGuardBytes), distance};
      if (rank.first && !(region.array && reached.contains(*region.array))) continue;
      if (rank < least) std::tie(best, least) = std::pair(&region, rank);
    }
    return best;
  }

  std::int64_t offset() const { return static_cast<std::int64_t>(fault_.address - region_->start); }

  std::int64_t element() const {
    if (region_ == nullptr) return 0;
    const auto size = static_cast<std::int64_t>(element_bytes(*region_));
    return (offset() < 0 ? offset() - size + 1 : offset()) / size;
  }

  std::string spelled_element() const {
    if (region_ == nullptr) return formatted("the address {:#x}", fault_.address);
    if (!region_->array) return formatted("byte {} of {}", element(), region_->name);
    return formatted("{}[{}]", region_->name, element());
  }

  std::string bad_access() const {
    const bool is_read = site_.effect == ptx::Effect::load || site_.effect == ptx::Effect::copy;
    if (fault_.kind == device::kUninitialized) {
      return formatted(
          "{} {}, which nothing had written.\n{}", is_read ? "read" : "atomically updated",
          spelled_element(),
          is_warning()
              ? "This is only a warning, since code that is not checked may have written it."
              : "If the buffer is meant to start with values, give it an 'init'.");
    }
    const char* verb = is_read ? "read" : "wrote";
    const char* outcome = is_read ? "Such reads gave zeros." : "Such writes were dropped.";
    if (region_ == nullptr) {
      return formatted("{} {}, which is in no buffer or variable.\n{}", verb, spelled_element(),
                       outcome);
    }
    if (fault_.kind == device::kMisaligned) {
      return formatted(
          "{0} {1} at byte {2} of {3}, which is misaligned: the address must be a multiple of "
          "{4}.\n{5}",
          verb, counted(site_.bytes, "byte"), offset(), region_->name, site_.bytes, outcome);
    }
    const auto size = element_bytes(*region_);
    const bool has_wrapped = element() > 0xFFF00000 && element() <= 0xFFFFFFFF;
    return formatted("{} {}{}, but {} has {}.\n{}{}", verb,
                     site_.bytes > size ? formatted("{} bytes at ", site_.bytes) : "",
                     spelled_element(), region_->name,
                     counted(region_->bytes / size, region_->array ? "element" : "byte"),
                     has_wrapped ? "An unsigned index may have gone below 0. " : "", outcome);
  }

  std::string conflict(const std::vector<ThreadPlace>& threads,
                       const std::vector<std::uint64_t>& never_written) {
    std::string other_place;
    if (fault_.other_site)
      other_place = places_.of(checked_.code.sites[*fault_.other_site]).spelled();
    const bool is_same_line = other_place == place_.spelled();
    std::string text = formatted(
        "Thread {} and thread {} stored different values to {}, with no barrier between them.",
        spelled_thread(threads[0], launch_.config), spelled_thread(threads[1], launch_.config),
        spelled_element());
    if (!is_same_line && !other_place.empty())
      text += formatted("\nThe first store is at {}.", other_place);
    if (is_warning()) {
      return text +
             "\nThis is only a warning, since a fence or a release that came between them may "
             "order them.";
    }
    if (checked_.code.has_fences) {
      text +=
          "\nNo fence orders them either. That takes one after the first store, with both threads "
          "in its scope, and then a flag that the second thread waits for.";
    }
    if (!is_same_line) return text + "\nWhichever comes last wins.";
    text +=
        "\nThis line's index sends different threads to the same element, so they overwrite each "
        "other.";
    const ArraySpec* array = region_ != nullptr ? array_of(*region_) : nullptr;
    const auto missed = array != nullptr ? never_written[*region_->array] : 0;
    if (missed == 0) return text;
    return text + formatted(
                      "\nMeanwhile {} of the {} elements of {} were never written: is a stride "
                      "missing from the index, or too small?",
                      missed, array->count, array->name);
  }

  const CheckedPlan& checked_;
  const RecordedFault& fault_;
  const LaunchSpec& launch_;
  const ptx::Site& site_;
  Places& places_;
  Place place_;
  const NamedRegion* region_;
};

// An unrolled loop has many sites on one line.
void merge_finding(std::vector<Finding>& all, Finding finding) {
  const auto key = [](const Finding& one) {
    return std::tie(one.kind, one.file, one.line, one.buffer);
  };
  const auto known = std::ranges::find(all, key(finding), key);
  if (known == all.end()) return all.push_back(std::move(finding));
  finding.count += known->count;
  known->count = finding.count;
  if (finding.element < known->element) *known = std::move(finding);
}

}  // namespace

bool has_unseen_writes(const CheckedPlan& checked) {
  return !checked.linked_kernels.empty() ||
         std::ranges::count(checked.code.unhooked, ptx::Effect::opaque_write, &ptx::Site::effect) >
             0;
}

void explain_faults(const CheckedPlan& checked, const std::vector<NamedRegion>& regions,
                    const std::vector<RecordedFault>& faults,
                    const std::vector<std::uint64_t>& never_written, CheckReport& report) {
  Places places(checked.plan.job);
  for (const auto& fault : faults) {
    Explanation explanation(checked, regions, fault, places);
    merge_finding(explanation.is_warning() ? report.warnings : report.findings,
                  explanation.finding(never_written));
  }
}

std::vector<std::string> list_unchecked(const CheckedPlan& checked) {
  Places places(checked.plan.job);
  std::vector<std::string> sentences;
  for (const auto& site : checked.code.unhooked) {
    const Place place = places.of(site);
    const char* what = site.effect == ptx::Effect::opaque_read    ? "what is read by"
                       : site.effect == ptx::Effect::opaque_write ? "what is read or written by"
                                                                  : "the memory of";
    auto sentence =
        formatted("{}: {} '{}'", place.line > 0 ? place.spelled() : place.file, what, site.opcode);
    if (std::ranges::count(sentences, sentence) == 0) sentences.push_back(std::move(sentence));
  }
  for (const auto& kernel : checked.linked_kernels) {
    sentences.push_back(formatted("the kernel {}, which is in linked code", kernel));
  }
  if (checked.code.has_other_memory) {
    sentences.push_back(formatted("accesses that miss every buffer by more than {}",
                                  readable_size(device::kGuardBytes)));
  }
  return sentences;
}

std::string to_text(const Finding& finding, bool is_warning) {
  return formatted("{}:{}: {}{} in kernel {}, {}\n    {}\n  {}", finding.file, finding.line,
                   is_warning ? "warning: " : "", finding.kind, finding.kernel,
                   counted(finding.count, "time"), finding.text,
                   replaced(finding.message, "\n", "\n  "));
}

}  // namespace cukiln::runner
