// The places of the inputs of onnxruntime's QAttention. The first three are those of Attention.
#pragma once

#include "lampo/ops/contrib_attention/projected_attention/attrs.h"

namespace lampo::ops::quantized_attention {

inline constexpr std::string_view kKey = "com.microsoft:QAttention";

using projected_attention::kBias;
using projected_attention::kWeights;
using projected_attention::kX;

enum Input : uint8_t { kXScale = 3, kWeightScale, kMask, kXZeroPoint, kWeightZeroPoint, kPast };

inline constexpr projected_attention::Places kPlaces = {kMask, kPast, /*score_bias=*/kPast + 1};

}  // namespace lampo::ops::quantized_attention
