#include "store/envelope.hpp"

#include <utility>

#include "support/encoding.hpp"

namespace cukiln::store {
namespace {

constexpr std::string_view kMagic("cukiln\0\1", 8);
constexpr std::size_t kHeaderBytes = kMagic.size() + 2 * sizeof(Digest);

std::string header_for(const Digest& key, const Digest& checksum) {
  return std::string(kMagic) + encode(key, checksum);
}

}  // namespace

std::string seal(const Digest& key, std::string_view payload) {
  return header_for(key, digest_of(payload)).append(payload);
}

Lookup unseal(const Digest& key, std::string entry) {
  if (entry.size() < kHeaderBytes || !entry.starts_with(kMagic.substr(0, kMagic.size() - 1))) {
    return {Status::damaged, {}};
  }
  if (!entry.starts_with(kMagic)) return {Status::other_version, {}};
  const Digest checksum = digest_of(std::string_view(entry).substr(kHeaderBytes));
  if (!entry.starts_with(header_for(key, checksum))) return {Status::damaged, {}};
  entry.erase(0, kHeaderBytes);
  return {Status::found, std::move(entry), checksum};
}

}  // namespace cukiln::store
