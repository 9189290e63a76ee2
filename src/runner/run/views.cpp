#include "runner/run/views.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "runner/job/errors.hpp"
#include "support/scalar.hpp"

namespace cukiln::runner {
namespace {

// TMA has no fp8, complex or small signed types, and moves the same bytes without them.
CUtensorMapDataType tensor_type(Scalar dtype) {
  switch (dtype) {
    case Scalar::int16:
    case Scalar::uint16:
      return CU_TENSOR_MAP_DATA_TYPE_UINT16;
    case Scalar::int32:
      return CU_TENSOR_MAP_DATA_TYPE_INT32;
    case Scalar::uint32:
      return CU_TENSOR_MAP_DATA_TYPE_UINT32;
    case Scalar::int64:
      return CU_TENSOR_MAP_DATA_TYPE_INT64;
    case Scalar::uint64:
    case Scalar::complex64:
      return CU_TENSOR_MAP_DATA_TYPE_UINT64;
    case Scalar::float16:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
    case Scalar::bfloat16:
      return CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
    case Scalar::float32:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
    case Scalar::float64:
      return CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
    default:
      return CU_TENSOR_MAP_DATA_TYPE_UINT8;
  }
}

CUarray_format array_format(Scalar dtype) {
  switch (dtype) {
    case Scalar::int8:
      return CU_AD_FORMAT_SIGNED_INT8;
    case Scalar::int16:
      return CU_AD_FORMAT_SIGNED_INT16;
    case Scalar::int32:
      return CU_AD_FORMAT_SIGNED_INT32;
    case Scalar::uint8:
      return CU_AD_FORMAT_UNSIGNED_INT8;
    case Scalar::uint16:
      return CU_AD_FORMAT_UNSIGNED_INT16;
    case Scalar::uint32:
      return CU_AD_FORMAT_UNSIGNED_INT32;
    case Scalar::float16:
      return CU_AD_FORMAT_HALF;
    default:
      return CU_AD_FORMAT_FLOAT;
  }
}

CUDA_TEXTURE_DESC sampling_of(const ImageArgument& image, Scalar dtype) {
  constexpr std::array kModes{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER,
                              CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_MIRROR};
  CUDA_TEXTURE_DESC sampling{};
  for (auto& mode : sampling.addressMode) mode = kModes.at(static_cast<std::size_t>(image.edge));
  sampling.filterMode = image.linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  if (image.normalized) sampling.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (!is_floating(dtype) && !image.linear) sampling.flags |= CU_TRSF_READ_AS_INTEGER;
  return sampling;
}

}  // namespace

CUtensorMap encode_tensor_map(const TensorMapArgument& map, const ArraySpec& array, void* address) {
  // The driver lists the fastest side first, and gives no stride for it.
  const std::vector<cuuint64_t> sides(array.shape.rbegin(), array.shape.rend());
  const std::vector<cuuint32_t> box(map.box.rbegin(), map.box.rend());
  const std::vector<cuuint32_t> steps(box.size(), 1);
  std::vector<cuuint64_t> strides;
  cuuint64_t stride = scalar_size(array.dtype);
  strides.reserve(sides.size());
  for (const auto side : sides) strides.push_back(stride *= side);
  const auto swizzle = map.swizzle_bytes == 128  ? CU_TENSOR_MAP_SWIZZLE_128B
                       : map.swizzle_bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B
                       : map.swizzle_bytes == 32 ? CU_TENSOR_MAP_SWIZZLE_32B
                                                 : CU_TENSOR_MAP_SWIZZLE_NONE;
  CUtensorMap encoded{};
  CUKILN_CU(cuTensorMapEncodeTiled, &encoded, tensor_type(array.dtype), sides.size(), address,
            sides.data(), strides.data(), box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
            swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return encoded;
}

TextureViews::TextureViews(const std::vector<LaunchSpec>& launches,
                           const std::vector<ArraySpec>& arrays) {
  for (const auto& launch : launches) {
    for (const auto& arg : launch.args) {
      const auto* image = std::get_if<ImageArgument>(&arg);
      if (image == nullptr) continue;
      const ArraySpec& array = arrays[image->array];
      located(array.where + " as a texture or a surface", [&] { add(*image, array); });
    }
  }
}

TextureViews::Mirror TextureViews::make_mirror(const ArraySpec& array, int channels) {
  Shape sides(array.shape.rbegin() + (channels > 1 ? 1 : 0), array.shape.rend());
  sides.resize(3, 0);  // which makes an array of fewer dimensions
  CUDA_ARRAY3D_DESCRIPTOR layout{};
  layout.Width = sides[0];
  layout.Height = sides[1];
  layout.Depth = sides[2];
  layout.Format = array_format(array.dtype);
  layout.NumChannels = channels;
  layout.Flags = CUDA_ARRAY3D_SURFACE_LDST;
  Mirror mirror{driver::Owned<CUarray>(driver::api().cuArrayDestroy)};
  CUKILN_CU(cuArray3DCreate, mirror.array.receiver(), &layout);
  mirror.whole.WidthInBytes = layout.Width * channels * scalar_size(array.dtype);
  mirror.whole.Height = std::max<std::size_t>(layout.Height, 1);
  mirror.whole.Depth = std::max<std::size_t>(layout.Depth, 1);
  return mirror;
}

void TextureViews::add(const ImageArgument& image, const ArraySpec& array) {
  if (handle(image) != 0) return;
  if (!mirrors_.contains(image.array))
    mirrors_.emplace(image.array, make_mirror(array, image.channels));
  Mirror& mirror = mirrors_.at(image.array);
  CUDA_RESOURCE_DESC resource;
  std::memset(&resource, 0, sizeof resource);  // braces would zero only the union's first member
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = mirror.array.get();
  if (image.is_surface) {
    mirror.is_written = true;
    auto& object = objects_.emplace_back(image, driver::api().cuSurfObjectDestroy);
    CUKILN_CU(cuSurfObjectCreate, object.second.receiver(), &resource);
  } else {
    const CUDA_TEXTURE_DESC sampling = sampling_of(image, array.dtype);
    auto& object = objects_.emplace_back(image, driver::api().cuTexObjectDestroy);
    CUKILN_CU(cuTexObjectCreate, object.second.receiver(), &resource, &sampling, nullptr);
  }
}

std::uint64_t TextureViews::handle(const ImageArgument& image) const {
  for (const auto& [described, object] : objects_) {
    if (described == image) return object.get();
  }
  return 0;
}

void TextureViews::copy_in(std::span<void* const> addresses) const {
  for (const auto& [id, mirror] : mirrors_) {
    CUDA_MEMCPY3D copy = mirror.whole;
    copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = reinterpret_cast<CUdeviceptr>(addresses[id]);
    copy.srcPitch = copy.WidthInBytes;
    copy.srcHeight = copy.Height;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = mirror.array.get();
    CUKILN_CU(cuMemcpy3D, &copy);
  }
}

void TextureViews::copy_out(std::span<void* const> addresses) const {
  for (const auto& [id, mirror] : mirrors_) {
    if (!mirror.is_written) continue;
    CUDA_MEMCPY3D copy = mirror.whole;
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = mirror.array.get();
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = reinterpret_cast<CUdeviceptr>(addresses[id]);
    copy.dstPitch = copy.WidthInBytes;
    copy.dstHeight = copy.Height;
    CUKILN_CU(cuMemcpy3D, &copy);
  }
}

}  // namespace cukiln::runner
