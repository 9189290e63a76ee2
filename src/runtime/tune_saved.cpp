#include "runtime/tune_saved.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "driver/memory.hpp"
#include "runtime/reach/values.hpp"

namespace cukiln::detail {

void SavedRanges::add(driver::AddressRange range) {
  if (range.size() == 0) return;
  const auto first = ranges_.upper_bound(range.start);
  auto last = first;
  for (; last != ranges_.end() && last->second.range.start < range.end; ++last) {
    const driver::AddressRange& old = last->second.range;
    if (old.start <= range.start && range.end <= old.end) return;
    range = {std::min(range.start, old.start), std::max(range.end, old.end)};
  }
  Saved merged{range, reach::read_memory(range, stream_)};
  const auto overlay = [&](std::string Saved::*contents) {
    for (auto old = first; old != last; ++old) {
      const std::string& bytes = old->second.*contents;
      if (bytes.empty()) continue;
      if ((merged.*contents).empty()) merged.*contents = merged.initial;
      (merged.*contents).replace(old->second.range.start - range.start, bytes.size(), bytes);
    }
  };
  overlay(&Saved::initial);
  overlay(&Saved::expected);
  if (downloaded_.size() < range.size()) downloaded_.resize(range.size());
  ranges_.erase(first, last);
  ranges_.emplace(range.end, std::move(merged));
}

std::span<char> SavedRanges::contents_now(Saved& saved) {
  const std::size_t size = saved.initial.size();
  driver::copy(downloaded_.data(), reinterpret_cast<void*>(saved.range.start), size, stream_);
  saved.is_changed = std::string_view(downloaded_.data(), size) != saved.initial;
  return {downloaded_.data(), size};
}

void SavedRanges::inspect(const std::function<void(Saved&, std::span<char>)>& visit) {
  for (auto& [end, saved] : ranges_) visit(saved, contents_now(saved));
}

void SavedRanges::queue_restore() {
  for (auto& [end, saved] : ranges_) {
    if (!saved.is_changed) continue;
    if (saved.device_copy.size() == 0) {
      Buffer<char> copy(saved.initial.size());
      copy.upload(saved.initial, stream_);
      saved.device_copy = std::move(copy);
    }
    driver::queue_copy(reinterpret_cast<void*>(saved.range.start), saved.device_copy.data(),
                       saved.initial.size(), stream_);
  }
}

void SavedRanges::put_back() {
  for (auto& [end, saved] : ranges_) {
    contents_now(saved);
    if (!std::exchange(saved.is_changed, false)) continue;
    driver::copy(reinterpret_cast<void*>(saved.range.start), saved.initial.data(),
                 saved.initial.size(), stream_);
  }
}

}  // namespace cukiln::detail
