#include "request/type.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "support/digest.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"
#include "support/type_names.hpp"

namespace cukiln::compile {
namespace {

Type vector_type(std::string_view name, Scalar element, std::uint64_t length) {
  Type type{Type::Kind::vector, length * scalar_size(element)};
  type.name = name;
  for (std::uint64_t at = 0; at < length; ++at) {
    Type& part = type.parts.emplace_back(number_type(element));
    part.member = "xyzw"[at];
    part.offset = at * part.size;
  }
  return type;
}

// As in `uint3` and `double4_32a`.
std::optional<Type> builtin_vector_named(std::string_view name) {
  static constexpr std::pair<std::string_view, Scalar> kElements[] = {
      {"char", Scalar::int8},        {"uchar", Scalar::uint8},   {"short", Scalar::int16},
      {"ushort", Scalar::uint16},    {"int", Scalar::int32},     {"uint", Scalar::uint32},
      {"long", Scalar::int64},       {"ulong", Scalar::uint64},  {"longlong", Scalar::int64},
      {"ulonglong", Scalar::uint64}, {"float", Scalar::float32}, {"double", Scalar::float64},
  };
  std::string_view stem = name;
  if (stem.ends_with("4_16a") || stem.ends_with("4_32a")) stem.remove_suffix(4);
  if (stem.empty() || stem.back() < '1' || stem.back() > '4') return std::nullopt;
  for (const auto& [prefix, element] : kElements) {
    if (prefix == stem.substr(0, stem.size() - 1))
      return vector_type(name, element, static_cast<std::uint64_t>(stem.back() - '0'));
  }
  return std::nullopt;
}

// The classes of the toolkit, CUTLASS, PyTorch and Eigen that stand for numbers.
std::optional<Type> class_named(std::string_view name) {
  struct Known {
    std::string_view name;
    Scalar element;
    std::uint64_t length = 1;
  };
  static constexpr Known kClasses[] = {
      {"__half", Scalar::float16},
      {"half", Scalar::float16},
      {"half_t", Scalar::float16},
      {"Half", Scalar::float16},
      {"__half2", Scalar::float16, 2},
      {"__nv_bfloat16", Scalar::bfloat16},
      {"bfloat16", Scalar::bfloat16},
      {"bfloat16_t", Scalar::bfloat16},
      {"BFloat16", Scalar::bfloat16},
      {"__nv_bfloat162", Scalar::bfloat16, 2},
      {"__nv_fp8_e4m3", Scalar::float8_e4m3fn},
      {"float_e4m3_t", Scalar::float8_e4m3fn},
      {"Float8_e4m3fn", Scalar::float8_e4m3fn},
      {"__nv_fp8x2_e4m3", Scalar::float8_e4m3fn, 2},
      {"__nv_fp8x4_e4m3", Scalar::float8_e4m3fn, 4},
      {"__nv_fp8_e5m2", Scalar::float8_e5m2},
      {"float_e5m2_t", Scalar::float8_e5m2},
      {"Float8_e5m2", Scalar::float8_e5m2},
      {"__nv_fp8x2_e5m2", Scalar::float8_e5m2, 2},
      {"__nv_fp8x4_e5m2", Scalar::float8_e5m2, 4},
      {"complex<float>", Scalar::float32, 2},
      {"complex<double>", Scalar::float64, 2},
      {"complex<__half>", Scalar::float16, 2},
      {"complex<__nv_bfloat16>", Scalar::bfloat16, 2},
      {"dim3", Scalar::uint32, 3},
  };
  for (const auto& [known, element, length] : kClasses) {
    if (known == name)
      return length == 1 ? number_type(element) : vector_type(name, element, length);
  }
  if (constexpr std::string_view kAtomic = "atomic<"; name.starts_with(kAtomic)) {
    name.remove_prefix(kAtomic.size());
    const Scalar held = scalar_of_type(name.substr(0, name.find_first_of(",>")));
    if (held != Scalar::other) return number_type(held);
  }
  return builtin_vector_named(name);
}

// `.b32` says only a size, and the compiler writes `.u32` for an `int` too.
Type ptx_type_named(std::string_view name) {
  const std::string bits(name.substr(std::min<std::size_t>(name.size(), 2)));
  const bool is_integer = name.starts_with(".u") || name.starts_with(".s");
  if (!is_integer && !name.starts_with(".f")) return {};
  for (auto at = static_cast<int>(Scalar::int8); at <= static_cast<int>(Scalar::float64); ++at) {
    if (scalar_name(static_cast<Scalar>(at)) != (is_integer ? "uint" : "float") + bits) continue;
    Type type = number_type(static_cast<Scalar>(at));
    if (is_integer) type.leeway = Type::Leeway::sign;
    return type;
  }
  return {};
}

std::string_view without_qualifiers(std::string_view name) {
  if (name.starts_with("const ")) name.remove_prefix(6);
  for (const std::string_view qualifier : {" restrict", " volatile", " const"}) {
    if (name.ends_with(qualifier)) name.remove_suffix(qualifier.size());
  }
  return name;
}

// Those of a union, or a derived class's in the padding of a member.
std::vector<Type> without_overlaps(std::vector<Type> members) {
  std::ranges::stable_sort(members, {}, &Type::offset);
  std::vector<Type> parts;
  for (Type& member : members) {
    const bool is_in_padding =
        !parts.empty() && parts.back().has_members() && parts.back().count == 1 &&
        member.offset >= parts.back().offset + parts.back().parts.back().end();
    if (parts.empty() || member.offset >= parts.back().end() || is_in_padding) {
      parts.push_back(std::move(member));
    } else {
      const std::uint64_t start = parts.back().offset;
      parts.back() = {.size = std::max(parts.back().end(), member.end()) - start, .offset = start};
    }
  }
  return parts;
}

}  // namespace

bool Type::declares_pointers() const {
  return kind == Kind::pointer || std::ranges::any_of(parts, &Type::declares_pointers);
}

Type number_type(Scalar scalar) {
  if (scalar == Scalar::other) return {};
  if (is_complex(scalar)) return vector_type(scalar_name(scalar), part_of(scalar), 2);
  return {Type::Kind::number, scalar_size(scalar), scalar};
}

Type enum_type(Scalar underlying) {
  Type type = number_type(underlying);
  if (type.size == sizeof(int)) type.leeway = Type::Leeway::sign;
  return type;
}

Type pointer_type(Type target) {
  Type type{Type::Kind::pointer, sizeof(void*)};
  type.parts.push_back(std::move(target));
  return type;
}

Type class_type(std::string_view name, std::uint64_t size, std::uint64_t alignment,
                std::vector<Type> members) {
  Type type{members.empty() ? Type::Kind::opaque : Type::Kind::record, size};
  type.name = plain_type_name(name);
  if (auto known = class_named(type.name); known && known->size == size) return std::move(*known);
  type.alignment = alignment;
  type.parts = without_overlaps(std::move(members));
  if (type.parts.size() == 1 && type.parts[0].size == size &&
      (type.parts[0].scalar == Scalar::uint8 || type.parts[0].scalar == Scalar::uint16)) {
    type.parts[0].leeway = Type::Leeway::storage;
  }
  return type;
}

Type type_named(std::string_view name) {
  if (name.starts_with('.')) return ptx_type_named(name);
  std::uint64_t count = 1;
  while (name.ends_with(']') && contains(name, "[")) {
    const std::size_t open = name.rfind('[');
    count *= parse_unsigned(name.substr(open + 1, name.size() - open - 2)).value_or(1);
    name = trimmed(name.substr(0, open));
  }
  const bool points_at_array = name.ends_with("(*)");  // as in `float (*) [4]`
  if (points_at_array) name = trimmed(name.substr(0, name.rfind('(')));
  name = without_qualifiers(name);
  // A loop, since the stars of a damaged name could be more than the stack holds.
  constexpr int kMaxStars = 8;
  int stars = 0;
  for (; (name.ends_with('*') || name.ends_with('&')) && stars < kMaxStars; ++stars) {
    name = without_qualifiers(name.substr(0, name.size() - 1));
  }
  Type type = number_type(scalar_of_type(name));
  if (type.kind == Type::Kind::unchecked) type = class_named(plain_type_name(name)).value_or(type);
  while (stars-- > 0) type = pointer_type(std::move(type));
  type.count = std::max<std::uint64_t>(count, 1);
  if (points_at_array) return pointer_type(std::move(type));
  return type;
}

std::string plain_type_name(std::string_view name) {
  constexpr std::size_t kMaxLength = 160;
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string text;
  std::vector<std::size_t> starts{0};  // of the name so far, within each open bracket
  for (std::size_t at = 0; at < name.size(); ++at) {
    const char c = name[at];
    if (name.substr(at).starts_with("::") && !text.ends_with('>')) {
      text.resize(std::min(text.size(), starts.back()));
      ++at;
    } else if (is_word_char(c)) {
      std::size_t end = at;
      while (end < name.size() && is_word_char(name[end])) ++end;
      const std::string_view word = name.substr(at, end - at);
      text += is_digit(c) ? word.substr(0, word.find_last_not_of("ul") + 1) : word;
      at = end - 1;
    } else if (!name.substr(at).starts_with(" >")) {
      text += c;
      if (contains("<({", {&c, 1})) starts.push_back(text.size());
      if (contains(">)}", {&c, 1}) && starts.size() > 1) starts.pop_back();
      if (text.ends_with(", ")) starts.back() = text.size();
    }
  }
  text = replaced(text, "long long", "long");
  if (text.size() <= kMaxLength) return text;
  return formatted("{}...{}", text.substr(0, kMaxLength), digest_of(text).hex().substr(0, 16));
}

}  // namespace cukiln::compile
