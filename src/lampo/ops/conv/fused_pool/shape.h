// The shape rule and the arithmetic of channels-last pooling.
#pragma once

#include "lampo/ops/conv/fused_pool/attrs.h"
#include "lampo/ops/conv/window/window.h"

namespace lampo::ops::fused_pool {

void InferChannelsLastPool(ShapesContext& ctx, const FusedPoolAttrs& attrs);
SymDim ChannelsLastPoolFlops(ShapesContext& ctx, const FusedPoolAttrs& attrs);

}  // namespace lampo::ops::fused_pool
