// Pointers into a job's buffers: as arguments, in arrays, and within raw bytes.
#include <algorithm>

#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::int64_t kMaxPointers = std::int64_t{1} << 20;

std::int64_t number_or(const Field& object, std::string_view key, std::int64_t usual) {
  const auto field = object.find(key);
  return field ? field->whole_number(0) : usual;
}

// Like a pointer of C's, it may be just past the last element.
void check_offset(const Field& field, const BufferArgument& pointer, const ArraySpec& array) {
  if (pointer.offset > array.count) {
    field.fail(formatted("the offset {} is past the end of {}, which has {}", pointer.offset,
                         in_quotes(array.name), counted(array.count, "element")));
  }
  const std::size_t bytes = pointer.offset * scalar_size(array.dtype);
  const Scalar element = pointer.as.value_or(array.dtype);
  if (element != Scalar::other && bytes % scalar_size(element) != 0) {
    field.fail(formatted("an offset of {} is misaligned for {}", counted(bytes, "byte"),
                         scalar_name(element)));
  }
}

std::size_t size_of(const Relocation& relocation) {
  return std::holds_alternative<BufferArgument>(relocation.target) ? sizeof(void*)
                                                                   : kTensorMapBytes;
}

Relocation read_named_pointer(const Field& item, std::size_t size,
                              const std::vector<ArraySpec>& arrays) {
  if (item.raw<Node::Object>() == nullptr)
    item.fail(R"(expected a pointer with its place in bytes, as in {"at": 8, "buffer": "x"})");
  item.allow_keys({"at", "buffer", "offset", "as", "tensor_map"});
  const Field at = item.at("at");
  Relocation relocation{static_cast<std::size_t>(at.whole_number(0)), {}};
  std::size_t alignment = alignof(void*);
  if (item.one_of({"buffer", "tensor_map"}) == "buffer") {
    relocation.target = read_pointer(item, arrays);
  } else {
    item.allow_keys({"at", "tensor_map"});
    relocation.target = read_tensor_map(item.at("tensor_map"), arrays);
    alignment = 64;
  }
  if (relocation.at % alignment != 0)
    at.fail(formatted("is in bytes, and must be a multiple of {}", alignment));
  if (relocation.at + size_of(relocation) > size) {
    at.fail(formatted("{} bytes at {} do not fit in {}", size_of(relocation), relocation.at,
                      counted(size, "byte")));
  }
  return relocation;
}

}  // namespace

std::optional<ArrayId> find_buffer(std::string_view name, const std::vector<ArraySpec>& arrays) {
  for (ArrayId id = 0; id < arrays.size(); ++id) {
    if (!arrays[id].is_global && arrays[id].name == name) return id;
  }
  return std::nullopt;
}

std::vector<std::string> buffer_names(const std::vector<ArraySpec>& arrays) {
  std::vector<std::string> names;
  for (const auto& array : arrays) {
    if (!array.is_global) names.push_back(array.name);
  }
  return names;
}

ArrayId read_buffer_name(const Field& field, const std::vector<ArraySpec>& arrays) {
  const std::string name = field.text();
  if (const auto id = find_buffer(name, arrays)) return *id;
  field.fail("unknown buffer " + in_quotes(name) + suggestion(name, buffer_names(arrays)));
}

BufferArgument read_pointer(const Field& pointer, const std::vector<ArraySpec>& arrays) {
  BufferArgument read{read_buffer_name(pointer.at("buffer"), arrays),
                      number_or(pointer, "offset", 0)};
  if (const auto as = pointer.find("as"))
    read.as = trimmed(as->text()) == "void" ? Scalar::other : as->dtype();
  check_offset(pointer, read, arrays[read.array]);
  return read;
}

Scalar pointee_of(const BufferArgument& pointer, const std::vector<ArraySpec>& arrays) {
  return pointer.as.value_or(arrays[pointer.array].dtype);
}

std::int64_t count_pointers(const Field& list) {
  std::int64_t total = 0;
  for (std::size_t n = 0; n < list.size(); ++n) {
    const bool is_object = list[n].raw<Node::Object>() != nullptr;
    const std::int64_t count = is_object ? number_or(list[n], "count", 1) : 1;
    if (count > kMaxPointers - total)
      list[n].fail(formatted("an array may have {} pointers", kMaxPointers));
    total += count;
  }
  return total;
}

std::vector<Relocation> read_pointer_array(const Field& list,
                                           const std::vector<ArraySpec>& arrays) {
  std::vector<Relocation> relocations;
  std::size_t position = 0;
  const auto add = [&](const BufferArgument& pointer) {
    relocations.push_back({sizeof(void*) * position++, pointer});
  };
  for (std::size_t n = 0; n < list.size(); ++n) {
    const Field item = list[n];
    if (item.raw<std::nullptr_t>() != nullptr) {
      ++position;
    } else if (item.raw<Node::Object>() == nullptr) {
      add({read_buffer_name(item, arrays)});
    } else {
      item.allow_keys({"buffer", "offset", "as", "count", "stride"});
      BufferArgument pointer = read_pointer(item, arrays);
      const ArraySpec& array = arrays[pointer.array];
      const bool repeats = item.find("count") || item.find("stride");
      const std::int64_t count = repeats ? item.at("count").whole_number(0) : 1;
      // A longer stride fails the check all the same, and must not overflow before it.
      const std::int64_t stride =
          repeats ? std::min(item.at("stride").whole_number(0), std::int64_t{1} << 62) : 0;
      for (std::int64_t done = 0; done < count; ++done, pointer.offset += stride) {
        check_offset(item, pointer, array);
        add(pointer);
      }
    }
  }
  return relocations;
}

std::vector<Relocation> read_named_pointers(const Field& holder, std::size_t size,
                                            const std::vector<ArraySpec>& arrays) {
  std::vector<Relocation> relocations;
  for (const auto& item : holder.items_at("pointers")) {
    relocations.push_back(read_named_pointer(item, size, arrays));
  }
  std::sort(relocations.begin(), relocations.end(),
            [](const Relocation& a, const Relocation& b) { return a.at < b.at; });
  for (std::size_t n = 1; n < relocations.size(); ++n) {
    if (relocations[n - 1].at + size_of(relocations[n - 1]) <= relocations[n].at) continue;
    holder.at("pointers").fail(formatted("two of them overlap at byte {}", relocations[n].at));
  }
  return relocations;
}

std::set<ArrayId> buffers_reached(const LaunchSpec& launch, const std::vector<ArraySpec>& arrays) {
  std::vector<ArrayId> pending;
  const auto follow = [&](const std::vector<Relocation>& relocations) {
    for (const auto& relocation : relocations) pending.push_back(relocation.array());
  };
  for (const auto& arg : launch.args) {
    if (const auto* pointer = std::get_if<BufferArgument>(&arg)) pending.push_back(pointer->array);
    if (const auto* map = std::get_if<TensorMapArgument>(&arg)) pending.push_back(map->array);
    if (const auto* record = std::get_if<StructArgument>(&arg)) follow(record->relocations);
  }
  for (const auto& array : arrays) {
    if (array.is_global) follow(array.relocations);
  }
  std::set<ArrayId> reached;
  while (!pending.empty()) {
    const ArrayId id = pending.back();
    pending.pop_back();
    if (reached.insert(id).second) follow(arrays[id].relocations);
  }
  return reached;
}

}  // namespace cukiln::runner
