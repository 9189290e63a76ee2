// How bytes are kept in a store, version 1. Numbers are little-endian.
//
//   magic      8 bytes    "cukiln\0" and the version
//   key        16 bytes   the digest that the entry is stored under
//   checksum   16 bytes   the digest of the payload
//   payload    the rest
#pragma once

#include <string>
#include <string_view>

#include "support/digest.hpp"

namespace cukiln::store {

enum class Status { found, absent, damaged, other_version };

struct Lookup {
  Status status = Status::absent;
  std::string payload{};
  /// The digest of the payload.
  Digest checksum{};
};

std::string seal(const Digest& key, std::string_view payload);
Lookup unseal(const Digest& key, std::string entry);

}  // namespace cukiln::store
