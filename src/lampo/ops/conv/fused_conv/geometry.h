// Turns a channels-last convolution's attributes and shapes into what the vector kernels take.
#pragma once

#include "lampo/cpu/conv.h"
#include "lampo/ops/conv/conv/attrs.h"
#include "lampo/ops/conv/window/window.h"

namespace lampo::ops::fused_conv {

/// Where a spatial axis of an image with `axes` of them is in a cpu::Spatial.
inline size_t SpatialSlot(size_t axis, size_t axes) { return cpu::Spatial().size() - axes + axis; }

cpu::FilterShape FilterShapeOf(const ConvAttrs& attrs, const Shape& weights);

cpu::FilterHints HintsFor(const WindowAttrs& attrs, const SymShape& image, const Shape& weights);

/// Sets the sizes and the padding in `args`, from the shapes of the input, weights and output.
template <typename Args>
void PlaceFilter(const WindowAttrs& attrs, const Shape& x, const Shape& weights, const Shape& y,
                 Args& args) {
  const Window window =
      PlaceWindow(attrs, SpatialDims(x, ImageLayout::kChannelsLast), SpatialDims(weights),
                  SpatialDims(y, ImageLayout::kChannelsLast));
  for (size_t axis = 0; axis < window.size(); ++axis) {
    const size_t slot = SpatialSlot(axis, window.size());
    args.input_size[slot] = window[axis].input;
    args.output_size[slot] = window[axis].output;
    args.padding[slot] = window[axis].pad_before;
  }
}

}  // namespace lampo::ops::fused_conv
