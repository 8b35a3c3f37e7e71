#include "lampo/ops/conv/fused_conv/filter.h"
#include "lampo/ops/linalg/product/product.h"

namespace lampo::ops::fused_conv {

cpu::FilterShape FilterShapeOf(const ConvAttrs& attrs, const Shape& weights) {
  cpu::FilterShape shape{.input_channels = weights[1] * attrs.group,
                         .output_channels = weights[0],
                         .groups = attrs.group};
  const std::span<const int64_t> kernel = SpatialDims(weights);
  for (size_t axis = 0; axis < kernel.size(); ++axis) {
    const size_t slot = SpatialSlot(axis, kernel.size());
    shape.kernel[slot] = kernel[axis];
    shape.stride[slot] = attrs.window.stride(axis);
    shape.dilation[slot] = attrs.window.dilation(axis);
  }
  return shape;
}

cpu::FilterHints HintsFor(const WindowAttrs& attrs, const SymShape& image, const Shape& weights) {
  const std::span<const SymDim> input = SpatialDims(image, ImageLayout::kChannelsLast);
  cpu::Spatial size = {1, 1, 1};
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const SymDim windows = WindowsAlong(attrs, axis, input[axis], SpatialDims(weights)[axis]);
    size[SpatialSlot(axis, input.size())] = windows.is_constant() ? windows.constant() : 0;
  }
  return {.output_height = size[1], .output_width = size[2]};
}

cpu::PackedFilter PackFilter(const ConvAttrs& attrs, const Tensor& weights, const Tensor* scale,
                             const cpu::FilterHints& hints, ThreadPool& pool, WeightStore& store) {
  const cpu::FilterWeights given{weights.bytes(), scale != nullptr ? scale->bytes() : nullptr,
                                 PackableFormat(weights.dtype()).value()};
  return {FilterShapeOf(attrs, weights.shape()), given, pool, hints, store};
}

}  // namespace lampo::ops::fused_conv
