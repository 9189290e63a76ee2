// A type of the host or of the device, as far as the argument check compares it.
#pragma once

#include <cstdint>
#include <cukiln/layout.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace cukiln::compile {

struct Type {
  enum class Kind : std::uint8_t {
    unchecked,  ///< It matches everything. Its size may be unknown, and then is 0.
    number,     ///< Of the type `scalar`.
    pointer,    ///< To its one part.
    record,     ///< Its parts are those members that could be found, in order of offset.
    vector,     ///< A record such as `float4` or a complex number, which only groups numbers.
    opaque,     ///< A class whose members can't be seen.
  };
  /// Which other numbers match a number.
  enum class Leeway : std::uint8_t {
    none,
    sign,     ///< An integer of its size: it is a PTX integer, or an enum of `int`'s size.
    storage,  ///< A floating-point number of its size: it is all that a small struct holds.
  };

  Kind kind = Kind::unchecked;
  /// Of one element, if it is an array.
  std::uint64_t size = 0;
  Scalar scalar = Scalar::other;
  Leeway leeway = Leeway::none;
  std::uint64_t count = 1;
  /// A class's `plain_type_name`, or empty if that is unknown.
  std::string name{};
  std::uint64_t alignment = 0;
  std::vector<Type> parts{};
  /// As a part of a record. The host's members have no names.
  std::string member{};
  std::uint64_t offset = 0;

  bool has_members() const { return kind == Kind::record || kind == Kind::vector; }
  /// It is a pointer, or has one among its members.
  bool declares_pointers() const;
  std::uint64_t end() const { return offset + size * count; }

  static auto fields(auto& self) {
    return std::tie(self.kind, self.size, self.scalar, self.leeway, self.count, self.name,
                    self.alignment, self.parts, self.member, self.offset);
  }
};

/// A complex number is a vector, and `Scalar::other` is unchecked.
Type number_type(Scalar scalar);
Type enum_type(Scalar underlying);
Type pointer_type(Type target);

/// A class, by its demangled name and the members that were found, in any order. One that is
/// known by its name, such as `__half2`, is what it stands for. Members that overlap are unchecked.
Type class_type(std::string_view name, std::uint64_t size, std::uint64_t alignment,
                std::vector<Type> members);

/// What a demangled C++ type, or a PTX type, says by itself. Other classes are unchecked.
Type type_named(std::string_view name);

/// A demangled name without what may differ between host and device: namespaces, the suffixes of
/// integers, and `long long` for `long`. The end of a long one is replaced by a digest.
std::string plain_type_name(std::string_view name);

}  // namespace cukiln::compile
