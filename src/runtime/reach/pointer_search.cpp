#include "runtime/reach/pointer_search.hpp"

#include <algorithm>
#include <cstring>
#include <cukiln/error.hpp>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime/reach/slots.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::reach {
namespace {

using compile::Type;

constexpr int kTerabyteBits = 40;
// Along a linked list, the labels would grow without end.
constexpr std::size_t kMaxLabelLength = 48;

std::uint64_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[offset], kWordBytes);
  return word;
}

// As in `end`, `rows.last_` and `inputEnd`, but not `send`.
bool names_an_end(std::string_view label) {
  label = label.substr(0, label.find_last_not_of('_') + 1);
  if (label.ends_with("End") || label.ends_with("Last")) return true;
  const std::string_view word = label.substr(label.find_last_of("._") + 1);
  return word == "end" || word == "last";
}

class PointerSearch {
 public:
  PointerSearch(std::span<Value* const> values, const KnownArrays& arrays, const SearchRules& rules,
                CUstream stream)
      : values_(values), arrays_(arrays), rules_(rules), stream_(stream) {}

  FoundPointers run() && {
    for (Value* value : values_) search_value(*value);
    // The list grows meanwhile, so each pointer is copied out of it.
    for (std::size_t next = 0; next < found_.all.size();) {
      const Pointer pointer = found_.all[next++];
      if (may_lead_to_pointers(pointer)) search_target(pointer);
    }
    for (const Pointer& pointer : found_.all) found_.labels.insert(pointer.label);
    return std::move(found_);
  }

 private:
  /// Some bytes that are searched.
  struct Holder {
    const std::string& label;
    bool points_at_const;
    bool is_indirect;
    std::optional<std::size_t> argument{};
  };

  void search_value(Value& value) {
    const Holder holder{value.name, value.points_at_const, false, value.argument};
    Bytes& bytes = value.bytes;
    bytes.pointers = pointers_in(bytes.before, value.type, holder);
    if (rules_.takes_every_address && !is_floating(value.type.scalar))
      bytes.pointers.merge(pointers_in(bytes.before, unknown_type(), holder));
    for (const auto& entry : bytes.pointers) found_.all.push_back(entry.second);
  }

  // Numbers, and what an argument calls `void`, are bulk data. A pointer in memory whose target is
  // unknown is usually the link of a list or a tree.
  bool may_lead_to_pointers(const Pointer& pointer) const {
    const Type& target = *pointer.target;
    Scalar scalar = target.scalar;
    if (target.kind == Type::Kind::unchecked) {
      if (pointer.array != nullptr) scalar = pointer.array->dtype;
      if (scalar == Scalar::other || scalar_size(scalar) == 1) return pointer.is_indirect;
    } else if (target.kind != Type::Kind::number) {
      return !slots_of(target).empty();
    }
    return rules_.takes_every_address && (scalar == Scalar::int64 || scalar == Scalar::uint64);
  }

  void search_target(const Pointer& pointer) {
    const std::uint64_t stride = stride_of(*pointer.target);
    AddressRange range{pointer.address, pointer.bounds.end};
    if (pointer.bounds.size() > rules_.max_bytes) {
      const auto elements = std::max(rules_.max_bytes / 32 / stride, std::uint64_t{1});
      range.end = std::min(range.end, range.start + elements * stride);
    } else if (pointer.array != nullptr) {
      // With negative strides, an array's elements come before its pointer.
      range.start = pointer.bounds.start + (pointer.address - pointer.bounds.start) % stride;
    }
    auto& searched = searched_[{pointer.target, pointer.address % stride}];
    if (const auto next = searched.upper_bound(range.start); next != searched.end()) {
      if (next->second.contains(range.start)) return;
      range.end = std::min(range.end, next->second.start);
    }
    if (range.size() == 0) return;
    searched.emplace(range.end, range);

    const std::string bytes = read_memory(range, stream_);
    for (auto& [offset, one] : pointers_in(bytes, *pointer.target, {pointer.label, false, true})) {
      if (found_.in_memory.emplace(range.start + offset, one).second)
        found_.all.push_back(std::move(one));
    }
  }

  std::map<std::uint64_t, Pointer> pointers_in(std::string_view bytes, const Type& type,
                                               const Holder& holder) {
    const std::vector<Slot> slots = slots_of(type);
    std::vector<std::string> labels;
    labels.reserve(slots.size());
    for (const Slot& slot : slots) {
      const bool is_long = holder.is_indirect && holder.label.size() >= kMaxLabelLength;
      labels.push_back(is_long ? holder.label : holder.label + slot.member);
      if (slot.target != nullptr) found_.labels.insert(labels.back());
    }
    std::map<std::uint64_t, Pointer> found;
    const std::uint64_t stride = stride_of(type);
    for (std::uint64_t element = 0; element < bytes.size() && !slots.empty(); element += stride) {
      for (std::size_t n = 0; n < slots.size(); ++n) {
        const std::uint64_t offset = element + slots[n].offset;
        if (offset + kWordBytes > bytes.size()) break;
        auto pointer = pointer_for(word_at(bytes, offset), slots[n].target, labels[n], holder);
        if (!pointer) continue;
        found[offset] = std::move(*pointer);
        if (found_.all.size() + found.size() <= rules_.max_pointers) continue;
        throw ArgumentError(
            formatted("'{}' leads to more than {} pointers", labels[n], rules_.max_pointers));
      }
    }
    return found;
  }

