// The shape rule of onnxruntime's Attention, which its quantised form shares.
#pragma once

#include "lampo/op/shapes_context.h"
#include "lampo/ops/contrib_attention/projected_attention/attrs.h"

namespace lampo::ops::projected_attention {

void InferSelfAttention(ShapesContext& ctx, const Places& at);

/// Room for the projection, and what AttendProjected takes.
SymDim SelfAttentionScratch(ShapesContext& ctx, const Places& at);

/// The projection, and the two products over all keys whatever the mask.
SymDim SelfAttentionFlops(ShapesContext& ctx, const Places& at);

}  // namespace lampo::ops::projected_attention
