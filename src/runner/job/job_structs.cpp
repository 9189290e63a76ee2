// Struct arguments: from a list of members, which are laid out as in C, or from raw bytes.
#include <algorithm>
#include <bit>
#include <charconv>

#include "runner/job/errors.hpp"
#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

constexpr std::size_t kMaxArgumentBytes = 32764;

struct LaidOut {
  std::string bytes;
  std::size_t alignment = 1;
  std::vector<Member> members{};
  std::vector<Relocation> relocations{};

  void pad_to(std::size_t multiple) {
    bytes.resize((bytes.size() + multiple - 1) / multiple * multiple);
  }

  void append(LaidOut part) {
    pad_to(part.alignment);
    for (auto& member : part.members) {
      member.offset += bytes.size();
      members.push_back(member);
    }
    for (auto& relocation : part.relocations) {
      relocation.at += bytes.size();
      relocations.push_back(std::move(relocation));
    }
    bytes += part.bytes;
    alignment = std::max(alignment, part.alignment);
  }
};

// As `alignas` does, it can only raise the alignment.
LaidOut aligned_as_asked(LaidOut part, const Field& field) {
  const auto asked = field.find("align");
  if (!asked) return part;
  const auto bytes = static_cast<std::size_t>(asked->whole_number(1));
  if (!std::has_single_bit(bytes) || bytes > 4096) asked->fail("expected a power of 2, up to 4096");
  part.alignment = std::max(part.alignment, bytes);
  return part;
}

// Two digits for each byte, with white space anywhere between bytes.
std::string read_hexadecimal(const Field& field) {
  const std::string text = field.text();
  std::string bytes;
  for (auto rest = trimmed(text); !rest.empty(); rest = trimmed(rest.substr(2))) {
    const auto digits = rest.substr(0, 2);
    unsigned char byte = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
    if (read.ptr - digits.data() != 2) {
      field.fail(formatted("expected two hexadecimal digits for byte {}, but found {}",
                           bytes.size(), in_quotes(rest)));
    }
    bytes += static_cast<char>(byte);
  }
  if (bytes.empty()) field.fail("there are no bytes");
  return bytes;
}

LaidOut unchecked(std::string bytes, std::size_t alignment) {
  const Member member{.kind = Member::Kind::bytes, .count = bytes.size()};
  return {std::move(bytes), alignment, {member}};
}

LaidOut pointer_member(const Field& member, const std::vector<ArraySpec>& arrays) {
  LaidOut laid{std::string(sizeof(void*), '\0'), alignof(void*), {{.kind = Member::Kind::pointer}}};
  if (member.at("buffer").raw<std::nullptr_t>() != nullptr) {
    member.allow_keys({"buffer", "align"});
    return laid;
  }
  member.allow_keys({"buffer", "offset", "as", "align"});
  const BufferArgument pointer = read_pointer(member, arrays);
  laid.members[0].scalar = pointee_of(pointer, arrays);
  laid.relocations.push_back({0, pointer});
  return laid;
}

LaidOut number_member(const Field& member) {
  member.allow_keys({"dtype", "value", "align"});
  const Scalar dtype = member.at("dtype").dtype();
  const auto items = member.at("value").one_or_more();
  LaidOut laid{{}, scalar_size(dtype), {{.scalar = dtype, .count = items.size()}}};
  for (const auto& item : items) item.append_element_to(laid.bytes, dtype);
  return laid;
}

LaidOut lay_out_struct(const Field& record, const std::vector<ArraySpec>& arrays);

LaidOut lay_out_member(const Field& member, const std::vector<ArraySpec>& arrays) {
  member.allow_keys(
      {"dtype", "value", "buffer", "offset", "as", "struct", "tensor_map", "bytes", "align"});
  const std::string kind = member.one_of({"dtype", "buffer", "struct", "tensor_map", "bytes"});
  if (kind == "dtype") return number_member(member);
  if (kind == "buffer") return pointer_member(member, arrays);
  member.allow_keys({kind, "align"});
  if (kind == "struct") return lay_out_struct(member, arrays);
  if (kind == "bytes") return unchecked(read_hexadecimal(member.at(kind)), 1);
  LaidOut map = unchecked(std::string(kTensorMapBytes, '\0'), 64);
  map.relocations.push_back({0, read_tensor_map(member.at(kind), arrays)});
  return map;
}

LaidOut lay_out_struct(const Field& record, const std::vector<ArraySpec>& arrays) {
  const Field members = record.at("struct");
  LaidOut whole;
  for (std::size_t n = 0; n < members.size(); ++n) {
    whole.append(aligned_as_asked(lay_out_member(members[n], arrays), members[n]));
  }
  if (whole.bytes.empty()) whole.bytes.resize(1);  // as C++ sizes an empty struct
  whole = aligned_as_asked(std::move(whole), record);
  whole.pad_to(whole.alignment);
  return whole;
}

void read_struct_file(const Field& name, StructArgument& record) {
  const auto path = name.path();
  const ArrayFile file = located(name.where(), [&] { return inspect_array_file(path); });
  if (file.bytes == 0 || file.bytes > kMaxArgumentBytes) {
    name.fail(formatted("{} has {} bytes, but a struct has 1 to {}", path.string(), file.bytes,
                        kMaxArgumentBytes));
  }
  if (file.looks_like_text || has_foreign_name(path)) {
    name.fail(
        formatted("{} seems to hold text or a container, not the raw bytes of a struct; "
                  "give hexadecimal digits as 'bytes'",
                  path.string()));
  }
  located(name.where(),
          [&] { read_elements(file, [&](std::string_view chunk) { record.bytes += chunk; }); });
  record.file = file;
}

}  // namespace

StructArgument read_struct(const Field& record, const std::vector<ArraySpec>& arrays) {
  record.allow_keys({"struct", "align"});
  LaidOut laid = lay_out_struct(record, arrays);
  return {std::move(laid.bytes), std::move(laid.relocations), std::move(laid.members)};
}

StructArgument read_raw_struct(const Field& record, const std::vector<ArraySpec>& arrays) {
  record.allow_keys({"bytes", "file", "pointers"});
  StructArgument raw;
  if (const auto name = record.find("file")) {
    read_struct_file(*name, raw);
  } else {
    raw.bytes = read_hexadecimal(record.at("bytes"));
  }
  raw.relocations = read_named_pointers(record, raw.bytes.size(), arrays);
  return raw;
}

}  // namespace cukiln::runner
