// Packs a channels-last convolution's weights for cpu::Convolve.
#pragma once

#include "lampo/ops/conv/fused_conv/geometry.h"

namespace lampo::ops::fused_conv {

/// Packs the weights, times the scale of each output channel if there is one.
cpu::PackedFilter PackFilter(const ConvAttrs& attrs, const Tensor& weights, const Tensor* scale,
                             const cpu::FilterHints& hints, ThreadPool& pool, WeightStore& store);

}  // namespace lampo::ops::fused_conv