  // `target` is null for a word that is not declared as a pointer.
  std::optional<Pointer> pointer_for(std::uint64_t address, const Type* target,
                                     const std::string& label, const Holder& holder) {
    // The driver takes a microsecond to refuse an address, so unlikely words are not asked about.
    const bool is_likely = address >> 32 != 0 &&
                           (!holder.is_indirect || terabytes_.contains(address >> kTerabyteBits));
    if (target != nullptr ? address == 0 : !is_likely) return std::nullopt;

    auto bounds = bounds_at(address, &holder);
    const bool is_named_end = is_end_of_previous(address, label, holder);
    const bool is_end = !bounds || is_named_end;
    const Holder* owner = is_named_end ? nullptr : &holder;
    if (is_end) bounds = bounds_at(address - 1, owner);
    if (!bounds) {
      if (target != nullptr && (!holder.is_indirect || stray_labels_.insert(label).second))
        found_.strays.push_back({label, address, holder.points_at_const, holder.is_indirect});
      return std::nullopt;
    }
    terabytes_.insert(address >> kTerabyteBits);
    return Pointer{address,
                   *bounds,
                   array_at(is_end ? address - 1 : address, owner),
                   target != nullptr ? target : &unknown_type(),
                   label,
                   holder.points_at_const,
                   holder.is_indirect};
  }

  // The end of one array may be the start of the next, and then only its name tells. A known array
  // that nothing else points at is named because of this pointer.
  bool is_end_of_previous(std::uint64_t address, std::string_view label, const Holder& holder) {
    if (rules_.takes_every_address || !names_an_end(label)) return false;
    if (array_at(address, &holder) != nullptr &&
        times_passed(address) <= (holder.is_indirect ? 0 : 1))
      return false;
    const auto ended = bounds_at(address - 1, nullptr);
    return ended && ended->end == address &&
           (times_passed(ended->start) > 0 || std::ranges::any_of(found_.all, [&](const auto& it) {
              return ended->contains(it.address);
            }));
  }

  int times_passed(std::uint64_t address) const {
    int times = 0;
    for (const Value* value : values_) {
      const std::string_view bytes = value->bytes.before;
      for (std::size_t at = 0; at + kWordBytes <= bytes.size(); at += kWordBytes) {
        if (word_at(bytes, at) == address) ++times;
      }
    }
    return times;
  }

  // An array in pageable host memory is no more within reach for being named. With no `holder`,
  // it does not matter which argument an array belongs to.
  const KnownArray* array_at(std::uint64_t address, const Holder* holder) {
    const KnownArray* array = arrays_.at(address);
    const bool is_usable = array != nullptr &&
                           (holder == nullptr || array->bounds(holder->argument)) &&
                           (array->range.size() == 0 || allocation_at(address));
    return is_usable ? array : nullptr;
  }

  std::optional<AddressRange> bounds_at(std::uint64_t address, const Holder* holder) {
    const KnownArray* array = array_at(address, holder);
    return array != nullptr ? array->range : allocation_at(address);
  }

  std::optional<AddressRange> allocation_at(std::uint64_t address) {
    const auto known = allocations_.upper_bound(address);
    if (known != allocations_.end() && known->second.contains(address)) return known->second;
    const auto allocation = driver::allocation_at(address);
    if (allocation) allocations_.emplace(allocation->end, *allocation);
    return allocation;
  }

  std::span<Value* const> values_;
  const KnownArrays& arrays_;
  SearchRules rules_;
  CUstream stream_;
  FoundPointers found_;
  /// Of the strays in device memory, where one stands for all the elements of an array.
  std::set<std::string> stray_labels_;
  /// The allocations so far, by their ends, and the terabytes of address space that they lie in.
  std::map<std::uint64_t, AddressRange> allocations_;
  std::set<std::uint64_t> terabytes_;
  /// The ranges that were searched as elements of a type, at a phase, each by its end.
  std::map<std::pair<const Type*, std::uint64_t>, std::map<std::uint64_t, AddressRange>> searched_;
};

}  // namespace

FoundPointers find_pointers(std::span<Value* const> values, const KnownArrays& arrays,
                            const SearchRules& rules, CUstream stream) {
  return PointerSearch(values, arrays, rules, stream).run();
}

}  // namespace cukiln::reach
