#include "worker/nvidia/bundled_headers.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cukiln/error.hpp>
#include <utility>

#include "store/disk_store.hpp"
#include "store/folder.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

namespace fs = std::filesystem;

using HeaderDigests = std::map<std::string, Digest>;

constexpr const char* kManifestName = ".cukiln-manifest";
constexpr int kInstallsPerStore = 2;

struct ManifestLine {
  std::string path;
  Digest digest;

  static auto fields(auto& self) { return std::tie(self.path, self.digest); }
};

store::DiskStore open_store(const CacheFolder& folder) {
  static const Logger silence(LogLevel::off);
  return {{folder.path, folder.max_bytes, folder.is_default}, silence};
}

// It leaves out what it can't read.
HeaderDigests digests_within(const fs::path& folder) {
  HeaderDigests digests;
  std::error_code error;
  for (fs::recursive_directory_iterator item(folder, error), end; !error && item != end;
       item.increment(error)) {
    const std::string name = item->path().native().substr(folder.native().size() + 1);
    if (std::error_code gone; name.starts_with('.') || !item->is_regular_file(gone)) continue;
    if (const auto bytes = read_file(item->path())) digests[name] = digest_of(*bytes);
  }
  return digests;
}

bool agrees_with(const HeaderDigests& manifest, const std::string& name,
                 const std::optional<Digest>& content) {
  const auto listed = manifest.lower_bound(name);
  if (listed == manifest.end()) return !content;
  if (name.ends_with('/')) return !listed->first.starts_with(name);  // a missing folder
  return listed->first == name ? content == listed->second : !content;
}

}  // namespace

Order BundledHeaders::redirected(Order order) const {
  return with_folder(std::move(order), folder_in(store_));
}

Order BundledHeaders::left_out_of(Order order) const {
  return with_folder(std::move(order), "/cukiln/no-bundled-headers");
}

bool BundledHeaders::seem_installed() {
  if (!manifest_) manifest_ = read_manifest();
  return manifest_.has_value();
}

bool BundledHeaders::confirm(std::vector<Dependency>& inputs, const Roots& roots) {
  const std::string folder = folder_in(store_) / "";
  std::vector<std::pair<std::string, std::optional<Digest>>> seen;
  std::erase_if(inputs, [&](const Dependency& input) {
    if (!roots.is_toolkit(input.root)) return false;
    const std::string path = fs::path(roots.folders()[input.root] + input.path).lexically_normal();
    if (!path.starts_with(folder)) return false;
    seen.emplace_back(path.substr(folder.size()), input.content);
    return true;
  });
  if (!manifest_) return false;
  for (const auto& [name, content] : seen) {
    if (!agrees_with(*manifest_, name, content)) return false;
  }
  ::utimensat(AT_FDCWD, folder.c_str(), nullptr, 0);  // its time of last use
  unconfirmed_installs_ = 0;
  return true;
}

void BundledHeaders::install(const Unpack& unpack) {
  manifest_.reset();
  std::vector<std::string> problems;
  for (; store_ < bundle_.stores.size(); ++store_, unconfirmed_installs_ = 0) {
    std::string problem = "they were removed or changed while in use";
    try {
      if (++unconfirmed_installs_ <= kInstallsPerStore) return install_in_current_store(unpack);
    } catch (const std::runtime_error& error) {
      problem = error.what();
    }
    problems.push_back(formatted("in {}: {}", bundle_.stores[store_].path, problem));
  }
  store_ = 0;  // The next order tries them all again.
  throw UnavailableError(formatted(
      "NVRTC's bundled headers can't be kept {}; set CUKILN_CACHE_DIR or TMPDIR to a folder that "
      "can be written and has room",
      joined(problems, "; nor ")));
}

fs::path BundledHeaders::folder_in(std::size_t store) const {
  return store::headers_path(bundle_.stores.at(store).path, bundle_.key);
}

Order BundledHeaders::with_folder(Order order, const std::string& path) const {
  const std::string first = folder_in(0);
  for (auto* folders : {&order.toolchain.include_dirs, &order.recipe.include_dirs}) {
    for (auto& folder : *folders) {
      if (folder.starts_with(first)) folder.replace(0, first.size(), path);
    }
  }
  return order;
}

std::optional<BundledHeaders::Manifest> BundledHeaders::read_manifest() const {
  const auto sealed = read_file(folder_in(store_) / kManifestName);
  if (!sealed || !open_store(bundle_.stores[store_]).is_trusted()) return std::nullopt;
  const auto lines = decode<std::vector<ManifestLine>>(store::unseal(bundle_.key, *sealed).payload);
  if (!lines) return std::nullopt;
  Manifest manifest;
  for (const auto& line : *lines) manifest[line.path] = line.digest;
  return manifest;
}

void BundledHeaders::install_in_current_store(const Unpack& unpack) const {
  const auto is_intact = [&] {
    const auto manifest = read_manifest();
    return manifest && *manifest == digests_within(folder_in(store_));
  };
  const auto fill = [&](const fs::path& folder) {
    const std::size_t count = unpack(folder);
    std::vector<ManifestLine> lines;
    lines.reserve(count);
    for (const auto& [path, digest] : digests_within(folder)) lines.push_back({path, digest});
    // The store may have been cleared meanwhile.
    if (lines.size() != count)
      throw UnavailableError(formatted("{} of {} headers were unpacked", lines.size(), count));
    write_atomically(folder / kManifestName, store::seal(bundle_.key, encode(lines)));
  };
  open_store(bundle_.stores[store_]).keep_headers(bundle_.key, is_intact, fill);
}

}  // namespace cukiln::compile
