#include "runtime/capture/job_writer.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "request/variant.hpp"
#include "runtime/capture/job_files.hpp"
#include "runtime/capture/json.hpp"
#include "runtime/capture/kernel_name.hpp"
#include "runtime/capture/regions.hpp"
#include "runtime/capture/sources.hpp"
#include "runtime/module_state.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::capturing {
namespace {

using compile::Param;

Json json_shape(const Dim3& shape) {
  std::vector<Json> sides{std::to_string(shape.x), std::to_string(shape.y),
                          std::to_string(shape.z)};
  while (sides.size() > 1 && sides.back() == "1") sides.pop_back();
  return sides.size() == 1 ? sides.front() : json_list(sides);
}

Json json_sides(const std::vector<std::int64_t>& shape) {
  std::vector<Json> sides;
  sides.reserve(shape.size());
  for (const std::int64_t side : shape) sides.push_back(std::to_string(side));
  return json_list(sides);
}

Json json_number(std::string_view bytes, Scalar scalar) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes.data(), std::min(bytes.size(), sizeof bits));
  if (is_signed_integer(scalar)) {
    const std::size_t unused = 64 - 8 * bytes.size();
    return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  if (!is_floating(scalar)) return std::to_string(bits);
  const double real = decode_real(bits, scalar);
  if (std::isnan(real)) return json_text("nan");
  if (std::isinf(real)) return json_text(real < 0 ? "-inf" : "inf");
  const std::string digits = formatted("{}", real);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

Json json_constants(const compile::Variant& variant) {
  std::vector<Json> names;
  names.reserve(variant.values.size() + 1);
  for (const auto& value : variant.values) names.push_back(json_text(value.param));
  if (variant.block) names.push_back(json_text(compile::kBlockName));
  return json_list(names);
}

class JobWriter {
 public:
  JobWriter(const detail::KernelState& kernel, Contents& contents, const JobFiles& files)
      : kernel_(kernel), contents_(contents), files_(files) {}

  Json job() {
    const compile::Unit& unit = kernel_.module().unit();
    std::vector<std::string> members = write_sources(unit, files_, contents_.notes);
    std::set<std::string> taken{"i", "inf", "nan", "true", "false"};
    for (const Value& variable : contents_.variables) taken.insert(variable.name);
    const KernelWithParams name = with_params(compile::generic_name(kernel_.name()), unit, taken);
    if (!name.params.empty()) members.push_back(json_member("params", json_object(name.params)));

    for (const Region& region : contents_.regions) {
      buffers_.push_back({unique_name(region.entries.front().label, taken), dtype_of(region),
                          known_shape_of(region)});
    }
    if (!buffers_.empty()) members.push_back(json_member("buffers", buffers()));
    if (!contents_.variables.empty()) members.push_back(json_member("globals", globals(taken)));
    members.push_back(json_member("launches", json_list({launch(name.kernel)}, 2)));
    return json_object(members, 1);
  }

 private:
  /// A buffer or a global.
  struct JobArray {
    std::string name;
    Scalar dtype;
    std::optional<std::vector<std::int64_t>> shape{};
  };

  std::vector<std::string> place_of(const Pointer& pointer) const {
    const std::size_t at = region_of(contents_.regions, pointer);
    const std::uint64_t bytes = pointer.address - contents_.regions[at].range.start;
    std::vector members{json_member("buffer", json_text(buffers_[at].name))};
    if (bytes == 0) return members;
    members.push_back(
        json_member("offset", std::to_string(bytes / scalar_size(buffers_[at].dtype))));
    return members;
  }

  void add_pointers(const std::string& holder, const Bytes& bytes, std::size_t depth,
                    std::vector<std::string>& members) const {
    std::vector<Json> items;
    for (const auto& [offset, pointer] : bytes.pointers) {
      if (offset % sizeof(void*) != 0) {
        contents_.notes.insert(
            formatted("'{}' has an unaligned pointer, which was not followed", holder));
        continue;
      }
      auto item = place_of(pointer);
      item.insert(item.begin(), json_member("at", std::to_string(offset)));
      items.push_back(json_object(item));
    }
    if (!items.empty()) members.push_back(json_member("pointers", json_list(items, depth)));
  }

  // An array that may be written and was not is expected to stay as it is.
  Json array(const JobArray& array, const std::string& file, const Bytes& bytes, bool is_const,
             bool has_pointers) const {
    const std::string& name = array.name;
    const auto file_member = [&](const std::string& stem, std::string_view data) {
      return json_member("file", json_text(files_.add_array(stem, array.dtype, array.shape, data)));
    };
    std::vector init{file_member(file, bytes.before)};
    add_pointers(name, bytes, 4, init);
    std::vector members{json_member("dtype", json_text(scalar_name(array.dtype)))};
    // Only a file can give a shape with no sides.
    if (array.shape && !array.shape->empty())
      members.push_back(json_member("shape", json_sides(*array.shape)));
    members.push_back(json_member("init", json_object(init)));
    if (has_pointers || !bytes.pointers.empty()) {
      if (bytes.after)
        contents_.notes.insert(
            formatted("'{}' holds addresses, so its result is not verified", name));
    } else if (bytes.after || (contents_.has_results && !is_const)) {
      const auto expect = bytes.after ? file_member(file + ".expect", *bytes.after) : init.front();
      members.push_back(json_member("expect", json_object({expect})));
    }
    return json_member(name, json_object(members, 3));
  }

  Json buffers() const {
    std::vector<std::string> members;
    members.reserve(buffers_.size());
    for (const Region& region : contents_.regions) {
      const JobArray& buffer = buffers_[members.size()];
      const auto holds_pointers = [](const Pointer& it) { return it.target->declares_pointers(); };
      members.push_back(array(buffer, buffer.name, region.bytes,
                              std::ranges::all_of(region.entries, &Pointer::is_const),
                              std::ranges::any_of(region.entries, holds_pointers)));
    }
    return json_object(members, 2);
  }

  Json globals(std::set<std::string>& taken) const {
    std::vector<std::string> members;
    members.reserve(contents_.variables.size());
    for (const Value& it : contents_.variables) {
      const Scalar dtype = it.bytes.pointers.empty() ? dtype_of(it.type) : Scalar::uint8;
      members.push_back(array({it.name, dtype}, unique_name("global_" + it.name, taken), it.bytes,
                              true, it.type.declares_pointers()));
    }
    return json_object(members, 2);
  }

  Json pointer_argument(const Pointer& pointer) const {
    const JobArray& buffer = buffers_[region_of(contents_.regions, pointer)];
    auto members = place_of(pointer);
    if (pointer.target->scalar != buffer.dtype)
      members.push_back(json_member("as", json_text("void")));
    return members.size() == 1 ? json_text(buffer.name) : json_object(members);
  }

  Json argument(const Param& param, const Value& value) const {
    const Bytes& bytes = value.bytes;
    const bool is_address = param.kind == Param::Kind::pointer || param.kind == Param::Kind::word;
    if (is_address && !bytes.pointers.empty())
      return pointer_argument(bytes.pointers.begin()->second);
    if (param.kind == Param::Kind::pointer) return "null";
    if (param.kind != Param::Kind::record) {
      return json_number(bytes.before,
                         param.kind == Param::Kind::number ? param.scalar : Scalar::other);
    }
    std::string digits;
    for (std::size_t at = 0; at < bytes.before.size(); ++at) {
      digits += formatted("{}{:02x}", at > 0 && at % 4 == 0 ? " " : "",
                          static_cast<unsigned char>(bytes.before[at]));
    }
    std::vector members{json_member("bytes", json_text(digits))};
    add_pointers(value.name, bytes, 0, members);
    return json_object(members);
  }

  Json launch(const Json& kernel) const {
    const LaunchConfig& config = contents_.config;
    std::vector members{json_member("kernel", kernel), json_member("grid", json_shape(config.grid)),
                        json_member("block", json_shape(config.block))};
    if (config.shared_bytes != 0)
      members.push_back(json_member("shared", std::to_string(config.shared_bytes)));
    if (config.cluster != Dim3())
      members.push_back(json_member("cluster", json_shape(config.cluster)));
    if (config.cooperative) members.push_back(json_member("cooperative", "true"));
    if (config.shared_carveout) contents_.notes.insert("the shared memory carveout was left out");
    if (compile::is_variant(kernel_.name())) {
      const auto variant = compile::Variant::parse(kernel_.name());
      members.push_back(json_member("specialize", json_constants(variant)));
    }
    std::vector<Json> args;
    args.reserve(contents_.arguments.size());
    for (const Value& value : contents_.arguments) {
      args.push_back(argument(kernel_.params()[args.size()], value));
    }
    members.push_back(json_member("args", json_list(args, 4)));
    return json_object(members, 3);
  }

  const detail::KernelState& kernel_;
  Contents& contents_;
  const JobFiles& files_;
  /// One for each region.
  std::vector<JobArray> buffers_;
};

}  // namespace

std::filesystem::path write_job(const detail::KernelState& kernel, Contents& contents,
                                const std::filesystem::path& folder) {
  if (kernel.module().origin() == Origin::pack) {
    contents.notes.insert("the kernel came from a pack, so the job may lack headers of its source");
  }
  std::set<std::string> none_taken;
  JobFiles files(folder, unique_name(plain_name(compile::generic_name(kernel.name())), none_taken));
  const Json job = JobWriter(kernel, contents, files).job();
  std::string comments;
  for (std::string note : contents.notes) {
    std::ranges::replace_if(
        note, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    comments += formatted("// {}\n", note);
  }
  return files.write_job(comments + job);
}

}  // namespace cukiln::capturing
