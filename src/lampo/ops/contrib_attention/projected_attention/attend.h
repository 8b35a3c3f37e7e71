// What onnxruntime's Attention does after its projection, which its quantised form shares.
#pragma once

#include "lampo/op/kernel.h"
#include "lampo/ops/contrib_attention/projected_attention/attrs.h"

namespace lampo::ops::projected_attention {

/// Fills the outputs from `projected`, which holds Q, K and V side by side.
void AttendProjected(RuntimeContext& rt, const Places& at, const float* projected);

}  // namespace lampo::ops::projected_attention
