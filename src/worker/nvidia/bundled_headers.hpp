// The headers that NVRTC carries inside it, unpacked into a folder of a disk store.
//
// That folder may be evicted, cleared or damaged at any time. So it holds a manifest, with the
// digest of each header, and what a compile read there is compared with that afterwards. A compile
// that passes saw the bundle exactly as NVRTC has it. The cache's keys cover NVRTC's build, so its
// artifact need not list those files, and stays a hit when the folder is gone.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "request/inputs.hpp"
#include "request/order.hpp"

namespace cukiln::compile {

class BundledHeaders {
 public:
  /// As `Nvrtc::unpack_headers`.
  using Unpack = std::function<std::size_t(const std::string& folder)>;

  explicit BundledHeaders(HeaderBundle bundle) : bundle_(std::move(bundle)) {}

  /// With the bundle's include folders in the store that is in use.
  Order redirected(Order order) const;
  /// With those folders at a path that does not exist.
  Order left_out_of(Order order) const;

  /// Whether the store that is in use has had the folder. Only `confirm` tells that it is whole.
  bool seem_installed();

  /// Removes the look-ups in the bundle from a compile's inputs. False if one of them did not find
  /// what the bundle has: the compile is then void, and must be repeated after `install`.
  bool confirm(std::vector<Dependency>& inputs, const Roots& roots);

  /// Makes the folder whole, in the store that is in use or else in a later one. A store that loses
  /// it twice with no compile confirmed is given up. Throws `UnavailableError` if none is left.
  void install(const Unpack& unpack);

 private:
  /// By path from the folder.
  using Manifest = std::map<std::string, Digest>;

  std::filesystem::path folder_in(std::size_t store) const;
  Order with_folder(Order order, const std::string& path) const;
  std::optional<Manifest> read_manifest() const;
  void install_in_current_store(const Unpack& unpack) const;

  HeaderBundle bundle_;
  std::size_t store_ = 0;
  int unconfirmed_installs_ = 0;
  std::optional<Manifest> manifest_;
};

}  // namespace cukiln::compile
