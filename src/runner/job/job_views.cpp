// Arguments that view a buffer through the GPU's texture or TMA hardware. The limits are cuda.h's.
#include <algorithm>
#include <cukiln/error.hpp>

#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::size_t choice_at(const Field& view, std::string_view key,
                      const std::vector<std::string>& choices) {
  const auto field = view.find(key);
  if (!field) return 0;
  const std::string word = field->code();
  const auto found = std::find(choices.begin(), choices.end(), word);
  if (found == choices.end())
    field->fail("expected one of " + joined(choices) + ", but found " + in_quotes(word));
  return found - choices.begin();
}

std::int64_t number_among(const Field& view, std::string_view key,
                          const std::vector<std::int64_t>& choices) {
  const auto field = view.find(key);
  if (!field) return choices[0];
  const auto number = field->whole_number(0);
  if (std::count(choices.begin(), choices.end(), number) > 0) return number;
  field->fail(formatted("expected one of {}, but found {}", spelled_shape(choices), number));
}

void check_rank(const Field& view, const ArraySpec& array, std::size_t rank, std::size_t most) {
  if (rank >= 1 && rank <= most && array.count > 0) return;
  view.fail(formatted("needs 1 to {} sides, none of them 0, but {} has the shape {}", most,
                      in_quotes(array.name), spelled_shape(array.shape)));
}

void read_sampling(const Field& view, Scalar dtype, ImageArgument& image) {
  image.linear = choice_at(view, "filter", {"point", "linear"}) == 1;
  image.edge = static_cast<Edge>(choice_at(view, "edge", {"clamp", "border", "wrap", "mirror"}));
  if (const auto flag = view.find("normalized")) image.normalized = flag->boolean();
  if (image.edge >= Edge::wrap && !image.normalized) {
    view.at("edge").fail(R"(wraps and mirrors only with "normalized": true)");
  }
  if (image.linear && !is_floating(dtype) && scalar_size(dtype) == 4) {
    view.at("filter").fail("32-bit integers can't be filtered");
  }
}

}  // namespace

ImageArgument read_image(const Field& view, bool is_surface, const std::vector<ArraySpec>& arrays) {
  view.allow_keys({"buffer", "channels", "filter", "edge", "normalized"});
  if (is_surface) view.allow_keys({"buffer", "channels"});
  ImageArgument image{read_buffer_name(view.at("buffer"), arrays), is_surface};
  const ArraySpec& array = arrays[image.array];
  if (scalar_size(array.dtype) > 4 || array.dtype == Scalar::bfloat16 ||
      array.dtype == Scalar::boolean || array.dtype == Scalar::float8_e4m3fn ||
      array.dtype == Scalar::float8_e5m2) {
    view.fail(formatted("takes float16, float32 and integers of up to 32 bits, but {} holds {}",
                        in_quotes(array.name), scalar_name(array.dtype)));
  }
  image.channels = static_cast<int>(number_among(view, "channels", {1, 2, 4}));
  if (image.channels > 1 && (array.shape.empty() || array.shape.back() != image.channels)) {
    view.at("channels")
        .fail(formatted("must be the last side of {}, whose shape is {}", in_quotes(array.name),
                        spelled_shape(array.shape)));
  }
  check_rank(view, array, array.shape.size() - (image.channels > 1 ? 1 : 0), 3);
  read_sampling(view, array.dtype, image);
  return image;
}

TensorMapArgument read_tensor_map(const Field& view, const std::vector<ArraySpec>& arrays) {
  view.allow_keys({"buffer", "box", "swizzle"});
  TensorMapArgument map{read_buffer_name(view.at("buffer"), arrays)};
  const ArraySpec& array = arrays[map.array];
  const auto size = static_cast<std::int64_t>(scalar_size(array.dtype));
  if (array.dtype == Scalar::complex128) view.fail("a tensor map has no elements of 16 bytes");
  check_rank(view, array, array.shape.size(), 5);
  if (array.shape.size() > 1 && array.shape.back() * size % 16 != 0) {
    view.fail(formatted("a row of {} has {} bytes, but must have a multiple of 16",
                        in_quotes(array.name), array.shape.back() * size));
  }

  const Field box = view.at("box");
  for (const auto& side : box.one_or_more()) {
    if (map.box.emplace_back(side.whole_number(1)) > 256) side.fail("a side may be at most 256");
  }
  if (map.box.size() != array.shape.size()) {
    box.fail(formatted("needs a side for each of those of {}, whose shape is {}",
                       in_quotes(array.name), spelled_shape(array.shape)));
  }
  const std::int64_t row_bytes = map.box.back() * size;
  if (row_bytes % 16 != 0) {
    box.fail(formatted("its row has {} bytes, but must have a multiple of 16", row_bytes));
  }
  map.swizzle_bytes = static_cast<int>(number_among(view, "swizzle", {0, 32, 64, 128}));
  if (map.swizzle_bytes != 0 && row_bytes > map.swizzle_bytes) {
    box.fail(formatted("its row has {} bytes, more than the swizzle's {}", row_bytes,
                       map.swizzle_bytes));
  }
  return map;
}

void check_images(const std::vector<LaunchSpec>& launches, const std::vector<ArraySpec>& arrays) {
  std::map<ArrayId, int> channels;  // 0 for a use by address
  for (const auto& launch : launches) {
    const auto use = [&](ArrayId id, int count) {
      const int earlier = channels.try_emplace(id, count).first->second;
      if (earlier == count) return;
      throw ArgumentError(formatted(
          "{}.args: {} is a texture or a surface, so {}", launch.where, in_quotes(arrays[id].name),
          earlier * count > 0
              ? "every use must have the same channels"
              : "these launches can't also use its address; write it as a surface"));
    };
    for (const auto& arg : launch.args) {
      if (const auto* image = std::get_if<ImageArgument>(&arg)) use(image->array, image->channels);
    }
    for (const auto id : buffers_reached(launch, arrays)) use(id, 0);
  }
}

}  // namespace cukiln::runner
