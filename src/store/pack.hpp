// Many payloads in one file.
//
//   magic      12 bytes   "cukiln-pack" and the version
//   checksum   16 bytes   the digest of the rest
//   entries    version 2: a message of support/tagged.hpp, whose field 1 is repeated, and has a key
//                         (1) and a payload (2)
//              version 1: a list of a key and a payload, as in support/encoding.hpp
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "support/digest.hpp"

namespace cukiln::store {

constexpr std::uint8_t kPackVersion = 2;

struct Pack {
  /// That of the file that it was read from. It decides the keys and the payloads too.
  std::uint8_t version = kPackVersion;
  std::map<Digest, std::string> entries;
};

std::string seal_pack(const Pack& pack);

/// Throws `ArgumentError`, naming `name`, unless `bytes` is a whole pack of a known version.
Pack unseal_pack(std::string_view bytes, std::string_view name);

}  // namespace cukiln::store
