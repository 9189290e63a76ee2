#include <algorithm>
#include <array>

#include "runner/job/errors.hpp"
#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

Dim3 read_dim3(const Field& field, std::int64_t least = 1) {
  const auto items = field.one_or_more();
  if (items.size() > 3) field.fail(formatted("has {} sides, and 3 is the most", items.size()));
  std::array<std::int64_t, 3> sides{1, 1, 1};
  for (std::size_t n = 0; n < items.size(); ++n) sides.at(n) = items[n].whole_number(least);
  return {sides[0], sides[1], sides[2]};
}

ArgumentSpec read_object(const Field& field, const std::vector<ArraySpec>& arrays) {
  field.allow_keys({"buffer", "offset", "as", "struct", "align", "bytes", "file", "pointers",
                    "texture", "surface", "tensor_map"});
  const std::string kind =
      field.one_of({"buffer", "struct", "bytes", "file", "texture", "surface", "tensor_map"});
  if (kind == "struct") return read_struct(field, arrays);
  if (kind == "bytes" || kind == "file") return read_raw_struct(field, arrays);
  if (kind == "buffer") {
    field.allow_keys({"buffer", "offset", "as"});
    return read_pointer(field, arrays);
  }
  field.allow_keys({kind});
  if (kind == "tensor_map") return read_tensor_map(field.at(kind), arrays);
  return read_image(field.at(kind), kind == "surface", arrays);
}

ArgumentSpec read_argument(const Field& field, const std::vector<ArraySpec>& arrays) {
  if (field.raw<std::nullptr_t>() != nullptr) return nullptr;
  if (field.raw<Node::Object>() != nullptr) return read_object(field, arrays);
  if (field.raw<Node::List>() != nullptr) {
    field.fail(R"(a vector is written {"struct": [{"dtype": "float", "value": [1, 2]}]})");
  }
  if (field.raw<std::string>() == nullptr) return field.number();
  const std::string text = field.text();
  if (const auto id = find_buffer(text, arrays)) return BufferArgument{*id};
  try {
    return field.number();
  } catch (const ArgumentError&) {
    if (!tuning::is_identifier(text) || field.params().contains(text)) throw;
    auto known = buffer_names(arrays);
    for (const auto& param : field.params()) known.push_back(param.first);
    field.fail("unknown buffer or parameter " + in_quotes(text) + suggestion(text, known));
  }
}

void read_shape(const Field& launch, LaunchSpec& spec) {
  LaunchConfig& config = spec.config;
  if (const auto cluster = launch.find("cluster")) config.cluster = read_dim3(*cluster);
  if (launch.one_of({"grid", "problem"}) == "grid") {
    config.grid = read_dim3(launch.at("grid"));
    config.block = read_dim3(launch.at("block"));
    return;
  }
  const Dim3 problem = read_dim3(launch.at("problem"), 0);
  config.may_be_empty = true;
  if (const auto block = launch.find("block")) {
    config.block = read_dim3(*block);
    config.grid = grid_covering(problem, config.block, config.cluster);
  } else {
    spec.problem = problem;
  }
}

LaunchSpec read_launch(const Field& launch, const std::vector<ArraySpec>& arrays) {
  launch.allow_keys({"kernel", "grid", "problem", "block", "shared", "args", "cluster",
                     "cooperative", "dependent", "specialize"});
  LaunchSpec spec;
  spec.where = launch.where();
  // Text pasted from a page may have no-break spaces.
  spec.kernel = trimmed(replaced(launch.at("kernel").text(), "\u00A0", " "));
  if (spec.kernel.empty()) launch.at("kernel").fail("the name is empty");
  read_shape(launch, spec);
  if (const auto shared = launch.find("shared")) spec.config.shared_bytes = shared->whole_number(0);
  if (const auto flag = launch.find("cooperative")) spec.config.cooperative = flag->boolean();
  if (const auto flag = launch.find("dependent")) spec.config.dependent = flag->boolean();
  for (const auto& arg : launch.items_at("args")) spec.args.push_back(read_argument(arg, arrays));
  for (const auto& name : launch.items_at("specialize")) spec.specialize.push_back(name.text());
  return spec;
}

}  // namespace

std::vector<LaunchSpec> read_launches(const std::vector<Field>& launches,
                                      const std::vector<ArraySpec>& arrays) {
  std::vector<LaunchSpec> specs;
  specs.reserve(launches.size());
  for (const auto& launch : launches) specs.push_back(read_launch(launch, arrays));
  check_images(specs, arrays);
  return specs;
}

}  // namespace cukiln::runner
