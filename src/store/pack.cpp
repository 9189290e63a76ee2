#include "store/pack.hpp"

#include <cukiln/error.hpp>
#include <vector>

#include "support/encoding.hpp"
#include "support/tagged.hpp"
#include "support/text.hpp"

namespace cukiln::store {
namespace {

constexpr std::string_view kPackMagic = "cukiln-pack";

struct PackEntry {
  Digest key;
  std::string_view payload;
};

struct PackEntries {
  std::vector<PackEntry> all;
};

}  // namespace
}  // namespace cukiln::store

template <>
struct cukiln::Tags<cukiln::store::PackEntry> {
  static void list(auto field, auto& it) {
    field(1, it.key);
    field(2, it.payload);
  }
};

template <>
struct cukiln::Tags<cukiln::store::PackEntries> {
  static void list(auto field, auto& it) { field(1, it.all); }
};

namespace cukiln::store {
namespace {

void check_pack_magic(std::string_view start, std::string_view name) {
  if (start.size() <= kPackMagic.size() || !start.starts_with(kPackMagic)) {
    throw ArgumentError(formatted("{} is not a cukiln pack, or its start is damaged", name));
  }
  const auto version = static_cast<std::uint8_t>(start[kPackMagic.size()]);
  if (version < 1 || version > kPackVersion) {
    throw ArgumentError(
        formatted("{} is a pack of version {}, but this cukiln reads versions 1 to {}", name,
                  version, kPackVersion));
  }
}

bool take_entries(std::string_view bytes, Pack& pack) {
  const auto entries = from_tagged<PackEntries>(bytes);
  if (!entries) return false;
  for (const PackEntry& entry : entries->all) pack.entries.emplace(entry.key, entry.payload);
  return true;
}

bool take_version1_entries(std::string_view bytes, Pack& pack) {
  std::uint64_t count = 0;
  bool is_whole = encoding::take(bytes, count);
  for (Digest key; is_whole && count > 0; --count) {
    is_whole = encoding::take(bytes, key) && encoding::take(bytes, pack.entries[key]);
  }
  return is_whole;
}

}  // namespace

std::string seal_pack(const Pack& pack) {
  PackEntries entries;
  for (const auto& [key, payload] : pack.entries) entries.all.push_back({key, payload});
  const std::string bytes = to_tagged(entries);
  return std::string(kPackMagic) + encode(kPackVersion, digest_of(bytes)) + bytes;
}

Pack unseal_pack(std::string_view bytes, std::string_view name) {
  check_pack_magic(bytes, name);
  bytes.remove_prefix(kPackMagic.size());
  Pack pack;
  Digest checksum;
  const bool is_whole =
      encoding::take(bytes, pack.version) && encoding::take(bytes, checksum) &&
      checksum == digest_of(bytes) &&
      (pack.version == 1 ? take_version1_entries(bytes, pack) : take_entries(bytes, pack));
  if (!is_whole) throw ArgumentError(formatted("the pack {} is damaged or cut short", name));
  return pack;
}

}  // namespace cukiln::store
