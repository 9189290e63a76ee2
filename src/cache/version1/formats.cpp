#include "cache/version1/formats.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cache/portable_key.hpp"
#include "cache/version1/layout.hpp"
#include "cache/version1/option_strings.hpp"
#include "ptx/outline.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace cukiln::compile::version1 {
namespace {

// Each value, at the number that stands for it.
constexpr std::array kFormats{
    Linked::Format::cuda,   Linked::Format::ptx,    Linked::Format::cubin,  Linked::Format::fatbin,
    Linked::Format::lto_ir, Linked::Format::object, Linked::Format::library};
constexpr std::array kKinds{Param::Kind::number, Param::Kind::integer, Param::Kind::word,
                            Param::Kind::pointer, Param::Kind::record};
constexpr std::array kScalars{Scalar::other,   Scalar::boolean, Scalar::int8,    Scalar::int16,
                              Scalar::int32,   Scalar::int64,   Scalar::uint8,   Scalar::uint16,
                              Scalar::uint32,  Scalar::uint64,  Scalar::float16, Scalar::bfloat16,
                              Scalar::float32, Scalar::float64};

template <class To>
std::vector<To> headers_as(const auto& headers) {
  std::vector<To> converted;
  converted.reserve(headers.size());
  for (const auto& header : headers) converted.push_back({header.name, header.code});
  return converted;
}

std::optional<CompiledKernel> kernel_from(layout::Kernel& old) {
  CompiledKernel kernel;
  kernel.symbol = std::move(old.symbol);
  kernel.names = std::move(old.names);
  kernel.is_specialization = old.is_specialization;
  for (layout::Param& it : old.params) {
    if (it.kind >= kKinds.size() || it.scalar >= kScalars.size()) return std::nullopt;
    kernel.params.push_back(
        {std::move(it.name), std::move(it.type), it.size, kKinds[it.kind], kScalars[it.scalar]});
  }
  kernel.resources = {old.registers, old.shared_bytes, old.local_bytes, old.spill_bytes};
  kernel.max_block = std::move(old.max_block);
  kernel.required_block = std::move(old.required_block);
  kernel.required_cluster = std::move(old.required_cluster);
  return kernel;
}

// Version 1 has no field for it.
void find_blocks_that_are_clusters(Artifact& artifact) {
  constexpr std::string_view kDirective = ".blocksareclusters";
  if (!contains(artifact.ptx, kDirective)) return;
  for (const ptx::Entry& entry : ptx::read_outline(artifact.ptx).entries) {
    const auto kernel = std::ranges::find(artifact.entries, entry.name, &CompiledKernel::symbol);
    if (kernel == artifact.entries.end()) continue;
    kernel->blocks_are_clusters = contains(entry.text.substr(0, entry.text.find('{')), kDirective);
  }
}

PackSearch search_for(const Recipe& recipe, const std::vector<std::string>& include_dirs,
                      const std::vector<std::string>& names) {
  const Roots roots = source_roots(recipe, include_dirs);
  std::string nesting = encode(std::uint64_t{0}, std::uint64_t{roots.folders().size()});
  for (const auto& inner : roots.folders()) {
    for (const auto& outer : roots.folders()) {
      nesting +=
          inner.starts_with(outer) ? encode(true, inner.substr(outer.size())) : encode(false);
    }
  }
  layout::Recipe old;
  old.name = short_name(recipe);
  old.code = recipe.code;
  old.is_file = recipe.is_file;
  old.is_ptx = recipe.is_ptx;
  old.headers = headers_as<layout::Header>(recipe.headers);
  for (const Linked& it : recipe.links) {
    const auto format =
        static_cast<std::uint8_t>(std::ranges::find(kFormats, it.format) - kFormats.begin());
    old.links.push_back({std::string(short_name(it)), it.bytes, format, it.is_file,
                         headers_as<layout::Header>(it.headers)});
  }
  old.options = option_strings(recipe.flags);
  return {digest_of(encode(digest_of(encode(nesting, old)), names)), roots};
}

}  // namespace

std::optional<Recipe> read_recipe(std::string_view bytes) {
  auto old = decode<layout::Recipe>(bytes);
  auto options = old ? options_from(old->options) : std::nullopt;
  if (!options) return std::nullopt;
  Recipe recipe;
  recipe.name = std::move(old->name);
  recipe.code = std::move(old->code);
  recipe.is_file = old->is_file;
  recipe.is_ptx = old->is_ptx;
  recipe.headers = headers_as<MemoryHeader>(old->headers);
  for (layout::Linked& it : old->links) {
    if (it.format >= kFormats.size()) return std::nullopt;
    recipe.links.push_back({std::move(it.name), std::move(it.bytes), kFormats[it.format],
                            it.is_file, headers_as<MemoryHeader>(it.headers)});
  }
  recipe.include_dirs = std::move(old->include_dirs);
  recipe.options = std::move(*options);
  recipe.arch = std::move(old->arch);
  recipe.arch_follows_gpu = old->arch_follows_gpu;
  return recipe;
}

std::optional<std::vector<std::string>> read_names(std::string_view bytes) {
  return decode<layout::Strings>(bytes);
}

std::optional<std::vector<PackedBuild>> read_builds(std::string_view bytes) {
  const auto old = decode<std::vector<layout::Build>>(bytes);
  if (!old) return std::nullopt;
  std::vector<PackedBuild> builds;
  for (const layout::Build& it : *old) builds.push_back({it.arch, it.id});
  return builds;
}

std::optional<Artifact> read_artifact(std::string_view bytes) {
  auto old = decode<layout::Artifact>(bytes);
  if (!old) return std::nullopt;
  Artifact artifact;
  artifact.arch = std::move(old->arch);
  artifact.ptx = std::move(old->ptx);
  artifact.cubin = std::move(old->cubin);
  artifact.log = std::move(old->log);
  artifact.set_aside = std::move(old->set_aside);
  for (layout::Kernel& it : old->kernels) {
    auto kernel = kernel_from(it);
    if (!kernel) return std::nullopt;
    artifact.entries.push_back(std::move(*kernel));
  }
  find_blocks_that_are_clusters(artifact);
  artifact.templates = std::move(old->templates);
  for (const auto& it : old->variables) artifact.variables.push_back({it.name, it.symbol, it.size});
  artifact.has_state = old->has_state;
  artifact.is_reproducible = old->is_reproducible;
  for (layout::Input& it : old->inputs) {
    Dependency& input = artifact.inputs.emplace_back();
    input.root = it.root == UINT32_MAX ? Roots::kNone : it.root;
    input.path = std::move(it.path);
    input.content = it.content;
  }
  return artifact;
}

std::vector<PackSearch> searches_for(const Recipe& recipe, const std::vector<std::string>& names) {
  std::vector<PackSearch> searches{search_for(recipe, recipe.include_dirs, names)};
  if (const auto written = folders_as_written(recipe.flags); written != recipe.include_dirs) {
    searches.push_back(search_for(recipe, written, names));
  }
  return searches;
}

}  // namespace cukiln::compile::version1
